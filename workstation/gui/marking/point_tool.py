"""Adds, adopts, moves, turns and deletes the examiner's minutiae, cores and deltas."""

import math
from collections.abc import Iterable
from dataclasses import replace
from typing import Literal

import numpy as np

from workstation.casework.markup import Adopted, ExaminerMinutia, ExaminerSingularity, MarkedPoint, adopted_point
from workstation.core import symbols
from workstation.core.levels import CONFIDENCE_COLOURS
from workstation.core.minutia import Point, direction, towards
from workstation.drawing.shapes import Strokes
from workstation.gui.marking.marker import Marker
from workstation.gui.viewer.items import Sketch
from workstation.gui.viewer.tools import Pointer, Tool

Kind = Literal["minutia", "core", "delta"]
_HINTS = {
    "minutia": "Drag from a minutia along its direction.",
    "core": "Click a core, or drag from it out of the curve.",
    "delta": "Click a delta.",
}
_EDITING = "Drag a point or its tail. Double-click adopts. Right-click deletes."
_SELECTION_COLOUR = (255, 255, 255)
_LAYERS: dict[Adopted, str] = {"imported": "imported", "machine": "minutiae"}


def _nearest(pointer: Pointer, places: Iterable[tuple[Point, MarkedPoint]]) -> MarkedPoint | None:
    near = [(math.dist(pointer[:2], place), point) for place, point in places if pointer.is_on(place)]
    return min(near, key=lambda pair: pair[0])[1] if near else None


def _by_head(pointer: Pointer, points: Iterable[MarkedPoint]) -> MarkedPoint | None:
    return _nearest(pointer, (((point.x, point.y), point) for point in points))


def _turned(point: MarkedPoint, pointer: Pointer) -> MarkedPoint:
    angle = direction((point.x, point.y), pointer[:2])
    return replace(point, angle=angle) if isinstance(point, ExaminerMinutia) else replace(point, directions=(angle,))


class PointTool(Tool):
    """It adds points of one `kind`, and edits those of any."""

    def __init__(self, sketch: Sketch, marker: Marker, kind: Kind) -> None:
        super().__init__(sketch, lambda _points: None)
        self.kind, self.hint = kind, f"{_HINTS[kind]}\n{_EDITING}"
        self._marker = marker
        self._held: MarkedPoint | None = None
        self._start = Pointer(0, 0, 0)
        self._is_turning = self._has_moved = False

    def _by_tail(self, pointer: Pointer) -> MarkedPoint | None:
        markup, radius = self._marker.markup, self._marker.radius
        tails: list[tuple[Point, MarkedPoint]] = [(m.minutia.tail(radius * symbols.TAIL), m) for m in markup.minutiae]
        for point in markup.singularities:
            if point.type == "core" and point.directions:
                tails.append((towards((point.x, point.y), point.directions[0], radius * symbols.LEG), point))
        return _nearest(pointer, tails)

    def _inside(self, pointer: Pointer) -> Point:
        box = self._marker.mark.box
        x, y = np.clip(pointer[:2], box[:2], (box.x + box.width - 1, box.y + box.height - 1)).round(1).tolist()
        return x, y

    def _new(self, pointer: Pointer) -> MarkedPoint:
        x, y = self._inside(pointer)
        if self.kind == "minutia":
            return ExaminerMinutia(x, y, 0, self._marker.next_type, self._marker.next_colour)
        return ExaminerSingularity(x, y, self.kind)

    def redraw(self) -> None:
        """The point in hand, or else brackets around the selected one."""
        point, radius = self._held or self._marker.selected, self._marker.radius
        if not point:
            self._sketch.set_strokes()
            return
        if isinstance(point, ExaminerMinutia):
            lines, colour, reach = symbols.minutia_lines([point.minutia], radius), point.colour, 2.4
        else:
            lines, colour, reach = symbols.singularity_lines([point], radius), "green", 4
        brackets = Strokes(symbols.brackets(point.x, point.y, radius * reach), _SELECTION_COLOUR)
        self._sketch.set_strokes(brackets, Strokes(lines, CONFIDENCE_COLOURS[colour], weight=1.3))

    def press(self, pointer: Pointer) -> None:
        by_head = _by_head(pointer, self._marker.markup.points)
        existing = by_head or self._by_tail(pointer)
        self._held, self._start, self._has_moved = existing or self._new(pointer), pointer, False
        self._is_turning = not by_head and self._held.type != "delta"
        self._marker.select(existing)

    def move(self, pointer: Pointer) -> None:
        self._has_moved = self._has_moved or not pointer.is_on(self._start[:2])
        if self._held and self._has_moved:
            x, y = self._inside(pointer)
            self._held = _turned(self._held, pointer) if self._is_turning else replace(self._held, x=x, y=y)
            self.redraw()

    def release(self, pointer: Pointer) -> None:
        self.move(pointer)
        held, self._held = self._held, None
        if held and self._marker.selected:
            self._marker.put("Turn" if self._is_turning else "Move", held)
        elif held and (self._has_moved or self.kind != "minutia"):  # a bare click gives a minutia no direction
            self._marker.put("Add", held)
        self.redraw()

    def double_press(self, pointer: Pointer) -> None:
        """Of the layers that are shown. A core or a delta that the first click added gives way."""
        marker = self._marker
        others = (
            adopted_point(point, source, marker.next_colour)
            for source, layer in _LAYERS.items()
            if marker.workspace.layers.is_on[layer]
            for point in marker.adoptable(source)
        )
        found = _by_head(pointer, others)
        if found and (not marker.selected or marker.selected == self._new(self._start)):
            marker.put("Adopt", found)

    def other_press(self, pointer: Pointer) -> None:
        self._held = None
        self._marker.select(_by_head(pointer, self._marker.markup.points))
        self._marker.delete_selected()
