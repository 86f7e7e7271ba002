"""Steps that set each pixel against its surroundings. Their result is grey."""

from dataclasses import dataclass

import cv2
import numpy as np

from workstation.core.scale import Scale
from workstation.processing.step import Shades, Step, length_in_words

FLATTEN_MM, LOCAL_CONTRAST_MM = 3.0, 2.0
_FLARE = 0.02  # keeps the noise in black from being magnified
_EVEN_SPREAD = 0.2  # the standard deviation that local contrast aims at


def surroundings(grey: np.ndarray, width: float) -> np.ndarray:
    """The mean under a triangular window, which costs the same at any width."""
    side = max(int(width / 2) | 1, 3)
    return cv2.blur(cv2.blur(grey, (side, side)), (side, side))


@dataclass(frozen=True)
class Flatten(Step):
    """Divides by the mean over `size`, which takes out uneven light, stains and broad printing."""

    title = "Flatten background"
    size: float

    @property
    def reach(self) -> float:
        return self.size / 2

    def apply(self, shades: Shades, zoom: float) -> Shades:
        grey = shades.grey() + _FLARE
        ratio = grey / surroundings(grey, self.size * zoom)
        cube = ratio * ratio * ratio  # an S-curve about mid-grey, so that no ratio is clipped
        return Shades.of_grey(cube / (cube + 1))

    def describe(self, scale: Scale | None) -> str:
        return f"Background flattened over {length_in_words(self.size, scale)}"


@dataclass(frozen=True)
class LocalContrast(Step):
    """Gives every area of `size` the same contrast, but multiplies none by more than `most_gain`."""

    title = "Local contrast"
    size: float
    most_gain: float = 5

    @property
    def reach(self) -> float:
        return self.size

    def apply(self, shades: Shades, zoom: float) -> Shades:
        detail = shades.grey()
        detail -= surroundings(detail, self.size * zoom)
        variance = surroundings(detail * detail, self.size * zoom)
        return Shades.of_grey(0.5 + detail / cv2.sqrt(variance / _EVEN_SPREAD**2 + self.most_gain**-2))

    def describe(self, scale: Scale | None) -> str:
        return f"Local contrast evened over {length_in_words(self.size, scale)}, by at most {self.most_gain:g} times"
