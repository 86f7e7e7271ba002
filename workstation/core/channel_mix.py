"""A weighted sum of red, green and blue, which turns a colour photograph into the grey that shows a mark best."""

from dataclasses import dataclass
from typing import Literal, final

import cv2
import numpy as np

from workstation.core.tone_range import look_up

# Dyes and inks multiply light, so they add in its logarithm. Fluorescence and opaque powders add in the light itself.
Curve = Literal["logarithm", "light"]
_FLARE = 0.02  # of white: keeps the logarithm from magnifying the noise in black
_ENCODING_GAMMA = 2.2
_STRIP = 256


def curve_table(curve: Curve, white: float, dtype: np.dtype) -> np.ndarray:
    """For each value that the type can hold, the quantity that is mixed."""
    shares = np.arange(np.iinfo(dtype).max + 1, dtype=np.float32) / np.float32(white)
    return np.log(shares + _FLARE) if curve == "logarithm" else shares**_ENCODING_GAMMA


@final
@dataclass(frozen=True)
class ChannelMix:
    """`white` is the pixel value that stands for full light. Sums from `darkest` to `lightest` span the greys."""

    weights: tuple[float, float, float]
    curve: Curve
    white: float
    darkest: float
    lightest: float

    def apply(self, rgb: np.ndarray) -> np.ndarray:
        """Grey of 16 bits. Each pixel depends on itself alone, so any part of an image gives the same greys."""
        table = curve_table(self.curve, self.white, rgb.dtype)
        row = np.array([[*self.weights, -self.darkest]]) * (65535 / (self.lightest - self.darkest))
        grey = np.empty(rgb.shape[:2], np.uint16)
        for top in range(0, len(rgb), _STRIP):
            sums = cv2.transform(look_up(table, rgb[top : top + _STRIP]), row)
            grey[top : top + _STRIP] = np.clip(sums, 0, 65535, out=sums)
        return grey

    def describe(self) -> str:
        red, green, blue = (f"{weight:+.2f}".replace("-", "−") for weight in self.weights)
        return f"Colour channels mixed in {_CURVE_WORDS[self.curve]}: red {red}, green {green}, blue {blue}"


_CURVE_WORDS = {"logarithm": "logarithms", "light": "linear light"}
