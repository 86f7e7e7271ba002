"""Tries processing on a mark, and offers the list that the network reads best. It chooses steps, and draws nothing."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

import numpy as np
import torch

from workstation.core.errors import UsageError
from workstation.core.image import resized
from workstation.core.maps import Box
from workstation.core.scale import MM_PER_INCH, STANDARD_PPI, Scale
from workstation.core.tone_range import ToneRange
from workstation.processing.colour_steps import Mix
from workstation.processing.local_steps import FLATTEN_MM, LOCAL_CONTRAST_MM, Flatten, LocalContrast
from workstation.processing.patterns import PATTERN_MM, RemovePatterns
from workstation.processing.running import Runner
from workstation.processing.spectrum import Spectrum
from workstation.processing.step import Shades, Step
from workstation.processing.tone_steps import Levels
from workstation.quality.scaling import read_at
from workstation.quality.tile_reader import TileReader

LARGEST_MM2 = 3600
_FINEST_PPI = 2 * STANDARD_PPI  # enough for the harmonics of a halftone, which would fold over into the ridges
_UNKNOWN_PPI = (500, 1000, 2000)
_SAME_PPI = 1.25
_PROMINENCES, _PATTERN_SIZES_MM = (40, 12, 5), (PATTERN_MM, PATTERN_MM / 2)
# Every further reading is another chance to see ridges in a bare surface, so steps must win by a margin.
_MARGIN, _LEAST_CLEAR_CELLS = 1.06, 80.0
_HARMLESS = 0.98


@dataclass(frozen=True)
class _Reading:
    steps: tuple[Step, ...]
    clear_cells: float

    def beats(self, other: "_Reading") -> bool:
        return self.clear_cells > max(other.clear_cells * _MARGIN, _LEAST_CLEAR_CELLS)

    def equals(self, other: "_Reading") -> bool:
        """It loses no ridges, and finds none where the other found none."""
        return self.clear_cells >= other.clear_cells * _HARMLESS and bool(self.clear_cells) == bool(other.clear_cells)


@torch.inference_mode()
def suggest_steps(reader: TileReader, pixels: np.ndarray, tones: ToneRange, scale: Scale | None) -> tuple[Step, ...]:
    """`pixels` are the mark's box, and `tones` its whole image's."""
    area = pixels.shape[0] * pixels.shape[1]
    resolutions = [ppi for ppi in _resolutions(scale) if area * (MM_PER_INCH / ppi) ** 2 <= LARGEST_MM2]
    if not resolutions:
        raise UsageError(f"Suggest works on one mark of up to {LARGEST_MM2 // 100} cm². Outline the mark first.")
    searches = [_Search(reader, pixels, tones, ppi) for ppi in resolutions]
    return max(searches, key=lambda search: search.best.clear_cells).finished()


def _resolutions(scale: Scale | None) -> list[float]:
    """A pattern can hide the ridges from which a scale is estimated."""
    if not scale:
        return list(_UNKNOWN_PPI)
    if scale.is_measured:
        return [scale.ppi]
    return [scale.ppi, *(ppi for ppi in _UNKNOWN_PPI if not 1 / _SAME_PPI < ppi / scale.ppi < _SAME_PPI)]


class _Search:
    def __init__(self, reader: TileReader, pixels: np.ndarray, tones: ToneRange, ppi: float) -> None:
        zoom = min(_FINEST_PPI / ppi, 1)
        self._reader, self._ppi, self._per_mm = reader, ppi * zoom, ppi / MM_PER_INCH
        self._runner = Runner(resized(pixels, zoom), tones, zoom)
        plain = read_at(reader, self._runner.pixels, self._ppi)
        mix = plain.mixes.get(int(plain.clear_cells.argmax()))
        self.best = start = _Reading((Mix(mix),) if mix else (), float(plain.clear_cells.max()))
        bases = [start.steps, ()] if mix else [()]
        tried = [self._read(steps) for base in bases for steps in self._without_patterns(base)]
        if better := [reading for reading in tried if reading.beats(start)]:
            self.best = max(better, key=lambda reading: reading.clear_cells)

    def _run(self, steps: tuple[Step, ...]) -> Shades:
        return self._runner.run(steps, Box(0, 0, *self._runner.pixels.shape[1::-1]))

    def _read(self, steps: tuple[Step, ...]) -> _Reading:
        trial = read_at(self._reader, self._run(steps).rounded(np.uint16), self._ppi)
        return _Reading(steps, float(trial.clear_cells.max()))

    def _without_patterns(self, base: tuple[Step, ...]) -> Iterator[tuple[Step, ...]]:
        spectrum = Spectrum.of(self._run(base).grey(), self._per_mm, self._runner.zoom)
        choices = dict.fromkeys(filter(None, map(spectrum.peaks, _PROMINENCES)))
        for peaks, size in product(choices, _PATTERN_SIZES_MM):
            yield *base, RemovePatterns(self._pixels(size), peaks)

    def _pixels(self, millimetres: float) -> float:
        return round(millimetres * self._per_mm, 1)

    def finished(self) -> tuple[Step, ...]:
        """With tones for the eye. The network evens out contrast itself, so these need only do no harm."""
        best = self.best
        evened = self._read((*best.steps, LocalContrast(self._pixels(LOCAL_CONTRAST_MM))))
        if evened.beats(best):
            return evened.steps
        for steps in ((*best.steps, Flatten(self._pixels(FLATTEN_MM))), best.steps):
            levelled = self._read((*steps, Levels.spanning(self._run(steps).grey())))
            if levelled.equals(best):
                return levelled.steps
        return best.steps
