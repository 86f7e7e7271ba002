"""Says which way is up, by an arrow towards the fingertip."""

import math
from collections.abc import Callable

from workstation.core import symbols
from workstation.core.levels import CONFIDENCE_COLOURS
from workstation.core.minutia import direction
from workstation.drawing.shapes import Strokes
from workstation.gui.viewer.items import Sketch
from workstation.gui.viewer.tools import Pointer, Tool


class UpTool(Tool):
    hint = "Drag towards the fingertip; on a palm, towards the fingers. Esc cancels."

    def __init__(self, sketch: Sketch, done: Callable[[int], object]) -> None:
        super().__init__(sketch, lambda points: done(direction(*points)))

    def press(self, pointer: Pointer) -> None:
        self._points = [pointer[:2]]

    def move(self, pointer: Pointer) -> None:
        if self._points:
            start, end = self._points[0], pointer[:2]
            lines = symbols.arrow(start, direction(start, end), math.dist(start, end))
            self._sketch.set_strokes(Strokes(lines, CONFIDENCE_COLOURS["green"], weight=1.3))

    def release(self, pointer: Pointer) -> None:
        if self._points and not pointer.is_on(self._points[0]):
            self._finish([self._points[0], pointer[:2]])
