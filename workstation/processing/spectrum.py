"""The spectrum of a mark, and the peaks in it that are more likely a pattern's than the ridges'."""

from dataclasses import dataclass
from functools import cached_property
from itertools import product

import cv2
import numpy as np

from workstation.processing.local_steps import surroundings
from workstation.processing.patterns import Peak

OFFERED_PROMINENCE, SURE_PROMINENCE = 12.0, 40.0  # times the usual power at that spacing
RIDGE_CYCLES_PER_MM = (1.4, 2.8)
_WINDOW_MM, _PADDING, _WINDOWS = 8.0, 1.6, 4  # the last along each side
_SMALLEST_WINDOW = 8
_COARSEST_CYCLES_PER_MM, _FINEST_CYCLES_PER_MM = 0.5, 15  # anything finer is the sensor's or JPEG's
_HARMLESS = 0.1  # of the power at the ridges' spacing: a faint peak elsewhere hides nothing
_PEAK_RADIUS, _MOST_PEAKS = 4, 48  # the first in bins


@dataclass(frozen=True, eq=False)
class Spectrum:
    """`power` is a logarithm, square, with no frequency at its centre. `bin` is in cycles per original pixel."""

    power: np.ndarray
    bin: float
    pixels_per_mm: float

    @classmethod
    def of(cls, grey: np.ndarray, pixels_per_mm: float, zoom: float = 1) -> "Spectrum":
        """`grey` is the original at `zoom`.

        A pattern is the same in every window and ridges are not, so the mean of the logarithms favours the pattern.
        """
        grey = np.pad(grey, [(0, max(_SMALLEST_WINDOW - side, 0)) for side in grey.shape], "edge")
        window = max(round(_WINDOW_MM * pixels_per_mm * zoom), _SMALLEST_WINDOW)
        side = 2 * cv2.getOptimalDFTSize(round(window * _PADDING / 2))
        height, width = (min(window, length) for length in grey.shape)
        detail = grey - surroundings(grey, window * 0.4)
        taper = np.outer(np.hanning(height), np.hanning(width)).astype(np.float32)
        tops, lefts = (
            np.unique(np.linspace(0, spare, _WINDOWS, dtype=int)) for spare in np.subtract(grey.shape, taper.shape)
        )
        padded, total = np.zeros((side, side), np.float32), np.zeros((side, side), np.float32)
        for top, left in product(tops, lefts):
            padded[:height, :width] = detail[top : top + height, left : left + width] * taper
            real, imaginary = cv2.split(cv2.dft(padded, flags=cv2.DFT_COMPLEX_OUTPUT, nonzeroRows=height))
            total += np.log(real * real + imaginary * imaginary + 1e-6)
        return cls(np.fft.fftshift(total / (len(tops) * len(lefts))), zoom / side, pixels_per_mm)

    @property
    def highest(self) -> float:
        """The frequency at the middle of an edge."""
        return len(self.power) / 2 * self.bin

    @cached_property
    def _radii(self) -> np.ndarray:
        steps = np.arange(len(self.power)) - len(self.power) // 2
        return np.hypot(steps, steps[:, None]).round().astype(int)

    def _bins(self, cycles_per_mm: float) -> int:
        return round(cycles_per_mm / self.pixels_per_mm / self.bin)

    @cached_property
    def prominence(self) -> np.ndarray:
        """The logarithm of how far each frequency stands above the others of its spacing."""
        half = len(self.power) // 2 + 1  # the other mirrors it
        radii, power = self._radii[:half].ravel(), self.power[:half].ravel()
        counts, in_rings = np.bincount(radii), power[np.argsort(radii * 100.0 + power)]
        medians = cv2.dilate(in_rings[np.cumsum(counts) - 1 - counts // 2], np.ones(5, np.uint8)).ravel()
        low, high = (min(self._bins(rate), len(medians) - 1) for rate in RIDGE_CYCLES_PER_MM)
        usual = np.maximum(medians, np.log(np.exp(medians[low : high + 1]).mean() * _HARMLESS))
        return np.where(self._radii < max(self._bins(_COARSEST_CYCLES_PER_MM), 1), 0, self.power - usual[self._radii])

    def peaks(self, least_prominence: float = OFFERED_PROMINENCE) -> tuple[Peak, ...]:
        """The strongest first, each standing for its mirror image too. A broad one comes as several."""
        is_peak = self.prominence > np.log(least_prominence)
        rows, columns = np.nonzero(is_peak & (self._radii <= self._bins(_FINEST_CYCLES_PER_MM)))
        order = np.argsort(-self.power[rows, columns], kind="stable")
        left = (columns + 1j * rows - len(self.power) // 2 * (1 + 1j))[order]
        found: list[Peak] = []
        while len(left) and len(found) < _MOST_PEAKS:
            found.append(self._summit(int(left[0].real), int(left[0].imag)))
            left = left[np.minimum(np.abs(left - left[0]), np.abs(left + left[0])) >= _PEAK_RADIUS]
        return tuple(found)

    def peak_near(self, place: Peak, radius: float) -> Peak | None:
        """The highest point within `radius` of a click. None at the centre, which is the image and no pattern."""
        steps = (np.arange(len(self.power)) - len(self.power) // 2) * self.bin
        is_near = np.hypot(steps - place[0], steps[:, None] - place[1]) <= max(radius, self.bin)
        is_near &= self._radii >= max(self._bins(_COARSEST_CYCLES_PER_MM), 1)
        if not is_near.any():
            return None
        row, column = divmod(int(np.where(is_near, self.power, -np.inf).argmax()), len(self.power))
        return self._summit(column - len(self.power) // 2, row - len(self.power) // 2)

    def _summit(self, across: int, down: int) -> Peak:
        """Between bins, at the top of the parabola through a bin and its neighbours."""
        side, steps = len(self.power), np.arange(-1, 2)
        around = self.power[np.ix_((down + side // 2 + steps) % side, (across + side // 2 + steps) % side)]
        x, y = across + _parabola_top(*around[1].tolist()), down + _parabola_top(*around[:, 1].tolist())
        return round(x * self.bin, 6), round(y * self.bin, 6)


def _parabola_top(before: float, middle: float, after: float) -> float:
    return (before - after) / (2 * (before - 2 * middle + after)) if middle > max(before, after) else 0
