"""One view on the image, with its zoom, its pointer and its scale bar."""

from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QTransform

from workstation.core.maps import Box
from workstation.core.scale import Scale, round_length
from workstation.gui.viewer.items import box_rect
from workstation.gui.viewer.photograph import Photograph
from workstation.gui.viewer.tools import Pointer, Tool

_BAR_PIXELS = 150


class Pane(pg.GraphicsView):
    """Everything under `content` is in the image's pixels, however the view is turned or mirrored."""

    hovered = Signal(float, float)
    left = Signal()

    def __init__(self) -> None:
        super().__init__(background="#3a3d42")
        self.box = pg.ViewBox(lockAspect=True, invertY=True, enableMenu=False, defaultPadding=0)
        self.box.disableAutoRange()
        self.setCentralItem(self.box)
        self.setViewportUpdateMode(self.ViewportUpdateMode.FullViewportUpdate)
        self.setAcceptDrops(False)
        self.content, self.image = pg.ItemGroup(), Photograph()
        self.box.addItem(self.content, ignoreBounds=True)
        self.content.addItem(self.image)
        self.tool: Tool | None = None
        self.shown_scale: Scale | None = None
        self.placeholder = ""
        self.notes: list[str] = []

    @property
    def caption(self) -> str:
        """A tool's hint may change as it is used."""
        return "\n".join([self.tool.hint, *self.notes] if self.tool else self.notes)

    @property
    def zoom(self) -> float:
        """Screen pixels for each pixel of the image."""
        return float(self.box.width() / self.box.viewRect().width() * self.devicePixelRatio())

    def set_zoom(self, zoom: float) -> None:
        self.box.scaleBy((self.zoom / zoom,) * 2)

    def frame(self, box: Box) -> None:
        self.box.setRange(self.content.mapRectToParent(box_rect(box)), padding=0.02)

    def orient(self, box: Box, degrees: float, mirrored: bool) -> None:
        centre = box_rect(box).center()
        turn = QTransform().translate(centre.x(), centre.y()).rotate(degrees).scale(-1 if mirrored else 1, 1)
        self.content.setTransform(turn.translate(-centre.x(), -centre.y()))

    def on_screen(self, x: float, y: float) -> QPointF:
        return self.viewportTransform().map(self.content.mapToScene(QPointF(x, y)))

    def _pointer(self, event: QMouseEvent) -> Pointer:
        point = self.content.mapFromScene(self.viewportTransform().inverted()[0].map(event.position()))
        return Pointer(point.x(), point.y(), 9 * self.devicePixelRatio() / self.zoom)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.tool and event.button() == Qt.MouseButton.LeftButton:
            self.tool.press(self._pointer(event))
        elif self.tool and event.button() == Qt.MouseButton.RightButton:
            self.tool.other_press(self._pointer(event))
        else:
            super().mousePressEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self.tool:
            self.tool.double_press(self._pointer(event))
        else:
            self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        pointer = self._pointer(event)
        self.hovered.emit(pointer.x, pointer.y)
        if self.tool and not event.buttons() & Qt.MouseButton.MiddleButton:
            self.tool.move(pointer)
        else:
            super().mouseMoveEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self.tool and event.button() == Qt.MouseButton.LeftButton:
            self.tool.release(self._pointer(event))
        else:
            super().mouseReleaseEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.tool and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.tool.confirm()
        else:
            super().keyPressEvent(event)

    def leaveEvent(self, event: QEvent) -> None:
        super().leaveEvent(event)
        self.left.emit()

    def _plate(self, painter: QPainter, place: QRectF, text: str, align: Any = Qt.AlignmentFlag.AlignCenter) -> None:
        painter.fillRect(place, QColor(0, 0, 0, 165))
        painter.drawText(place.adjusted(8, 0, -8, 0), align | Qt.AlignmentFlag.AlignVCenter, text)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self.viewport()) as painter:
            painter.setPen(Qt.GlobalColor.white)
            metrics, height = painter.fontMetrics(), painter.fontMetrics().height() + 8
            painter.drawText(
                self.rect().adjusted(40, 0, -40, 0),
                Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap,
                self.placeholder,
            )
            for line, text in enumerate(self.caption.splitlines()):
                self._plate(painter, QRectF(8, 8 + line * height, metrics.horizontalAdvance(text) + 18, height), text)
            if self.shown_scale and self.box.width() > 1:
                per_mm = self.shown_scale.pixels_per_mm * self.zoom / self.devicePixelRatio()
                length = round_length(_BAR_PIXELS / per_mm)
                text = f"{length:g} mm{'' if self.shown_scale.is_measured else ', estimated'}"
                place = QRectF(
                    8, self.height() - height - 8, length * per_mm + metrics.horizontalAdvance(text) + 26, height
                )
                self._plate(painter, place, text, Qt.AlignmentFlag.AlignRight)
                painter.fillRect(QRectF(16, place.center().y() - 2, length * per_mm, 4), Qt.GlobalColor.white)
