"""Where a PDF page's images lie, and which of them make up one scan."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

POINTS_PER_INCH = 72
_SLACK = 0.5  # in points: writers round their coordinates
_BILEVEL_CODINGS = {"CCITTFaxDecode", "JBIG2Decode"}
# By whether the image's rows run down the page, and whether it is then mirrored across and down.
_ORIENTATIONS = {
    (False, False, False): 1,
    (False, True, False): 2,
    (False, True, True): 3,
    (False, False, True): 4,
    (True, False, False): 5,
    (True, True, False): 6,
    (True, True, True): 7,
    (True, False, True): 8,
}


@dataclass(frozen=True, eq=False)
class Piece:
    """An image as it is placed. `box` is left, bottom, right and top in points; `size` and `ppi` are of it upright."""

    image: Any
    box: tuple[float, float, float, float]
    orientation: int
    size: tuple[int, int]
    ppi: tuple[float, float]
    is_slanted: bool

    @classmethod
    def of(cls, image: Any) -> "Piece":
        matrix, form = image.get_matrix(), image.container
        while form:
            matrix, form = matrix.multiply(form.get_matrix()), form.container
        a, b, c, d, _, _ = matrix.get()
        width, height = image.get_px_size()
        across, down = math.hypot(a, b), math.hypot(c, d)
        is_turned = abs(b) > abs(a)
        if is_turned:
            width, height, across, down = height, width, down, across
        mirroring = (c > 0, b > 0) if is_turned else (a < 0, d < 0)
        ppi = width * POINTS_PER_INCH / (across or math.inf), height * POINTS_PER_INCH / (down or math.inf)
        is_slanted = min(abs(a), abs(b)) > _SLACK
        return cls(
            image, matrix.on_rect(0, 0, 1, 1), _ORIENTATIONS[is_turned, *mirroring], (width, height), ppi, is_slanted
        )


class Layout:
    """Scanners cut a scan into strips or tiles, or lay a sharp black-and-white layer over a coarse one."""

    def __init__(self, pieces: list[Piece]) -> None:
        boxes = np.array([piece.box for piece in pieces]).reshape(-1, 4)
        self._starts, self._ends = boxes[:, :2], boxes[:, 2:]
        self._sizes = np.array([piece.size for piece in pieces]).reshape(-1, 2)
        self._is_bilevel = np.array([not _BILEVEL_CODINGS.isdisjoint(piece.image.get_filters()) for piece in pieces])

    def _against(self, number: int) -> tuple[np.ndarray, np.ndarray]:
        """For each piece, along each axis: how far it overlaps this one, and whether both span the same stretch."""
        start, end = self._starts[number], self._ends[number]
        overlap = np.minimum(self._ends, end) - np.maximum(self._starts, start)
        return overlap, (abs(self._starts - start) <= _SLACK) & (abs(self._ends - end) <= _SLACK)

    def _neighbours(self, number: int) -> np.ndarray:
        overlap, is_aligned = self._against(number)
        shares_edge = is_aligned & (self._sizes == self._sizes[number]) & (abs(overlap[:, ::-1]) <= _SLACK)
        return shares_edge.any(1)

    def _layers(self, number: int) -> np.ndarray:
        overlap, is_aligned = self._against(number)
        is_paired = is_aligned.all(1) | (self._is_bilevel != self._is_bilevel[number])
        return (overlap > _SLACK).all(1) & is_paired & (np.arange(len(overlap)) != number)

    def is_layered(self) -> bool:
        return any(self._layers(number).any() for number in range(len(self._sizes)))

    def scans(self) -> list[list[int]]:
        """Each as its pieces' numbers. The one with most pixels comes first, ahead of any logo or stamp."""
        is_free, scans = np.ones(len(self._sizes), bool), []
        while is_free.any():
            scan = [int(is_free.argmax())]
            is_free[scan] = False
            for number in scan:  # which grows meanwhile
                joined = np.flatnonzero(is_free & (self._neighbours(number) | self._layers(number)))
                is_free[joined] = False
                scan += joined.tolist()
            scans.append(sorted(scan))
        return sorted(scans, key=lambda scan: -self._sizes[scan].prod(1).sum())
