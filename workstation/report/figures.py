"""The pictures and plots of a mark's page. Lines and text are vectors; pixels are stored without loss."""

from collections.abc import Callable, Sequence

import numpy as np
from PIL import Image
from reportlab.graphics.shapes import Drawing, Line, Polygon, Rect, String
from reportlab.lib import colors
from reportlab.lib.utils import ImageReader
from reportlab.platypus import Flowable

from workstation.casework.records import Score
from workstation.core import levels
from workstation.core.assessment import Assessment
from workstation.core.maps import Box
from workstation.core.scale import Scale, round_length
from workstation.report.typesetting import BOLD, FAINT, INK, REGULAR, RULE, colour

Strokes = Sequence[tuple[Sequence[np.ndarray], levels.Colour]]
_BAR_ROOM = 13


class Picture(Flowable):
    """`view` of an image, under an RGBA `tint` and lines in the image's pixels.

    The pixels are made only when the page is drawn, and a PDF stores equal ones once.
    """

    def __init__(
        self,
        pixels: Callable[[], np.ndarray],
        view: Box,
        room: tuple[float, float],
        scale: Scale | None,
        strokes: Strokes = (),
        tint: Callable[[], np.ndarray] | None = None,
    ) -> None:
        super().__init__()
        self._pixels, self._view, self._scale, self._strokes = pixels, view, scale, strokes
        self._tint = tint
        self._zoom = min(room[0] / view.width, room[1] / view.height)
        self.width, self.height = room[0], view.height * self._zoom + _BAR_ROOM

    def draw(self) -> None:
        canvas, width, height = self.canv, self._view.width * self._zoom, self.height - _BAR_ROOM
        canvas.drawImage(ImageReader(Image.fromarray(self._pixels())), 0, _BAR_ROOM, width, height)
        if self._tint:
            canvas.drawImage(ImageReader(Image.fromarray(self._tint())), 0, _BAR_ROOM, width, height, "auto")
        canvas.setStrokeColor(RULE)
        canvas.setLineWidth(0.4)
        canvas.rect(0, _BAR_ROOM, width, height)
        canvas.setLineJoin(1)
        for lines, shade in self._strokes:
            path = canvas.beginPath()
            for line in lines:
                first, *rest = ((line + 0.5 - self._view[:2]) * (self._zoom, -self._zoom) + (0, self.height)).tolist()
                path.moveTo(*first)
                for point in rest:
                    path.lineTo(*point)
            for ink, weight in ((colors.white, 1.15), (colour(shade), 0.55)) if lines else ():
                canvas.setStrokeColor(ink)
                canvas.setLineWidth(weight)
                canvas.drawPath(path)
        canvas.setFillColor(INK)
        canvas.setFont(REGULAR, 6.5)
        if not self._scale:
            canvas.drawString(0, 3, "Scale not known")
            return
        per_mm = self._scale.pixels_per_mm * self._zoom
        length = round_length(self.width * 0.4 / per_mm)
        canvas.rect(0, 4, length * per_mm, 2.2, stroke=0, fill=1)
        canvas.drawString(length * per_mm + 3, 3, f"{length:g} mm{'' if self._scale.is_measured else ', estimated'}")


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
    drawing.add(_label(width / 2, 2, "| mean   ▬ 90% interval" + "   ▼ examiners" * bool(scores)))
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
    for number, given in enumerate(scores, 1):
        at = x(given.score)
        drawing.add(Line(at, floor, at, ceiling + 6, strokeColor=FAINT, strokeWidth=0.5, strokeDashArray=[2, 2]))
        drawing.add(
            Polygon([at, ceiling + 5, at - 3, ceiling + 11, at + 3, ceiling + 11], fillColor=INK, strokeColor=None)
        )
        drawing.add(_label(at, ceiling + 13, str(number), font=BOLD))
    return drawing
