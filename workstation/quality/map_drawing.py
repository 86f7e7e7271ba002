"""Enlarges the grouped Grad-CAMs into the quality map and the contribution map (pAFQA, section 3.5)."""

import cv2
import numpy as np

from workstation.core.maps import Box, Maps
from workstation.quality.ridge_field import RidgeField
from workstation.quality.ridge_reader import CELL
from workstation.quality.scoring import ScoredRegion

_STRIP = 128  # rows of cells enlarged at a time, which bounds the memory that a palm needs
_REACH = 3


def _enlarged(cells: np.ndarray) -> np.ndarray:
    return cv2.resize(cells, None, fx=CELL, fy=CELL, interpolation=cv2.INTER_CUBIC)


def _area(cells: np.ndarray) -> np.ndarray:
    return (_enlarged(cv2.GaussianBlur(cells.astype(np.float32), (3, 3), 0.6)) > 0.5).view(np.uint8)


def _levels_and_heat(
    level_cams: np.ndarray, heat: np.ndarray, inside: np.ndarray, mapped: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The level is the lowest where all five are zero, and in what is `mapped` beyond the ridges."""
    area = _area(inside)
    strongest = _enlarged(level_cams[0])
    levels = np.ones(strongest.shape, np.uint8)
    for level, cam in enumerate(map(_enlarged, level_cams[1:]), 2):
        np.maximum(levels, (cam > np.maximum(strongest, 0)).view(np.uint8) * level, out=levels)
        np.maximum(strongest, cam, out=strongest)
    return np.maximum(levels * area, _area(mapped)), _enlarged(heat) * area


class MapCanvas:
    """Both maps at 500 ppi, painted region by region. Each region's contribution is scaled to its own peak."""

    def __init__(self, field: RidgeField, regions: np.ndarray, mapped: np.ndarray) -> None:
        """`mapped` is `regions` with any gaps in which the flow was inferred."""
        self._field, self._regions, self._mapped = field, regions, mapped
        self._levels = np.zeros(field.shape, np.uint8)
        self._heat = np.zeros(field.shape, np.uint8)

    def paint(self, region: ScoredRegion) -> Box:
        """Returns the region's bounds in the original image."""
        window, inside = region.window, self._regions[region.window.slices] == region.number
        mapped = self._mapped[window.slices] == region.number
        heat = (np.clip(region.contribution / (region.contribution[inside].max() or 1), 0, 1) * 255).astype(np.uint8)
        for top in range(0, window.height, _STRIP):
            first = max(top - _REACH, 0)
            rows = slice(first, top + _STRIP + _REACH)
            strip = Box(window.x, window.y + top, window.width, min(_STRIP, window.height - top)).scaled(CELL, CELL)
            painted = _levels_and_heat(region.level_cams[:, rows], heat[rows], inside[rows], mapped[rows])
            for canvas, values in zip((self._levels, self._heat), painted, strict=True):
                part = canvas[strip.slices]
                np.maximum(part, values[(top - first) * CELL :][: part.shape[0], : part.shape[1]], out=part)
        left, top, width, height = cv2.boundingRect(inside.view(np.uint8))
        extent, (zoom_x, zoom_y) = self._field.extent, self._field.zoom
        box = Box(window.x + left, window.y + top, width, height).scaled(CELL * zoom_x, CELL * zoom_y)
        width = min(box.width, extent.width - box.x)
        height = min(box.height, extent.height - box.y)
        return Box(extent.x + box.x, extent.y + box.y, width, height)

    def finish(self) -> Maps:
        return Maps(self._levels, self._heat, self._field.extent)
