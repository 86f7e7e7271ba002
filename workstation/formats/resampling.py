"""Makes oblong pixels square, by adding rows or columns so that no detail is lost."""

import math
from dataclasses import dataclass, replace

import cv2
import numpy as np

from workstation.core.image import check_size
from workstation.core.minutia import Minutia, Point
from workstation.core.scale import HIGHEST_PPI, LOWEST_PPI
from workstation.formats.resolution import Ppi

_COARSEST_PPI = 97  # a fax has 98 down the page; 72 and 96 are mere defaults
_MOST_UNEQUAL = 8.1  # beyond any scanner's modes


@dataclass(frozen=True)
class Stretch:
    """From the size at which an image is stored to the size at which it is used."""

    stored: tuple[int, int]
    size: tuple[int, int]

    @classmethod
    def to_square(cls, stored: tuple[int, int], ppi: Ppi) -> "Stretch | None":
        """None for figures that cannot be a true resolution."""
        coarser, finer = sorted(ppi)
        if not LOWEST_PPI <= finer <= HIGHEST_PPI or coarser < max(finer / _MOST_UNEQUAL, _COARSEST_PPI):
            return None
        size = round(stored[0] * finer / ppi[0]), round(stored[1] * finer / ppi[1])
        check_size(*size)
        return cls(stored, size)

    def pixels(self, stored: np.ndarray) -> np.ndarray:
        return cv2.resize(stored, self.size, interpolation=cv2.INTER_CUBIC)

    @property
    def _zooms(self) -> tuple[float, float]:
        return self.size[0] / self.stored[0], self.size[1] / self.stored[1]

    def point(self, x: float, y: float) -> Point:
        across, down = self._zooms
        return (x + 0.5) * across - 0.5, (y + 0.5) * down - 0.5

    def minutia(self, stored: Minutia) -> Minutia:
        if self.stored == self.size:
            return stored
        across, down = self._zooms
        radians = math.radians(stored.angle)
        angle = math.degrees(math.atan2(math.sin(radians) * down, math.cos(radians) * across)) % 360
        x, y = self.point(stored.x, stored.y)
        return replace(stored, x=x, y=y, angle=angle)
