"""The pictures and plots of a mark's page. Lines and text are vectors; pixels are stored without loss."""

from collections.abc import Sequence

import numpy as np
from PIL import Image
from reportlab.graphics.shapes import Drawing, Line, Polygon, Rect, String
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import Flowable

from workstation.casework.analysis import Score
from workstation.core import levels
from workstation.core.assessment import Assessment
from workstation.core.image import shrunk_to, to_grey
from workstation.core.maps import Box
from workstation.core.scale import Scale, round_length
from workstation.drawing.layers import Place, shapes_in
from workstation.drawing.scene import Scene
from workstation.drawing.shapes import Strokes, Tint
from workstation.processing.adjustments import Adjustments
from workstation.report.typesetting import BOLD, FAINT, INK, REGULAR, RULE, colour

LONGEST_SIDE = 2400  # pixels
_BAR_ROOM = 13
_LINE_WIDTH, _EDGE_WIDTH = 0.55, 0.6


class Picture(Flowable):
    """A scene's pixels, with the processing and under the layers that belong in `place`.

    The pixels are made only when the page is drawn, and a PDF stores equal ones once.
    """

    def __init__(self, scene: Scene, place: Place, room: tuple[float, float], in_grey: bool = False) -> None:
        super().__init__()
        self._scene, self._place, self._in_grey = scene, place, in_grey
        self._zoom = min(room[0] / scene.box.width, room[1] / scene.box.height)
        self._frame = 0, _BAR_ROOM, scene.box.width * self._zoom, scene.box.height * self._zoom
        self.width, self.height = room[0], self._frame[3] + _BAR_ROOM

    def _processing(self) -> Adjustments:
        if self._place == "original":
            return Adjustments()
        is_the_models = self._place in ("quality", "contribution")
        return self._scene.adjustments.seen_by_network if is_the_models else self._scene.adjustments

    def draw(self) -> None:
        pixels = shrunk_to(self._processing().eight_bits(self._scene.image(), self._scene.box), LONGEST_SIDE)
        self.canv.drawImage(ImageReader(Image.fromarray(to_grey(pixels) if self._in_grey else pixels)), *self._frame)
        self.canv.setLineJoin(1)
        for shape, opacity in shapes_in(self._place, self._scene):
            if isinstance(shape, Tint):
                self._draw_tint(shape, opacity)
            elif shape.lines:
                self._draw_strokes(shape)
        self.canv.setStrokeColor(RULE)
        self.canv.setLineWidth(0.4)
        self.canv.rect(*self._frame)
        draw_scale_bar(self.canv, self._scene.scale, self._zoom, self.width)

    def _draw_tint(self, tint: Tint, opacity: float) -> None:
        view = self._scene.box
        zoom = min(tint.printed_side / max(view[2:]), 1)
        values = tint.over(view, Box(0, 0, *view[2:]).scaled(zoom, zoom)[2:])
        rgba = (tint.table * (1, 1, 1, opacity)).astype(np.uint8)[values]
        self.canv.drawImage(ImageReader(Image.fromarray(rgba)), *self._frame, "auto")

    def _draw_strokes(self, strokes: Strokes) -> None:
        path = self.canv.beginPath()
        for line in strokes.lines:
            first, *rest = ((line + 0.5 - self._scene.box[:2]) * (self._zoom, -self._zoom) + (0, self.height)).tolist()
            path.moveTo(*first)
            for point in rest:
                path.lineTo(*point)
        width = _LINE_WIDTH * strokes.weight
        for ink, weight in ((strokes.edge, width + _EDGE_WIDTH), (strokes.colour, width)):
            self.canv.setStrokeColor(colour(ink))
            self.canv.setLineWidth(weight)
            self.canv.drawPath(path)


def draw_scale_bar(canvas: Canvas, scale: Scale | None, zoom: float, width: float) -> None:
    """At the origin, under a picture that has `zoom` points for each pixel."""
    canvas.setFillColor(INK)
    canvas.setFont(REGULAR, 6.5)
    if not scale:
        canvas.drawString(0, 3, "Scale not known")
        return
    per_mm = scale.pixels_per_mm * zoom
    length = round_length(width * 0.4 / per_mm)
    canvas.rect(0, 4, length * per_mm, 2.2, stroke=0, fill=1)
    canvas.drawString(length * per_mm + 3, 3, f"{length:g} mm{'' if scale.is_measured else ', estimated'}")


def _label(x: float, y: float, words: str, anchor: str = "middle", font: str = REGULAR) -> String:
    return String(x, y, words, fontName=font, fontSize=6.5, fillColor=INK, textAnchor=anchor)


def _drawing(width: float, height: float) -> Drawing:
    return Drawing(width, height, initialFontName=REGULAR)


def swatch(shade: levels.Colour) -> Drawing:
    drawing = _drawing(12, 9)
    drawing.add(Rect(0, 0, 12, 8, fillColor=colour(shade), strokeColor=INK, strokeWidth=0.3))
    return drawing


def heat_legend(width: float) -> Drawing:
    drawing, steps = _drawing(width, 16), levels.heat_table()[4::8, :3].tolist()
    for number, shade in enumerate(steps):
        drawing.add(
            Rect(number * width / len(steps), 9, width / len(steps) + 0.2, 6, fillColor=colour(shade), strokeColor=None)
        )
    drawing.add(_label(0, 1, "least contribution", "start"))
    drawing.add(_label(width, 1, "most", "end"))
    return drawing


def distribution_plot(
    assessment: Assessment, scores: Sequence[Score], palette: levels.Palette, size: tuple[float, float]
) -> Drawing:
    """Examiners' scores are triangles, numbered in the order given."""
    summary, distribution, (width, height) = assessment.summary, assessment.distribution, size
    assert summary and distribution is not None
    drawing, floor, ceiling, step = _drawing(*size), 28, height - 22, (width - 12) / levels.BINS

    def x(score: float) -> float:
        return 4 + (score - 0.5) * step

    for level in levels.LEVELS:
        first, last = levels.level_bounds(level)
        outline = [x(first - 0.5), floor]
        for score in range(first, last + 1):
            top = floor + distribution[score - 1] / distribution.max() * (ceiling - floor)
            outline += [x(score - 0.5), top, x(score + 0.5), top]
        shade = colour(palette.colour(level))
        drawing.add(Polygon([*outline, x(last + 0.5), floor], fillColor=shade, strokeColor=INK, strokeWidth=0.25))
        drawing.add(Rect(x(first - 0.5), floor - 9, step * 20, 4, fillColor=shade, strokeColor=INK, strokeWidth=0.25))
        drawing.add(_label(x(last), floor - 17, str(last)))
    drawing.add(_label(x(1), floor - 17, "1"))
    key = "| mean   ▬ 90% interval"
    drawing.add(_label(width / 2, 2, f"{key}   ▼ examiners" if scores else key))
    drawing.add(
        Line(
            x(summary.interval[0] - 0.5),
            floor - 2.5,
            x(summary.interval[1] + 0.5),
            floor - 2.5,
            strokeColor=INK,
            strokeWidth=2.2,
        )
    )
    drawing.add(Line(x(summary.mean), floor, x(summary.mean), ceiling + 3, strokeColor=INK, strokeWidth=1))
    numbers_at: dict[float, list[str]] = {}
    for number, given in enumerate(scores, 1):
        numbers_at.setdefault(x(given.score), []).append(str(number))
    for at, numbers in numbers_at.items():
        drawing.add(Line(at, floor, at, ceiling + 6, strokeColor=FAINT, strokeWidth=0.5, strokeDashArray=[2, 2]))
        drawing.add(
            Polygon([at, ceiling + 5, at - 3, ceiling + 11, at + 3, ceiling + 11], fillColor=INK, strokeColor=None)
        )
        drawing.add(_label(at, ceiling + 13, ", ".join(numbers), font=BOLD))
    return drawing
