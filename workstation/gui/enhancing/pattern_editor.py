"""The mark's spectrum, in which a click removes a repeating pattern or puts it back."""

import math
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen, QWheelEvent
from PySide6.QtWidgets import QWidget

from workstation.gui.enhancing.local_editors import SizedEditor
from workstation.gui.viewer.items import to_qimage
from workstation.gui.widgets import button, column, form, label, row
from workstation.processing.patterns import Peak, RemovePatterns
from workstation.processing.spectrum import RIDGE_CYCLES_PER_MM, Spectrum

_SIDE, _REACH = 230, 7  # screen pixels
_LEAST_CYCLES_PER_MM, _WHEEL_STEP = 4.5, 1.25
_OFFERED, _REMOVED, _RIDGES = QColor(255, 205, 40), QColor(255, 70, 70), QColor(70, 190, 255, 45)


def _distance(one: Peak, other: Peak) -> float:
    """A peak and its mirror image are one wave."""
    return min(math.dist(one, other), math.dist(one, (-other[0], -other[1])))


class SpectrumView(QWidget):
    clicked = Signal(object, float)  # a frequency, and how near counts as on a peak

    def __init__(self) -> None:
        super().__init__(accessibleName="Spectrum")
        self.setCursor(Qt.CursorShape.CrossCursor)
        self.setFixedSize(_SIDE, _SIDE)
        self.spectrum: Spectrum | None = None
        self.offered: tuple[Peak, ...] = ()
        self._step, self._highest, self._shades = RemovePatterns(1), 0.5, np.zeros((1, 1), np.uint8)

    def show_spectrum(self, spectrum: Spectrum, step: RemovePatterns) -> None:
        if spectrum is not self.spectrum:
            self.spectrum, self.offered = spectrum, spectrum.peaks()
            outermost = float(np.abs([*self.offered, *step.peaks]).max(initial=0))
            self._zoom_to(outermost * 1.15)
            dark, light = np.quantile(spectrum.power, (0.3, 1))
            self._shades = (np.clip((spectrum.power - dark) / (light - dark + 1e-6), 0, 1) * 255).astype(np.uint8)
        self._step = step
        self.update()

    def _zoom_to(self, highest: float) -> None:
        assert self.spectrum
        least, most = _LEAST_CYCLES_PER_MM / self.spectrum.pixels_per_mm, self.spectrum.highest
        self._highest = min(max(highest, least), most)

    @property
    def _zoom(self) -> float:
        return _SIDE / 2 / self._highest

    def on_screen(self, peak: Peak) -> QPointF:
        return QPointF(_SIDE / 2, _SIDE / 2) + QPointF(*peak) * self._zoom

    def mousePressEvent(self, event: QMouseEvent) -> None:
        place = (event.position() - self.on_screen((0, 0))) / self._zoom
        self.clicked.emit((place.x(), place.y()), _REACH / self._zoom)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._zoom_to(self._highest * _WHEEL_STEP ** (-event.angleDelta().y() / 120))
        self.update()

    def paintEvent(self, _event: QPaintEvent) -> None:
        if not self.spectrum:
            return
        corner, side = -self.spectrum.highest - self.spectrum.bin / 2, 2 * self.spectrum.highest * self._zoom
        inner, outer = (rate / self.spectrum.pixels_per_mm * self._zoom for rate in RIDGE_CYCLES_PER_MM)
        place = self.on_screen((corner, corner))
        with QPainter(self) as painter:
            painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawImage(QRectF(place.x(), place.y(), side, side), to_qimage(self._shades))
            painter.setPen(QPen(_RIDGES, outer - inner))
            painter.drawEllipse(self.on_screen((0, 0)), (inner + outer) / 2, (inner + outer) / 2)
            self._ring(painter, self.offered, _OFFERED, 4.5)
            painter.setBrush(_REMOVED)
            self._ring(painter, self._step.peaks, _REMOVED, max(self._step.notch_radius * self._zoom, 3))

    def _ring(self, painter: QPainter, peaks: tuple[Peak, ...], colour: QColor, radius: float) -> None:
        painter.setPen(colour)
        for across, down in peaks:
            painter.drawEllipse(self.on_screen((across, down)), radius, radius)
            painter.drawEllipse(self.on_screen((-across, -down)), radius, radius)


class PatternEditor(SizedEditor[RemovePatterns]):
    def __init__(self) -> None:
        super().__init__(2, 10)
        self.view = SpectrumView()
        self.view.clicked.connect(self._toggle)
        self.all_button = button("Remove all offered", self._remove_offered)
        self.none_button = button("Put all back", lambda: self._choose(()))
        hint = (
            "Click a peak to remove it or put it back. Yellow rings are offered; red ones are removed."
            " Ridges lie in the blue band. What is left of an uneven pattern can look like ridges: try a smaller size,"
            " and check against the original."
        )
        buttons, size = row(self.all_button, self.none_button), form({"Size": self.size_slider})
        self.setLayout(column(buttons, row(None, self.view, None), size, label(hint, faint=True)))

    def _choose(self, peaks: tuple[Peak, ...]) -> None:
        self.changed.emit(replace(self.step, peaks=peaks))

    def _unchosen(self) -> list[Peak]:
        same = self.given.spectrum.bin
        return [peak for peak in self.view.offered if all(_distance(peak, one) > same for one in self.step.peaks)]

    def _remove_offered(self) -> None:
        self._choose((*self.step.peaks, *self._unchosen()))

    def _toggle(self, place: Peak, reach: float) -> None:
        chosen = self.step.peaks
        near = [peak for peak in (*chosen, *self._unchosen()) if _distance(peak, place) <= reach]
        peak = min(near, key=lambda one: _distance(one, place)) if near else self.given.spectrum.peak_near(place, reach)
        if peak in chosen:
            self._choose(tuple(other for other in chosen if other != peak))
        elif peak:
            self._choose((*chosen, peak))

    def fill(self) -> None:
        super().fill()
        self.view.show_spectrum(self.given.spectrum, self.step)
        self.all_button.setEnabled(bool(self._unchosen()))
        self.none_button.setEnabled(bool(self.step.peaks))
