"""The clarity map of the Extended Feature Set: a person's judgement, and nothing to do with the model's levels."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

import cv2
import numpy as np

from workstation.core.maps import Box
from workstation.core.minutia import Point

CELL_MM = 0.2
# By code, from 0 to 5.
COLOURS = ((0, 0, 0), (255, 0, 0), (255, 255, 0), (0, 255, 0), (0, 0, 255), (0, 240, 240))
COLOUR_NAMES = ("black", "red", "yellow", "green", "blue", "aqua")
MEANINGS = (
    "Background",
    "Ridges, but doubtful flow",
    "Flow, but doubtful minutiae",
    "Clear minutiae",
    "Clear ridge edges",
    "Clear pores",
)
_LETTERS = "ABCDEF"
_ROW = re.compile(r"([0-9]{0,5}[A-F])*")
_FRACTION_BITS = 4


def encode_runs(codes: Iterable[int]) -> str:
    """As field 9.308 does it: 0, 0, 0, 0, 2, 3, 3 is "4AC2D"."""
    runs = ((len(list(run)), _LETTERS[code]) for code, run in groupby(codes))
    return "".join(f"{length}{letter}" if length > 1 else letter for length, letter in runs)


def decode_runs(rows: Sequence[str], most_cells: float = math.inf) -> np.ndarray:
    """Short rows end in background."""
    if not all(map(_ROW.fullmatch, rows)):
        raise ValueError("not run-length codes")
    runs = [[(int(length or 1), letter) for length, letter in re.findall("([0-9]*)(.)", row)] for row in rows]
    width = max((sum(length for length, _ in row) for row in runs), default=0)
    if width * len(rows) > most_cells:
        raise ValueError("too large")
    codes = np.zeros((len(rows), width), np.uint8)
    for cells, row in zip(codes, runs, strict=True):
        start = 0
        for length, letter in row:
            cells[start : start + length] = _LETTERS.index(letter)
            start += length
    return codes


@dataclass(frozen=True)
class Clarity:
    """Square cells of `cell` pixels, the first with its top left corner at `left`, `top`. All else is background."""

    left: float
    top: float
    cell: float
    rows: tuple[str, ...] = ()

    @classmethod
    def of(cls, left: float, top: float, cell: float, codes: np.ndarray) -> "Clarity | None":
        """Without its empty margins, and None if it is all background."""
        if not codes.any():
            return None
        used = Box(*cv2.boundingRect(codes))
        rows = tuple(map(encode_runs, codes[used.slices].tolist()))
        return cls(left + used.x * cell, top + used.y * cell, cell, rows)

    @cached_property
    def codes(self) -> np.ndarray:
        return decode_runs(self.rows)

    def codes_at(self, x: np.ndarray, y: np.ndarray) -> np.ndarray:
        bordered = np.pad(self.codes, 1)
        row = np.clip(np.floor((y - self.top) / self.cell) + 1, 0, bordered.shape[0] - 1).astype(int)
        column = np.clip(np.floor((x - self.left) / self.cell) + 1, 0, bordered.shape[1] - 1).astype(int)
        return bordered[row, column]

    def within(self, box: Box) -> "Clarity | None":
        """The cells whose centres lie in `box`."""
        rows, columns = self.codes.shape
        x = self.left + (np.arange(columns) + 0.5) * self.cell - (box.x - 0.5)
        y = self.top + (np.arange(rows) + 0.5) * self.cell - (box.y - 0.5)
        is_inside = ((y >= 0) & (y < box.height))[:, None] & (x >= 0) & (x < box.width)
        return Clarity.of(self.left, self.top, self.cell, self.codes * is_inside)

    def painted(self, box: Box, stroke: Sequence[Point], radius: float, code: int) -> "Clarity | None":
        """With a round brush drawn along `stroke`, inside `box`."""
        path = np.clip([stroke[0], *stroke], box.corners[0] - radius, box.corners[2] + radius)
        in_cells, reach = (path - (self.left, self.top)) / self.cell - 0.5, radius / self.cell
        before = np.ceil(np.maximum(reach + 1 - in_cells.min(0), 0)).astype(int)
        after = np.ceil(np.maximum(in_cells.max(0) + reach + 2 - self.codes.shape[::-1], 0)).astype(int)
        codes = np.pad(self.codes, np.column_stack([before, after])[::-1])
        fixed_point = np.rint((in_cells + before) * 2**_FRACTION_BITS).astype(np.int32)
        cv2.polylines(codes, [fixed_point], False, code, max(round(2 * reach), 1), cv2.LINE_8, _FRACTION_BITS)
        left, top = ((self.left, self.top) - before * self.cell).tolist()
        whole = Clarity.of(left, top, self.cell, codes)
        return whole and whole.within(box)

    def share_like(self, other: "Clarity") -> float:
        """How much of what is painted here has the same code there."""
        rows, columns = np.nonzero(self.codes)
        there = other.codes_at(self.left + (columns + 0.5) * self.cell, self.top + (rows + 0.5) * self.cell)
        return float(np.mean(there == self.codes[rows, columns]))

    def borders(self, code: int | None = None) -> list[np.ndarray]:
        """Closed lines through the outermost cells of each patch with this code, or of all that is painted."""
        patches = self.codes > 0 if code is None else self.codes == code
        found = cv2.findContours(patches.view(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]
        return [(np.vstack([line[:, 0], line[0]]) + 0.5) * self.cell + (self.left, self.top) for line in found]

    def areas_in_words(self, pixels_per_mm: float | None) -> str:
        """In square millimetres, or without a scale as shares of all that is painted."""
        cells = np.bincount(self.codes.ravel(), minlength=len(COLOURS))[1:]
        if pixels_per_mm:
            areas = [f"{count * (self.cell / pixels_per_mm) ** 2:.1f} mm²" for count in cells]
        else:
            areas = [f"{count / cells.sum():.0%}" for count in cells]
        named = zip(COLOUR_NAMES[1:], areas, cells, strict=True)
        return ", ".join(f"{name} {area}" for name, area, count in named if count)
