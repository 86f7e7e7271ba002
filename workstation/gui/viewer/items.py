"""What the viewer draws: pixels at any size, and lines. Pixel centres lie at whole numbers."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import cv2
import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath, QPen, QTransform

from workstation.core.maps import Box
from workstation.drawing.shapes import Strokes

_LINE_WIDTH, _EDGE_WIDTH, _MOST_WIDE_LINES = 1.5, 1.6, 500
_WIDEST_NAME = 180
_FORMATS = {
    1: QImage.Format.Format_Grayscale8,
    3: QImage.Format.Format_RGB888,
    4: QImage.Format.Format_RGBA8888_Premultiplied,
}


def to_qimage(pixels: np.ndarray) -> QImage:
    """It shares the array's memory."""
    pixels = np.ascontiguousarray(pixels)
    return QImage(
        pixels.data, pixels.shape[1], pixels.shape[0], pixels.strides[0], _FORMATS[np.atleast_3d(pixels).shape[2]]
    )


def box_rect(box: Box) -> QRectF:
    return QRectF(box.x - 0.5, box.y - 0.5, box.width, box.height)


def colouring(table: np.ndarray) -> Callable[[np.ndarray], np.ndarray]:
    """From bytes to RGBA."""
    words = (table * (table[:, 3:] > 0)).view(np.int32)
    return lambda values: cv2.LUT(np.ascontiguousarray(values), words)[..., None].view(np.uint8)


class Raster(pg.GraphicsObject):
    """Colours and draws only what is on screen, from the step of a pyramid that is nearest to the zoom."""

    def __init__(self, is_smooth: bool = True) -> None:
        super().__init__()
        self._steps: Sequence[np.ndarray] = ()
        self._rect, self._is_smooth = QRectF(), is_smooth
        self._render: Callable[[np.ndarray], np.ndarray] = np.asarray

    def set_content(
        self,
        steps: Sequence[np.ndarray],
        extent: Box | None = None,
        render: Callable[[np.ndarray], np.ndarray] = np.asarray,
    ) -> None:
        self.prepareGeometryChange()
        self._steps, self._rect, self._render = steps, box_rect(extent) if extent else QRectF(), render
        self.update()

    def boundingRect(self) -> QRectF:
        return self._rect

    def part_of(self, pixels: np.ndarray, box: Box) -> np.ndarray:
        """In bytes, ready to draw. `pixels` is one step of the pyramid."""
        return self._render(pixels[box.slices])

    def paint(self, painter: QPainter, _option: Any, widget: Any = None) -> None:
        if not self._steps or widget is None:
            return
        to_screen = painter.worldTransform()
        wanted = math.sqrt(abs(to_screen.determinant())) * widget.devicePixelRatio() * self._rect.width()
        pixels = next((step for step in reversed(self._steps) if step.shape[1] >= 0.75 * wanted), self._steps[0])
        to_item = QTransform(
            self._rect.width() / pixels.shape[1],
            0,
            0,
            self._rect.height() / pixels.shape[0],
            self._rect.x(),
            self._rect.y(),
        )
        seen = (to_item * to_screen).inverted()[0].mapRect(QRectF(widget.rect())).adjusted(-2, -2, 2, 2)
        drawn = seen.intersected(QRectF(0, 0, *pixels.shape[1::-1])).toAlignedRect()
        if not drawn.isEmpty():
            part = self.part_of(pixels, Box(drawn.x(), drawn.y(), drawn.width(), drawn.height()))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, self._is_smooth)
            painter.drawImage(to_item.mapRect(QRectF(drawn)), to_qimage(part))


def _name_line(painter: QPainter, name: str, path: QPainterPath) -> None:
    """On a plate in its top left corner, and upright however the view is turned."""
    corner, metrics = painter.worldTransform().map(path).boundingRect().topLeft(), painter.fontMetrics()
    if text := metrics.elidedText(name, Qt.TextElideMode.ElideRight, _WIDEST_NAME):
        painter.save()
        painter.resetTransform()
        plate = QRectF(corner.x(), corner.y(), metrics.horizontalAdvance(text) + 10, metrics.height() + 2)
        painter.fillRect(plate, QColor(0, 0, 0, 165))
        painter.setPen(Qt.GlobalColor.white)
        painter.drawText(plate, Qt.AlignmentFlag.AlignCenter, text)
        painter.restore()


class Sketch(pg.GraphicsObject):
    """Lines of constant width on screen, each with an edge so that it shows on any ground."""

    def __init__(self) -> None:
        super().__init__()
        self._strokes: list[tuple[list[QPainterPath], Strokes]] = []
        self._bounds = QRectF()

    def set_strokes(self, *strokes: Strokes) -> None:
        self.prepareGeometryChange()
        self._strokes = [
            ([pg.arrayToQPath(*np.asarray(line, float).T) for line in one.lines], one) for one in strokes if one.lines
        ]
        self._bounds = QRectF(-1e5, -1e5, 3e5, 3e5) if self._strokes else QRectF()
        self.update()

    def boundingRect(self) -> QRectF:
        return self._bounds

    def paint(self, painter: QPainter, _option: Any, widget: Any = None) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        seen = painter.worldTransform().inverted()[0].mapRect(QRectF(widget.rect())) if widget else self._bounds
        for paths, strokes in self._strokes:
            visible = [path for path in paths if seen.intersects(path.controlPointRect().adjusted(-1, -1, 1, 1))]
            colour, weight = QColor(*strokes.colour), _LINE_WIDTH * strokes.weight
            pens = [(QColor(*strokes.edge), weight + _EDGE_WIDTH), (colour, weight)]
            for ink, width in pens if len(visible) < _MOST_WIDE_LINES else [(colour, 0)]:  # hairlines are far faster
                pen = QPen(ink, width, Qt.PenStyle.SolidLine, Qt.PenCapStyle.FlatCap)
                pen.setCosmetic(True)
                painter.setPen(pen)
                for path in visible:
                    painter.drawPath(path)
            for name, path in zip(strokes.names, paths, strict=False):
                _name_line(painter, name, path)
