"""Takes repeating patterns, such as halftone, weave and ruled lines, out of an image."""

from dataclasses import dataclass

import cv2
import numpy as np

from workstation.core.scale import Scale
from workstation.processing.local_steps import surroundings
from workstation.processing.step import Shades, Step, length_in_words

Peak = tuple[float, float]  # a wave, in cycles for each pixel of the original, across and down
PATTERN_MM = 5.0
_NAMED_PEAKS = 6
_SPREADS = 4  # the Gaussian window's standard deviations in a step's size
_REACH = 0.75  # of the size: three standard deviations
_FIT = 0.4  # of the size: the area over which the pattern must be there to be taken away
_STRONGEST_FIT = 2.5  # near an edge, the window sees less than half of the pattern


@dataclass(frozen=True)
class RemovePatterns(Step):
    """Subtracts the waves at `peaks`, as they are measured over `size`. A smaller size follows a less even pattern."""

    title = "Remove pattern"
    size: float
    peaks: tuple[Peak, ...] = ()

    @property
    def reach(self) -> float:
        return self.size * _REACH if self.peaks else 0

    @property
    def notch_radius(self) -> float:
        """The standard deviation of what is taken out around each peak, in cycles for each pixel."""
        return _SPREADS / (2 * np.pi * self.size)

    def apply(self, shades: Shades, zoom: float) -> Shades:
        if not self.peaks:
            return shades
        grey, size = shades.grey(), self.size * zoom
        height, width = grey.shape
        padded = np.zeros(
            [2 * cv2.getOptimalDFTSize(round((side + size * _REACH) / 2) + 1) for side in grey.shape], np.float32
        )
        np.subtract(grey, grey.mean(), out=padded[:height, :width])
        spectrum = cv2.dft(padded, nonzeroRows=height)
        spectrum *= _notches(padded.shape, np.array(self.peaks) / zoom, self.notch_radius / zoom)
        waves = cv2.idft(spectrum, flags=cv2.DFT_SCALE, nonzeroRows=height)[:height, :width]
        # A plain notch filter would draw the pattern's negative wherever the pattern stops.
        detail, area = grey - surroundings(grey, size * _FIT), size * _FIT
        share = surroundings(detail * waves, area) / (surroundings(waves * waves, area) + 1e-8)
        return Shades.of_grey(grey - waves * np.clip(share, 0, _STRONGEST_FIT))

    def describe(self, scale: Scale | None) -> str:
        if not self.peaks:
            return "Repeating pattern: none chosen"
        waves = ", ".join(_in_words(peak, scale) for peak in self.peaks[:_NAMED_PEAKS])
        if len(self.peaks) > _NAMED_PEAKS:
            waves += f", and {len(self.peaks) - _NAMED_PEAKS} more that the case records"
        return f"Repeating pattern removed, measured over {length_in_words(self.size, scale)}: lines {waves}"


def _in_words(peak: Peak, scale: Scale | None) -> str:
    """The spacing of its lines, and their slope anticlockwise from the horizontal."""
    spacing, slope = 1 / np.hypot(*peak), round(np.degrees(np.arctan2(*peak))) % 180
    apart = f"{spacing / scale.pixels_per_mm:.2f} mm" if scale else f"{spacing:.1f} pixels"
    return f"{apart} apart at {slope}°"


def _notches(shape: tuple[int, ...], peaks: np.ndarray, radius: float) -> np.ndarray:
    """How much of each frequency is pattern. In a reduced copy, a peak that is too fine folds over as its wave does."""

    def bell(frequencies: np.ndarray, centres: np.ndarray) -> np.ndarray:
        distances = (frequencies[:, None] - centres + 0.5) % 1 - 0.5
        heights = np.exp(-0.5 * (distances / radius) ** 2)
        return np.where(heights > 1e-4, heights, 0).astype(np.float32)

    peaks = peaks[np.hypot(*(peaks - peaks.round()).T) > radius]  # one that folds onto the centre was averaged away
    across, down = np.vstack([peaks, -peaks]).T
    # OpenCV packs real and imaginary parts side by side: along the rows, and down the first and last columns.
    packed_down, packed_across = ((np.arange(side) + 1) // 2 / side for side in shape)
    columns = bell(packed_across, across).T
    total = bell(np.fft.fftfreq(shape[0]), down) @ columns
    total[:, [0, -1]] = bell(packed_down, down) @ columns[:, [0, -1]]
    return cv2.threshold(total, 1, 1, cv2.THRESH_TRUNC)[1]
