"""Runs the ridge reader over an image of any size, in overlapping tiles."""

from dataclasses import dataclass
from itertools import product

import cv2
import numpy as np
import torch
from numpy.typing import ArrayLike

from workstation.core.errors import WorkstationError
from workstation.core.image import MAX_PIXELS, resized
from workstation.core.maps import Box
from workstation.core.scale import STANDARD_PPI
from workstation.quality.contrast import normalise_contrast
from workstation.quality.native import CELL_FEATURES
from workstation.quality.ridge_reader import CELL, SIDE_MULTIPLE
from workstation.quality.tile_reader import TileReader

TILE = 1280
# More than the network and the contrast normalisation together can see, so that tiles leave no seams.
_OVERLAP = 208
RIDGE_THRESHOLD = 0.5


@dataclass(frozen=True, eq=False)
class RidgeField:
    """The reader's maps over `extent` of the original, which `grey` shows at 500 ppi.

    Channels come last. `features` has one row for each cell of `feature_cells`, the cells that hold ridges.
    """

    extent: Box
    grey: np.ndarray
    ridge: np.ndarray
    clarity: np.ndarray
    flow: np.ndarray
    dark_ridge_logit: np.ndarray
    minutia_logit: np.ndarray
    direction: np.ndarray
    dark_ending_logit: np.ndarray
    features: np.ndarray
    feature_cells: np.ndarray

    @property
    def shape(self) -> tuple[int, ...]:
        return self.grey.shape

    @property
    def zoom(self) -> tuple[float, float]:
        """Pixels of the original for each pixel at 500 ppi, across and down."""
        return self.extent.width / self.shape[1], self.extent.height / self.shape[0]

    def in_original(self, places: ArrayLike) -> np.ndarray:
        """From pixels at 500 ppi, with x and y along the last axis."""
        return (np.add(places, 0.5) * self.zoom + self.extent[:2] - 0.5).round(1)


def without_margins(grey: np.ndarray) -> Box:
    """The image less any rows and columns of one flat tone around it."""
    box = Box(0, 0, *grey.shape[::-1])
    for _ in range(2):  # a frame's sides are flat only once its top and bottom are gone
        part = grey[box.slices]
        rows, columns = (np.flatnonzero(part.max(axis) != part.min(axis)) for axis in (1, 0))
        if not len(rows) or not len(columns):
            break
        left = int(columns[0])
        top = int(rows[0])
        right = int(columns[-1])
        bottom = int(rows[-1])
        box = Box(box.x + left, box.y + top, right + 1 - left, bottom + 1 - top)
    return box


def network_input(grey: np.ndarray, tones: tuple[float, float] | None = None) -> torch.Tensor:
    padding = [(0, -side % SIDE_MULTIPLE) for side in grey.shape]
    return torch.from_numpy(np.pad(normalise_contrast(grey, tones), padding))[None, None]


def _tiles(length: int) -> list[tuple[slice, slice]]:
    """Along one axis: the pixels that each tile reads, and those that it answers for."""
    step = TILE if length > TILE + 2 * _OVERLAP else length + -length % SIDE_MULTIPLE
    return [
        (slice(max(start - _OVERLAP, 0), start + step + _OVERLAP), slice(start, start + step))
        for start in range(0, length, step)
    ]


def _in_cells(spans: tuple[slice, slice], cell: int, origin: tuple[int, int] = (0, 0)) -> tuple[slice, ...]:
    return tuple(slice((s.start - o) // cell, (s.stop - o) // cell) for s, o in zip(spans, origin, strict=True))


def read_ridges(reader: TileReader, grey: np.ndarray, ppi: float) -> RidgeField:
    extent = without_margins(grey)
    zoom = 1 if abs(ppi / STANDARD_PPI - 1) < 0.005 else STANDARD_PPI / ppi
    if extent.width * extent.height * zoom**2 > MAX_PIXELS:
        raise WorkstationError(f"At {ppi:.0f} ppi this image would show too large an area. Check its resolution.")
    grey = resized(grey[extent.slices], zoom)
    darkest, lightest = cv2.minMaxLoc(grey)[:2]
    # An image and its negative reach the network as the same input.
    thinned = grey[::5, ::5].astype(np.float32)
    thinned -= thinned.mean()
    inverted = bool((thinned * thinned * thinned).sum() > 0)
    tones = (lightest, darkest) if inverted else (darkest, lightest)
    padded = [side + -side % SIDE_MULTIPLE for side in grey.shape]
    maps: dict[str, np.ndarray] = {}
    features = [np.zeros((0, CELL_FEATURES), np.float32)]
    feature_cells = [np.zeros((0, 2), int)]
    for (rows, own_rows), (columns, own_columns) in product(*map(_tiles, grey.shape)):
        own, origin = (own_rows, own_columns), (rows.start, columns.start)
        image = network_input(grey[rows, columns], tones)
        outputs = reader(image)
        tile_features = outputs.pop("features")[_in_cells(own, CELL, origin)]
        for name, values in outputs.items():
            cell = image.shape[2] // len(values)
            if name not in maps:
                maps[name] = np.empty((padded[0] // cell, padded[1] // cell, *values.shape[2:]), np.float32)
            maps[name][_in_cells(own, cell)] = values[_in_cells(own, cell, origin)]
        ridged = maps["ridge"][_in_cells(own, CELL)] > RIDGE_THRESHOLD
        if ridged.any():
            features.append(tile_features[ridged])
            feature_cells.append(np.argwhere(ridged) + np.array([own_rows.start, own_columns.start]) // CELL)
    if inverted:
        maps["dark_ridge_logit"] *= -1
        maps["dark_ending_logit"] *= -1
    return RidgeField(
        extent, grey, **maps, features=np.concatenate(features), feature_cells=np.concatenate(feature_cells)
    )
