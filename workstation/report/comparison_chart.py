"""A mark and a print at one scale, with numbers round the margin and a line from each to its point."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from PIL import Image
from reportlab.lib import colors
from reportlab.lib.utils import ImageReader
from reportlab.platypus import Flowable
from scipy.optimize import linear_sum_assignment

from workstation.casework.known.comparison import Pair
from workstation.core.placement import Placement
from workstation.drawing.pairs import Marker, markers
from workstation.drawing.scene import Scene
from workstation.drawing.side_by_side import SideBySide
from workstation.report import typesetting as ts
from workstation.report.figures import draw_scale_bar

_MOST_PIXELS = 1400
_MARGIN, _BAR_ROOM, _RING = 19, 12, 2.6  # points
_FEWEST_SLOTS, _LARGEST_TYPE = 44, 6.5
_AROUND_POINTS = 18  # radii of a minutia's symbol, or 4 mm
_PAPER = 255


@dataclass(frozen=True)
class _Window:
    """A square about `centre`, in the image's own pixels."""

    centre: tuple[float, float]
    side: float


def _turning(scene: Scene) -> Placement:
    return Placement(1, scene.adjustments.rotation, scene.adjustments.mirror)


def _window_on(scene: Scene, points: np.ndarray) -> _Window:
    turning = _turning(scene)
    turned = turning.points(points)
    x, y = turning.sources((turned.min(0) + turned.max(0)) / 2).tolist()
    return _Window((x, y), float(np.ptp(turned, axis=0).max()))


def _windows(both: SideBySide, pairs: Sequence[Pair]) -> tuple[_Window, _Window]:
    """The skin around the paired points, or without any, each image whole."""
    if pairs:
        left = _window_on(both.mark, np.array([pair.on_mark for pair in pairs]))
        right = _window_on(both.known, np.array([pair.on_print for pair in pairs]))
    else:
        left, right = _window_on(both.mark, both.focus.corners), _window_on(both.known, both.known.box.corners)
    zoom, margin = both.alignment.zoom, _AROUND_POINTS * both.known.radius if pairs else 0
    side = max(left.side * zoom, right.side) + 2 * margin
    return replace(left, side=side / zoom), replace(right, side=side)


def _slots(count: int) -> np.ndarray:
    """Evenly round the edge of the unit square, but not in its corners."""
    along = (np.arange(each := math.ceil(max(count, _FEWEST_SLOTS) / 4)) + 0.5) / each
    edges = [(along, np.full(each, at)) for at in (0.0, 1.0)]
    return np.vstack([*(np.column_stack(edge) for edge in edges), *(np.column_stack(edge[::-1]) for edge in edges)])


def _nearest_slots(shares: np.ndarray) -> np.ndarray:
    """The lines that are shortest in all never cross each other."""
    slots = _slots(len(shares))
    return slots[linear_sum_assignment(np.linalg.norm(shares[:, None] - slots, axis=2))[1]]


class Chart(Flowable):
    """`shares` are its points and `slots` their numbers' places, from 0 to 1. Pixels are made as the page is drawn."""

    def __init__(self, scene: Scene, window: _Window, points: Sequence[Marker], width: float) -> None:
        super().__init__()
        self._scene, self._window, self._points = scene, window, points
        self.width, self.height, self._side = width, width + _BAR_ROOM, width - 2 * _MARGIN
        self._pixels = min(round(window.side), _MOST_PIXELS)
        zoomed = replace(_turning(scene), zoom=self._pixels / window.side)
        x, y = ((self._pixels - 1) / 2 - zoomed.points(window.centre)).tolist()
        self._placement = replace(zoomed, shift=(x, y))
        self.shares = (self._placement.points(np.reshape([one.point for one in points], (-1, 2))) + 0.5) / self._pixels
        self.slots = self.shares

    def _on_page(self, shares: np.ndarray) -> np.ndarray:
        return shares * (self._side, -self._side) + (_MARGIN, self.height - _MARGIN)

    def draw(self) -> None:
        scene, frame = self._scene, (_MARGIN, _MARGIN + _BAR_ROOM, self._side, self._side)
        part = scene.adjustments.eight_bits(scene.image(), scene.box)
        pixels = self._placement.pixels(part, scene.box, (self._pixels, self._pixels), _PAPER)
        self.canv.drawImage(ImageReader(Image.fromarray(pixels)), *frame)
        self.canv.setStrokeColor(ts.RULE)
        self.canv.setLineWidth(0.4)
        self.canv.rect(*frame)
        if self._points:
            self._draw_points()
        self.canv.translate(_MARGIN, 0)
        draw_scale_bar(self.canv, scene.scale, self._side / self._window.side, self._side)

    def _draw_points(self) -> None:
        shares, chosen = self.shares, self.slots
        outwards = (chosen == 1).astype(int) - (chosen == 0)
        labels = self._on_page(chosen + outwards * _MARGIN / 2 / self._side)
        size = _LARGEST_TYPE * _FEWEST_SLOTS / max(len(shares), _FEWEST_SLOTS)
        self.canv.setFont(ts.BOLD, size)
        for marker, point, end, label in zip(self._points, *map(self._on_page, (shares, chosen)), labels, strict=True):
            self._draw_marker(marker, point, end)
            self.canv.setFillColor(ts.INK)
            self.canv.drawCentredString(label[0], label[1] - size * 0.36, marker.text)

    def _draw_marker(self, marker: Marker, point: np.ndarray, end: np.ndarray) -> None:
        start = point + (end - point) / max(math.dist(point, end), _RING) * _RING
        for ink, width in ((colors.white, 1.2), (ts.colour(marker.colour), 0.6)):
            self.canv.setStrokeColor(ink)
            self.canv.setLineWidth(width)
            self.canv.line(*start, *end)
            if marker.is_square:
                self.canv.rect(*(point - _RING), 2 * _RING, 2 * _RING)
            else:
                self.canv.circle(*point, _RING)


def charts(both: SideBySide, pairs: Sequence[Pair], width: float) -> tuple[Chart, Chart]:
    of_mark, of_print = _windows(both, pairs)
    left = Chart(both.mark, of_mark, markers(pairs, on_mark=True), width)
    right = Chart(both.known, of_print, markers(pairs, on_mark=False), width)
    left.slots = right.slots = _nearest_slots((left.shares + right.shares) / 2)
    return left, right
