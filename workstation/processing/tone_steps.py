"""Steps in which each shade becomes another, wherever it lies."""

from dataclasses import dataclass

import numpy as np

from workstation.core.scale import Scale
from workstation.processing.step import Shades, Step

NARROWEST_LEVELS = 0.01
_CLIPPED = 0.002  # of the pixels, at either end


@dataclass(frozen=True)
class Levels(Step):
    """`black` and `white` are shares of the tonal range."""

    title = "Levels"
    black: float = 0
    white: float = 1
    gamma: float = 1

    @classmethod
    def spanning(cls, grey: np.ndarray) -> "Levels":
        black, white = np.quantile(grey, (_CLIPPED, 1 - _CLIPPED)).tolist()
        black = min(round(black, 3), 1 - NARROWEST_LEVELS)
        return cls(black, round(max(white, black + NARROWEST_LEVELS), 3))

    def apply(self, shades: Shades, zoom: float) -> Shades:
        levelled = (shades.table - self.black) / max(self.white - self.black, NARROWEST_LEVELS)
        return Shades(shades.pixels, np.clip(levelled, 0, 1) ** (1 / self.gamma))

    def describe(self, scale: Scale | None) -> str:
        span = f"Levels {round(self.black * 100, 1):g}% to {round(self.white * 100, 1):g}%"
        if self.gamma == 1:
            return span
        if (self.black, self.white) == (0, 1):
            return f"Gamma {self.gamma:.2f}"
        return f"{span}, gamma {self.gamma:.2f}"


@dataclass(frozen=True)
class Invert(Step):
    title = "Invert"

    def apply(self, shades: Shades, zoom: float) -> Shades:
        return Shades(shades.pixels, 1 - shades.table)

    def describe(self, scale: Scale | None) -> str:
        return "Inverted"
