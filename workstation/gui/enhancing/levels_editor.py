"""Levels and gamma, on a histogram with three handles."""

import math
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QDoubleSpinBox, QWidget

from workstation.gui.enhancing.editor import Editor
from workstation.gui.widgets import button, column, label, row
from workstation.processing.tone_steps import NARROWEST_LEVELS, Levels

_BINS, _HANDLE = 128, 7
_GAMMAS = (0.2, 5.0)
_HANDLE_COLOURS = {"black": "black", "gamma": "grey", "white": "white"}


def _with(levels: Levels, name: str, value: float) -> Levels:
    """Black stays below white."""
    if name == "black":
        return replace(levels, black=round(max(min(value, levels.white - NARROWEST_LEVELS), 0), 3))
    if name == "white":
        return replace(levels, white=round(min(max(value, levels.black + NARROWEST_LEVELS), 1), 3))
    return replace(levels, gamma=round(float(np.clip(value, *_GAMMAS)), 2))


class Histogram(QWidget):
    """The grey handle stands at the shade that becomes mid-grey."""

    dragged = Signal(object)

    def __init__(self) -> None:
        super().__init__(accessibleName="Histogram", minimumHeight=100)
        self.setCursor(Qt.CursorShape.SizeHorCursor)
        self.levels, self.counts, self._held = Levels(), np.zeros(_BINS), "black"

    def _shades(self) -> dict[str, float]:
        black, white = self.levels.black, self.levels.white
        return {"black": black, "gamma": black + (white - black) * 0.5**self.levels.gamma, "white": white}

    def x_of(self, shade: float) -> float:
        return _HANDLE + shade * (self.width() - 2 * _HANDLE)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        shades = self._shades()
        self._held = min(shades, key=lambda name: abs(self.x_of(shades[name]) - event.position().x()))
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        value = (event.position().x() - _HANDLE) / (self.width() - 2 * _HANDLE)
        if self._held == "gamma":
            share = (value - self.levels.black) / max(self.levels.white - self.levels.black, NARROWEST_LEVELS)
            value = math.log(min(max(share, 0.01), 0.99), 0.5)
        self.dragged.emit(_with(self.levels, self._held, value))

    def paintEvent(self, _event: QPaintEvent) -> None:
        floor, ink = self.height() - 2 * _HANDLE, self.palette().text().color()
        heights = np.sqrt(self.counts / max(self.counts.max(), 1)) * floor  # so that few pixels still show
        tops = [QPointF(self.x_of(n / (_BINS - 1)), floor - height) for n, height in enumerate(heights.tolist())]
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.fillRect(QRectF(_HANDLE, 0, self.width() - 2 * _HANDLE, floor), self.palette().base())
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(self.palette().placeholderText())
            painter.drawPolygon([QPointF(self.x_of(0), floor), *tops, QPointF(self.x_of(1), floor)])
            painter.setPen(ink)
            for name, shade in self._shades().items():
                x, foot = self.x_of(shade), self.height() - 1
                painter.setBrush(QColor(_HANDLE_COLOURS[name]))
                painter.drawPolygon([QPointF(x, floor), QPointF(x - _HANDLE, foot), QPointF(x + _HANDLE, foot)])
                if name != "gamma":
                    painter.drawLine(QPointF(x, 0), QPointF(x, floor))


class LevelsEditor(Editor[Levels]):
    def __init__(self) -> None:
        super().__init__()
        self.histogram = Histogram()
        self.histogram.dragged.connect(self.changed)
        self.fields = {
            "black": QDoubleSpinBox(maximum=100, decimals=1, suffix="%"),
            "gamma": QDoubleSpinBox(minimum=_GAMMAS[0], maximum=_GAMMAS[1], singleStep=0.05),
            "white": QDoubleSpinBox(maximum=100, decimals=1, suffix="%"),
        }
        for name, field in self.fields.items():
            field.setKeyboardTracking(False)
            field.setAccessibleName(name.capitalize())
            field.valueChanged.connect(lambda value, name=name: self._typed(name, value))
        self.auto_button = button("Auto", lambda: self.changed.emit(Levels.spanning(self.given.grey)))
        named = [column(label(name.capitalize(), faint=True), field) for name, field in self.fields.items()]
        self.setLayout(column(self.histogram, row(*named), row(self.auto_button, None)))

    def _unit(self, name: str) -> int:
        return 100 if self.fields[name].suffix() else 1

    def _typed(self, name: str, value: float) -> None:
        self.changed.emit(_with(self.step, name, value / self._unit(name)))

    def fill(self) -> None:
        self.histogram.levels, self.histogram.counts = self.step, np.histogram(self.given.grey, _BINS, (0, 1))[0]
        self.histogram.update()
        for name, field in self.fields.items():
            with QSignalBlocker(field):
                field.setValue(getattr(self.step, name) * self._unit(name))
