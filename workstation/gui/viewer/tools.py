"""What the pointer does on the image, other than panning."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from workstation.core.levels import MINUTIA_COLOUR
from workstation.core.minutia import Point
from workstation.drawing.shapes import Strokes
from workstation.gui.viewer.items import Sketch


class Pointer(NamedTuple):
    """In the image's pixels. `reach` is how near counts as on something."""

    x: float
    y: float
    reach: float

    def is_on(self, point: Point) -> bool:
        return math.dist(self[:2], point) <= self.reach


class Tool:
    """Draws what is under way on `sketch`, and hands the finished points to `done`."""

    hint = ""

    def __init__(self, sketch: Sketch, done: Callable[[list[Point]], Any]) -> None:
        self._sketch, self._done = sketch, done
        self._points: list[Point] = []

    def _shape(self, last: Point) -> list[Point]:
        return [*self._points, last]

    def _finish(self, points: list[Point]) -> None:
        self._points = []
        self._sketch.set_strokes()
        self._done(points)

    def press(self, pointer: Pointer) -> None:
        self._points.append(pointer[:2])

    def move(self, pointer: Pointer) -> None:
        if self._points:
            shape = self._shape(pointer[:2])
            self._sketch.set_strokes(Strokes([np.array([*shape, shape[0]])], MINUTIA_COLOUR, weight=1.3))

    def release(self, pointer: Pointer) -> None:
        pass

    def double_press(self, pointer: Pointer) -> None:
        self.press(pointer)

    def other_press(self, pointer: Pointer) -> None:
        self._points = self._points[:-1]
        self._sketch.set_strokes()
        self.move(pointer)

    def confirm(self) -> None:
        """Enter was pressed."""


class RectangleTool(Tool):
    hint = "Drag a rectangle around the mark. Esc cancels."

    def _shape(self, last: Point) -> list[Point]:
        first = self._points[0]
        return [first, (last[0], first[1]), last, (first[0], last[1])]

    def release(self, pointer: Pointer) -> None:
        if self._points and not pointer.is_on(self._points[0]):
            self._finish(self._shape(pointer[:2]))


class PolygonTool(Tool):
    hint = "Click each corner, then press Enter. Right-click takes one back. Esc cancels."

    def press(self, pointer: Pointer) -> None:
        if len(self._points) >= 3 and pointer.is_on(self._points[0]):
            self._finish(self._points)
        else:
            super().press(pointer)

    def double_press(self, pointer: Pointer) -> None:
        self.confirm()

    def confirm(self) -> None:
        if len(self._points) >= 3:
            self._finish(self._points)


class RulerTool(Tool):
    hint = "Click two ticks of the ruler, as far apart as you can. Esc cancels."

    def press(self, pointer: Pointer) -> None:
        if not self._points:
            super().press(pointer)
        elif not pointer.is_on(self._points[0]):
            self._finish(self._shape(pointer[:2]))
