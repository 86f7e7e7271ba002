"""What every step of a mark's processing is: fixed arithmetic on the pixels that are there."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import ClassVar

import numpy as np

from workstation.core.image import to_grey
from workstation.core.scale import Scale
from workstation.core.tone_range import look_up

_FULL = 65535
_EVEN_TABLE = np.arange(_FULL + 1) / _FULL


@dataclass(frozen=True, eq=False)
class Shades:
    """An image between two steps. `table` has the shade, from 0 to 1, of each value that `pixels` can hold.

    Tonal steps change the table alone, so any number of them cost one pass and one rounding.
    """

    pixels: np.ndarray
    table: np.ndarray

    @classmethod
    def of_sixteen_bits(cls, pixels: np.ndarray) -> "Shades":
        return cls(pixels, _EVEN_TABLE)

    @classmethod
    def of_grey(cls, grey: np.ndarray) -> "Shades":
        return cls.of_sixteen_bits((np.clip(grey, 0, 1) * _FULL + 0.5).astype(np.uint16))

    def grey(self) -> np.ndarray:
        return to_grey(look_up(self.table.astype(np.float32), self.pixels))

    def rounded(self, dtype: type[np.unsignedinteger]) -> np.ndarray:
        return look_up((self.table * np.iinfo(dtype).max).round().astype(dtype), self.pixels)


@dataclass(frozen=True)
class Step(ABC):
    """Sizes are in the original's pixels, so that a later calibration changes their words and not their result."""

    title: ClassVar[str]
    is_on: bool = field(default=True, kw_only=True)

    @property
    def reach(self) -> float:
        """How far away a pixel can be and still change another."""
        return 0

    @abstractmethod
    def apply(self, shades: Shades, zoom: float) -> Shades:
        """`zoom` is below 1 for a reduced copy of the original."""

    @abstractmethod
    def describe(self, scale: Scale | None) -> str:
        """Its parameters, for the report."""


def length_in_words(pixels: float, scale: Scale | None) -> str:
    return f"{pixels / scale.pixels_per_mm:.1f} mm" if scale else f"{pixels:.0f} pixels"
