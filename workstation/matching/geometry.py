"""Places and directions as complex numbers, x + iy at 500 ppi with y down, and the ridges found at a place."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from workstation.core.ridges import CELL, CLARITY, FLOW_COSINE, FLOW_SINE, FULL, SPACING

TINY = 1e-6


def as_complex(real: np.ndarray, imaginary: np.ndarray) -> np.ndarray:
    numbers = np.empty(real.shape, np.complex64)
    numbers.real = real
    numbers.imag = imaginary
    return numbers


def squared(numbers: np.ndarray) -> np.ndarray:
    return np.square(numbers.real) + np.square(numbers.imag)


def unit(numbers: np.ndarray) -> np.ndarray:
    return numbers * (1 / (np.abs(numbers) + TINY))


def directions_of(degrees: np.ndarray) -> np.ndarray:
    return np.exp(-1j * np.radians(degrees)).astype(np.complex64)


def degrees_of(directions: np.ndarray) -> np.ndarray:
    return -np.angle(directions, deg=True) % 360


def cell_centres(shape: tuple[int, ...]) -> np.ndarray:
    rows, columns = (np.indices(shape[:2]) + 0.5) * CELL
    return as_complex(columns, rows)


class Texture(NamedTuple):
    """`flow` is the square of the ridges' direction. Everything is zero outside the ridge area."""

    flow: np.ndarray
    clarity: np.ndarray
    spacing: np.ndarray

    @classmethod
    def of(cls, cells: np.ndarray) -> "Texture":
        def channel(number: int) -> np.ndarray:
            return cells[..., number] * np.float32(1 / FULL)

        return cls(as_complex(channel(FLOW_COSINE), -channel(FLOW_SINE)), channel(CLARITY), channel(SPACING))

    def to_cells(self) -> np.ndarray:
        channels = np.stack([self.flow.real, -self.flow.imag, self.clarity, self.spacing], -1)
        return np.rint(channels.clip(-1, 1) * FULL).astype(np.int8)


class Grids:
    """The cells of one template or of many, end to end, so that all can be read at once."""

    def __init__(self, grids: Sequence[np.ndarray]) -> None:
        outside = np.zeros(4, np.int8)
        self._cells = np.concatenate([outside, *grids], axis=None).view(np.int32)
        self._heights, self._widths = np.array([grid.shape[:2] for grid in grids], np.uint32).T[..., None]
        sizes = self._heights * self._widths
        self._starts = 1 + sizes.cumsum(0, np.uint32) - sizes

    def at(self, places: np.ndarray) -> Texture:
        """`places` has a row for each grid, or any number of rows if there is one grid."""
        # Read as unsigned, a negative index is too large, so one test finds both edges.
        rows = np.floor(places.imag * (1 / CELL)).astype(np.int32).view(np.uint32)
        columns = np.floor(places.real * (1 / CELL)).astype(np.int32).view(np.uint32)
        inside = (rows < self._heights) & (columns < self._widths)
        found = self._cells.take((self._starts + rows * self._widths + columns) * inside)
        return Texture.of(found[..., None].view(np.int8))
