"""Paints the examiner's clarity map."""

from dataclasses import replace

from workstation.core import symbols
from workstation.core.clarity import CELL_MM, COLOURS, Clarity
from workstation.drawing.shapes import Strokes
from workstation.gui.marking.marker import Marker
from workstation.gui.viewer.items import Sketch
from workstation.gui.viewer.tools import Pointer, Tool


class Brush(Tool):
    hint = "Paint how clear each part is; in doubt, take the lower colour. Black erases."

    def __init__(self, sketch: Sketch, marker: Marker) -> None:
        super().__init__(sketch, lambda _points: None)
        self._marker = marker

    @property
    def _radius(self) -> float:
        return self._marker.brush_mm * self._marker.pixels_per_mm / 2

    def _painted(self, before: Clarity | None, code: int) -> Clarity | None:
        blank = Clarity(*self._points[0], CELL_MM * self._marker.pixels_per_mm)
        return (before or blank).painted(self._marker.mark.box, self._points, self._radius, code)

    def press(self, pointer: Pointer) -> None:
        self._points = [pointer[:2]]
        self.move(pointer)

    def move(self, pointer: Pointer) -> None:
        lines = [symbols.ring(pointer.x, pointer.y, self._radius, corners=32)]
        if self._points:
            self._points.append(pointer[:2])
            if so_far := self._painted(None, code=1):
                lines += so_far.borders()
        self._sketch.set_strokes(Strokes(lines, COLOURS[self._marker.brush_code]))

    def release(self, pointer: Pointer) -> None:
        if self._points:
            self._points.append(pointer[:2])
            markup = self._marker.markup
            painted = self._painted(markup.clarity, self._marker.brush_code)
            self._points = []
            self._marker.save("Paint clarity", replace(markup, clarity=painted))
            self.move(pointer)

    def other_press(self, pointer: Pointer) -> None:
        self._points = []
        self.move(pointer)
