"""A weighted sum of log red, green and blue: the grey that shows one mark of a colour photograph best.

Dyes and inks multiply light, so they add in its logarithm, where some sum of the channels cancels an ink.
"""

from dataclasses import dataclass
from typing import final

import cv2
import numpy as np

from workstation.core.tone_range import look_up

_FLARE = 0.02  # of white: keeps the logarithm from magnifying the noise in black
_SPARE_TONES = 0.3  # of a mark's range, on either side of it
_STRIP = 256


def white_of(rgb: np.ndarray) -> float:
    """The value that stands for full light. A deep image may use little of its range."""
    return 255 if rgb.dtype == np.uint8 else max(float(np.percentile(rgb[::8, ::8].max(2), 75)), 1)


def logarithms(rgb: np.ndarray, white: float) -> np.ndarray:
    shares = np.arange(np.iinfo(rgb.dtype).max + 1, dtype=np.float32) / np.float32(white)
    return look_up(np.log(shares + _FLARE), rgb)


@final
@dataclass(frozen=True)
class ChannelMix:
    """`white` is the pixel value that stands for full light. Sums from `darkest` to `lightest` span the greys."""

    weights: tuple[float, float, float]
    white: float
    darkest: float
    lightest: float

    @classmethod
    def spanning(cls, weights: np.ndarray, white: float, sums: np.ndarray) -> "ChannelMix":
        """With greys that span `sums`, which are a sample from the mark."""
        darkest, lightest = np.percentile(sums, (0.5, 99.5)).tolist()
        spare = _SPARE_TONES * (lightest - darkest) + 0.001
        red, green, blue = weights.tolist()
        return cls((red, green, blue), white, darkest - spare, lightest + spare)

    def apply(self, rgb: np.ndarray) -> np.ndarray:
        """Grey of 16 bits. Each pixel depends on itself alone, so any part of an image gives the same greys."""
        row = np.array([[*self.weights, -self.darkest]]) * (65535 / (self.lightest - self.darkest))
        grey = np.empty(rgb.shape[:2], np.uint16)
        for top in range(0, len(rgb), _STRIP):
            sums = cv2.transform(logarithms(rgb[top : top + _STRIP], self.white), row)
            grey[top : top + _STRIP] = np.clip(sums, 0, 65535, out=sums)
        return grey

    def describe(self) -> str:
        red, green, blue = (f"{weight:+.2f}".replace("-", "−") for weight in self.weights)
        return f"Colour channels mixed, in logarithms: red {red}, green {green}, blue {blue}"
