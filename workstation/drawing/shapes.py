"""The two things that a layer is made of, in the original's pixels. Every canvas knows how to draw both."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from workstation.core.levels import Colour
from workstation.core.maps import Box, laid_over

_LIGHT = 110


@dataclass(frozen=True, eq=False)
class Tint:
    """Bytes that span `extent`, each standing for an RGBA colour of `table`. Zero is clear.

    Values that must not be averaged are not `smooth`. In print, more than `printed_side` pixels would add nothing.
    """

    values: np.ndarray
    extent: Box
    table: np.ndarray
    is_smooth: bool
    printed_side: int

    def over(self, view: Box, size: tuple[int, int] | None = None) -> np.ndarray:
        return laid_over(self.values, self.extent, view, size, self.is_smooth)


@dataclass(frozen=True, eq=False)
class Strokes:
    """Lines through points. A `weight` of 1 is the canvas's usual width. The viewer shows their `names`."""

    lines: Sequence[np.ndarray]
    colour: Colour
    weight: float = 1
    names: Sequence[str] = ()

    @property
    def edge(self) -> Colour:
        """Drawn beneath the lines, so that on any ground either they or their edge stand out."""
        red, green, blue = self.colour
        return (0, 0, 0) if 0.3 * red + 0.59 * green + 0.11 * blue > _LIGHT else (255, 255, 255)


Shape = Tint | Strokes
