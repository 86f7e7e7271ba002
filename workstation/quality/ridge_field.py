"""Runs the ridge reader over an image of any size, in overlapping tiles."""

from dataclasses import dataclass, fields, replace
from itertools import product

import numpy as np
import torch
from numpy.typing import ArrayLike

from workstation.core.errors import WorkstationError
from workstation.core.image import MAX_PIXELS, resized
from workstation.core.maps import Box
from workstation.core.scale import STANDARD_PPI
from workstation.quality.contrast import normalise_contrast, without_stray_pixels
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

    def patched(self, other: "RidgeField", cells: np.ndarray) -> "RidgeField":
        """With another reading of the same pixels in the `cells` that are true."""
        maps = {}
        for name in {part.name for part in fields(self)} - {"extent", "features", "feature_cells"}:
            maps[name] = patch = getattr(self, name).copy()
            repeat = CELL if name == "grey" else len(patch) // len(cells)
            mask = cells.repeat(repeat, 0).repeat(repeat, 1)[: len(patch), : patch.shape[1]]
            patch[mask] = getattr(other, name)[mask]
        own, taken = ~cells[tuple(self.feature_cells.T)], cells[tuple(other.feature_cells.T)]
        for name in ("features", "feature_cells"):
            maps[name] = np.concatenate([getattr(self, name)[own], getattr(other, name)[taken]])
        return replace(self, **maps)


def _varying_rows(pixels: np.ndarray) -> range:
    """From the first row that is not of one flat colour to the last. Only the flat ones are looked at."""

    def varies(row: int) -> bool:
        return bool((pixels[row] != pixels[row, 0]).any())

    first = next(filter(varies, range(len(pixels))), None)
    return range(0) if first is None else range(first, next(filter(varies, reversed(range(len(pixels))))) + 1)


def without_margins(pixels: np.ndarray) -> Box:
    """The image less any rows and columns of one flat colour around it."""
    box = Box(0, 0, *pixels.shape[1::-1])
    for _ in range(2):  # a frame's sides are flat only once its top and bottom are gone
        part = pixels[box.slices]
        rows, columns = _varying_rows(part), _varying_rows(part.swapaxes(0, 1))
        if not rows or not columns:
            break
        box = Box(box.x + columns.start, box.y + rows.start, len(columns), len(rows))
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


def at_standard_ppi(pixels: np.ndarray, ppi: float) -> tuple[np.ndarray, Box]:
    """The image without its margins at 500 ppi, and the part of the original that this shows."""
    extent = without_margins(pixels)
    zoom = 1 if abs(ppi / STANDARD_PPI - 1) < 0.005 else STANDARD_PPI / ppi
    if extent.width * extent.height * zoom**2 > MAX_PIXELS:
        raise WorkstationError(f"At {ppi:.0f} ppi this image would show too large an area. Check its resolution.")
    return without_stray_pixels(resized(pixels[extent.slices], zoom)), extent


def read_field(reader: TileReader, grey: np.ndarray, extent: Box, tones: tuple[float, float]) -> RidgeField:
    """`grey` shows `extent` of the original at 500 ppi."""
    # An image and its negative reach the network as the same input.
    thinned = grey[::5, ::5].astype(np.float32)
    thinned -= thinned.mean()
    inverted = bool((thinned * thinned * thinned).sum() > 0)
    tones = (tones[1], tones[0]) if inverted else tones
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
