"""Pairing points and aligning, each by a click on the mark and a click on the print, in either order."""

import math
from abc import ABC, abstractmethod
from dataclasses import replace

from workstation.casework.known.comparison import Pair
from workstation.core.minutia import Point
from workstation.gui.viewer.items import Sketch
from workstation.gui.viewer.tools import Pointer, Tool
from workstation.workspace.comparing import Comparing

_LEAST_LEVER = 20  # pixels between two points that are to give a turn


def _end(pair: Pair, on_mark: bool) -> Point:
    return pair.on_mark if on_mark else pair.on_print


def _nearest(pointer: Pointer, points: list[Point]) -> int | None:
    near = [(math.dist(pointer[:2], point), place) for place, point in enumerate(points) if pointer.is_on(point)]
    return min(near)[1] if near else None


class TwoSided(ABC):
    """`clicked` has the point that waits for its partner, under whether it is on the mark."""

    def __init__(self, comparing: Comparing) -> None:
        self._comparing = comparing
        self.clicked: dict[bool, Point] = {}

    @property
    @abstractmethod
    def hint(self) -> str: ...

    @abstractmethod
    def _take(self, on_mark: Point, on_print: Point) -> None: ...

    def _place(self, pointer: Pointer, on_mark: bool) -> Point | None:
        """None off the image. On the mark, a minutia of the examiner's draws the point to it."""
        both = self._comparing.side_by_side
        if not both:
            return None
        scene = both.mark if on_mark else both.known
        minutiae = [(one.x, one.y) for one in scene.markup.minutiae] if scene.markup else []
        if (place := _nearest(pointer, minutiae)) is not None:
            return minutiae[place]
        (left, top), _, (right, bottom), _ = scene.box.corners
        is_inside = left <= pointer.x <= right and top <= pointer.y <= bottom
        return (round(pointer.x, 1), round(pointer.y, 1)) if is_inside else None

    def press(self, pointer: Pointer, on_mark: bool) -> None:
        if point := self._place(pointer, on_mark):
            self.clicked[on_mark] = point
        if len(self.clicked) == 2:
            clicked, self.clicked = self.clicked, {}
            self._take(clicked[True], clicked[False])
        self._comparing.changed.emit()

    def move(self, pointer: Pointer, on_mark: bool) -> None:  # noqa: B027 (most have nothing to drag)
        pass

    def release(self) -> None:  # noqa: B027
        pass

    def other_press(self, pointer: Pointer, on_mark: bool) -> None:
        self.clicked = {}
        self._comparing.changed.emit()


class Pairing(TwoSided):
    def __init__(self, comparing: Comparing) -> None:
        super().__init__(comparing)
        self._held: tuple[int, Pointer] | None = None
        self._is_dragging = False

    @property
    def hint(self) -> str:
        if self.clicked:
            return f"Now click the same feature on the {'print' if True in self.clicked else 'mark'}."
        return "Click a feature on one image, then on the other. Drag moves a point, and right-click deletes its pair."

    @property
    def _pairs(self) -> list[Pair]:
        return list(self._comparing.sheet.pairs)

    def _take(self, on_mark: Point, on_print: Point) -> None:
        self._comparing.set_pairs([*self._pairs, Pair(on_mark, on_print)], "Pair points")

    def press(self, pointer: Pointer, on_mark: bool) -> None:
        offers = [] if self.clicked else self._comparing.offered_pairs
        if (own := _nearest(pointer, [_end(pair, on_mark) for pair in self._pairs])) is not None:
            self._held, self._is_dragging = (own, pointer), False
        elif (offered := _nearest(pointer, [_end(pair, on_mark) for pair in offers])) is not None:
            self._comparing.take_up([offers[offered]])
        else:
            super().press(pointer, on_mark)

    def move(self, pointer: Pointer, on_mark: bool) -> None:
        if not self._held:
            return
        place, start = self._held
        self._is_dragging |= math.dist(pointer[:2], start[:2]) > pointer.reach / 3
        if self._is_dragging and (point := self._place(pointer, on_mark)):
            pairs = self._pairs
            pairs[place] = replace(pairs[place], on_mark=point) if on_mark else replace(pairs[place], on_print=point)
            self._comparing.preview(replace(self._comparing.sheet, pairs=tuple(pairs)))

    def release(self) -> None:
        self._held = None
        self._comparing.save("Move a paired point")

    def other_press(self, pointer: Pointer, on_mark: bool) -> None:
        pairs = self._pairs
        place = _nearest(pointer, [_end(pair, on_mark) for pair in pairs])
        if self.clicked or place is None:
            super().other_press(pointer, on_mark)
        else:
            self._comparing.set_pairs(pairs[:place] + pairs[place + 1 :], "Delete a pair")


class Aligning(TwoSided):
    """The first two clicks lay one point on its partner. Two more turn the mark about that point."""

    def __init__(self, comparing: Comparing) -> None:
        super().__init__(comparing)
        self._is_pinned = False

    @property
    def hint(self) -> str:
        if self._is_pinned:
            return "To turn the mark too, click a second feature on each image, far from the first. Esc ends."
        return "Click one feature on the mark, and the same feature on the print."

    def _take(self, on_mark: Point, on_print: Point) -> None:
        both = self._comparing.side_by_side
        assert both
        levers = math.dist(on_mark, both.alignment.on_mark), math.dist(on_print, both.alignment.on_print)
        turns = self._is_pinned and min(levers) > _LEAST_LEVER
        aligned = both.alignment.turned_to(on_mark, on_print) if turns else both.alignment.pinned(on_mark, on_print)
        self._is_pinned = not turns
        self._comparing.change(replace(self._comparing.sheet, alignment=aligned), "Align")


class OneSide(Tool):
    """Hands one viewer's pointer to the tool that both share."""

    def __init__(self, sketch: Sketch, shared: TwoSided, on_mark: bool) -> None:
        super().__init__(sketch, lambda _points: None)
        self._shared, self._on_mark = shared, on_mark

    def press(self, pointer: Pointer) -> None:
        self._shared.press(pointer, self._on_mark)

    def move(self, pointer: Pointer) -> None:
        self._shared.move(pointer, self._on_mark)

    def release(self, pointer: Pointer) -> None:
        self._shared.release()

    def other_press(self, pointer: Pointer) -> None:
        self._shared.other_press(pointer, self._on_mark)
