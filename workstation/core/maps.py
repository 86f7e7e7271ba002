"""The quality map and the contribution map of one image."""

from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np

from workstation.core.levels import LEVELS

_CLEAR_LEVEL = 4


class Box(NamedTuple):
    x: int
    y: int
    width: int
    height: int

    @property
    def slices(self) -> tuple[slice, slice]:
        return slice(self.y, self.y + self.height), slice(self.x, self.x + self.width)

    @property
    def corners(self) -> np.ndarray:
        """Of its outer edge, clockwise from the top left. Pixel centres lie at whole numbers."""
        return np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * self[2:] + self[:2] - 0.5

    def moved(self, right: int, down: int) -> "Box":
        return self._replace(x=self.x + right, y=self.y + down)

    def widened(self, margin: int) -> "Box":
        """On every side, but not past the top or the left of the image."""
        left, top = max(self.x - margin, 0), max(self.y - margin, 0)
        return Box(left, top, self.x + self.width + margin - left, self.y + self.height + margin - top)

    def overlaps(self, other: "Box") -> bool:
        return all(a.start < b.stop and b.start < a.stop for a, b in zip(self.slices, other.slices, strict=True))

    def scaled(self, zoom_x: float, zoom_y: float) -> "Box":
        left, top = int(self.x * zoom_x), int(self.y * zoom_y)
        right = round((self.x + self.width) * zoom_x)
        bottom = round((self.y + self.height) * zoom_y)
        return Box(left, top, max(right - left, 1), max(bottom - top, 1))


@dataclass(frozen=True, eq=False)
class Maps:
    """Kept at the resolution at which they were computed; both span `extent` of the original image.

    `levels` is 1 to 5, and 0 outside the ridge area. `heat` is the contribution, 255 at its peak.
    """

    levels: np.ndarray
    heat: np.ndarray
    extent: Box

    def level_at(self, x: float, y: float) -> int:
        row = (y + 0.5 - self.extent.y) * self.levels.shape[0] / self.extent.height
        column = (x + 0.5 - self.extent.x) * self.levels.shape[1] / self.extent.width
        inside = 0 <= row < self.levels.shape[0] and 0 <= column < self.levels.shape[1]
        return int(self.levels[int(row), int(column)]) if inside else 0

    def pixels_per_level(self) -> list[float]:
        """Counted in pixels of the original."""
        return [np.count_nonzero(self.levels == level) * self._pixels_per_cell for level in LEVELS]

    def largest_clear_area(self) -> float:
        """The largest unbroken patch at the top two levels, in pixels of the original."""
        clear = (self.levels >= _CLEAR_LEVEL).view(np.uint8)
        areas = cv2.connectedComponentsWithStats(clear, connectivity=4)[2][1:, cv2.CC_STAT_AREA]
        return float(areas.max(initial=0)) * self._pixels_per_cell

    @property
    def _pixels_per_cell(self) -> float:
        return self.extent.width * self.extent.height / self.levels.size

    def draw_levels(self, view: Box, size: tuple[int, int] | None = None) -> np.ndarray:
        """The map over `view`, a part of the original that holds `extent`, at its own size or at `size`."""
        return laid_over(self.levels, self.extent, view, size, is_smooth=False)

    def draw_heat(self, view: Box, size: tuple[int, int] | None = None) -> np.ndarray:
        return laid_over(self.heat, self.extent, view, size, is_smooth=True)


def laid_over(field: np.ndarray, extent: Box, view: Box, size: tuple[int, int] | None, is_smooth: bool) -> np.ndarray:
    """Bytes that span `extent`, on zeros that span `view`."""
    width, height = size or view[2:]
    canvas = np.zeros((height, width), np.uint8)
    window = canvas[extent.moved(-view.x, -view.y).scaled(width / view.width, height / view.height).slices]
    method = cv2.INTER_LINEAR if is_smooth else cv2.INTER_NEAREST_EXACT
    window[:] = cv2.resize(field, window.shape[::-1], interpolation=method)
    return canvas
