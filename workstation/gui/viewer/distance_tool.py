"""Measures the distance between two points of the image."""

import math
from collections.abc import Callable

import numpy as np

from workstation.core.levels import MINUTIA_COLOUR
from workstation.core.scale import Scale
from workstation.drawing.shapes import Strokes
from workstation.gui.viewer.items import Sketch
from workstation.gui.viewer.tools import Point, Pointer, Tool


def measuring_line(start: Point, end: Point, cap: float) -> Strokes:
    """With a bar across each end, `cap` to either side."""
    ends = np.array([start, end])
    right, down = (ends[1] - ends[0]) / (math.dist(start, end) or 1) * cap
    return Strokes([ends, *(point + np.array([(-down, right), (down, -right)]) for point in ends)], MINUTIA_COLOUR, 1.3)


def distance_in_words(pixels: float, scale: Scale | None) -> str:
    if not scale:
        return f"{pixels:.0f} pixels; the scale is not known"
    millimetres = pixels / scale.pixels_per_mm
    if scale.is_measured:
        return f"{millimetres:.2f} mm ({pixels:.0f} pixels)"
    return f"About {millimetres:.1f} mm ({pixels:.0f} pixels); the scale is not measured"


class DistanceTool(Tool):
    """Two clicks, or one drag. The line stays until the next is begun."""

    hint = "Click two points, or drag from one to the other. Esc puts the tool down."

    def __init__(self, sketch: Sketch, scale: Callable[[], Scale | None]) -> None:
        super().__init__(sketch, lambda _points: None)
        self._scale = scale

    def press(self, pointer: Pointer) -> None:
        if not self._points:
            super().press(pointer)

    def move(self, pointer: Pointer) -> None:
        if self._points:
            self.hint = distance_in_words(math.dist(self._points[0], pointer[:2]), self._scale())
            self._sketch.set_strokes(measuring_line(self._points[0], pointer[:2], pointer.reach))

    def release(self, pointer: Pointer) -> None:
        if self._points and not pointer.is_on(self._points[0]):
            self.move(pointer)
            self._points = []
