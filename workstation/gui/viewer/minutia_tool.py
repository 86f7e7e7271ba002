"""Adds, moves, turns and deletes the examiner's own minutiae."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from workstation.casework.analysis import ExaminerMinutia
from workstation.casework.edits import Draw
from workstation.core import symbols
from workstation.core.levels import CONFIDENCE_COLOURS
from workstation.drawing.shapes import Strokes
from workstation.gui.viewer.items import Sketch
from workstation.gui.viewer.tools import Pointer, Tool
from workstation.workspace.workspace import Workspace


def own_minutiae(workspace: Workspace) -> list[ExaminerMinutia]:
    return list(workspace.mark.analysis.markup.minutiae) if workspace.mark else []


def save_minutiae(workspace: Workspace, action: str, minutiae: list[ExaminerMinutia]) -> None:
    mark = workspace.mark
    assert mark
    workspace.apply(Draw(mark, replace(mark.analysis.markup, minutiae=tuple(minutiae)), action))


def adopt_machine_minutiae(workspace: Workspace) -> None:
    """Those that the examiner has not marked already. They start as yellow, since no person has yet judged them."""
    own, radius = own_minutiae(workspace), radius_in(workspace)
    found = workspace.assessment.minutiae if workspace.assessment else ()
    new = [m for m in found if all(math.dist((m.x, m.y), (other.x, other.y)) > 2 * radius for other in own)]
    save_minutiae(
        workspace, "Adopt minutiae", own + [ExaminerMinutia(m.x, m.y, m.angle, m.type, "yellow", True) for m in new]
    )


def radius_in(workspace: Workspace) -> float:
    scale = workspace.assessed.scale
    return symbols.symbol_radius(scale and scale.ppi)


class MinutiaTool(Tool):
    """`style` gives the type and colour for a new minutia."""

    hint = "Drag to add a minutia, or drag its head or tail. Double-click adopts the machine's. Right-click deletes."

    def __init__(self, sketch: Sketch, workspace: Workspace, style: Callable[[], dict[str, Any]]) -> None:
        super().__init__(sketch, lambda _points: None)
        self._workspace, self._style = workspace, style
        self._held: ExaminerMinutia | None = None
        self._selected: ExaminerMinutia | None = None
        self._is_turning = False
        self._start = Pointer(0, 0, 0)

    def _nearest(self, pointer: Pointer, minutiae: Any, tails: bool = False) -> Any:
        length = radius_in(self._workspace) * symbols.TAIL
        places = [minutia.minutia.tail(length) if tails else (minutia.x, minutia.y) for minutia in minutiae]
        near = [(math.dist(pointer[:2], place), number) for number, place in enumerate(places) if pointer.is_on(place)]
        return minutiae[min(near)[1]] if near else None

    def _inside(self, pointer: Pointer) -> dict[str, Any]:
        assert self._workspace.mark
        box = self._workspace.mark.box
        x, y = np.clip(pointer[:2], box[:2], (box.x + box.width - 1, box.y + box.height - 1)).round(1).tolist()
        return {"x": x, "y": y}

    def _highlight(self, minutia: ExaminerMinutia | None) -> None:
        lines = symbols.minutia_lines([minutia.minutia] if minutia else [], radius_in(self._workspace) * 1.5)
        self._sketch.set_strokes(Strokes(lines, CONFIDENCE_COLOURS[minutia.colour if minutia else "green"], weight=1.3))

    def _replace(self, action: str, new: ExaminerMinutia | None) -> None:
        """Puts `new` in the place of the selected minutia, if there is one."""
        minutiae = own_minutiae(self._workspace)
        place = minutiae.index(self._selected) if self._selected in minutiae else len(minutiae)
        minutiae[place : place + 1] = [new] if new else []
        self._selected = new
        save_minutiae(self._workspace, action, minutiae)
        self._highlight(new)

    def press(self, pointer: Pointer) -> None:
        own = own_minutiae(self._workspace)
        by_head = self._nearest(pointer, own)
        self._selected = by_head or self._nearest(pointer, own, tails=True)
        self._is_turning = not by_head
        self._start = pointer
        self._held = self._selected or ExaminerMinutia(**self._inside(pointer), angle=0, **self._style())
        self._highlight(self._held)

    def move(self, pointer: Pointer) -> None:
        if self._held and (self._held != self._selected or not pointer.is_on(self._start[:2])):
            angle = round(math.degrees(math.atan2(self._held.y - pointer.y, pointer.x - self._held.x))) % 360
            self._held = (
                replace(self._held, angle=angle) if self._is_turning else replace(self._held, **self._inside(pointer))
            )
            self._highlight(self._held)

    def release(self, pointer: Pointer) -> None:
        self.move(pointer)
        held, self._held = self._held, None
        if held and self._selected:
            self._replace("Turn minutia" if self._is_turning else "Move minutia", held)
        elif held and not pointer.is_on(self._start[:2]):  # a bare click gives no direction
            self._replace("Add minutia", held)
        else:
            self._highlight(None)

    def double_press(self, pointer: Pointer) -> None:
        found = self._workspace.assessment and self._nearest(pointer, self._workspace.assessment.minutiae)
        if found and not self._selected:
            self._replace(
                "Adopt minutia",
                ExaminerMinutia(found.x, found.y, found.angle, found.type, self._style()["colour"], True),
            )

    def other_press(self, pointer: Pointer) -> None:
        self._selected = self._nearest(pointer, own_minutiae(self._workspace))
        self.delete()

    def delete(self) -> None:
        if self._selected:
            self._replace("Delete minutia", None)

    def restyle(self, **style: Any) -> None:
        if self._selected in own_minutiae(self._workspace):
            self._replace("Change minutia", replace(self._selected, **style))
