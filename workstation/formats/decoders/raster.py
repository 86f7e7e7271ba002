"""What the decoders return."""

from dataclasses import dataclass

import numpy as np

from workstation.core.errors import UnreadableFileError
from workstation.formats.resolution import UNKNOWN, Resolution

# Where an image lies in its file, in its decoder's own terms.
Place = tuple[int, ...]
MOST_PAGES = 10_000


def check_pages(count: int) -> None:
    if count > MOST_PAGES:
        raise UnreadableFileError(f"The file has more than {MOST_PAGES:,} pages, frames or views.")


@dataclass(frozen=True)
class Contents:
    """`remark` says what else the file holds, which is not read."""

    places: list[Place]
    remark: str = ""

    @classmethod
    def of_frames(cls, count: int) -> "Contents":
        check_pages(count)
        return cls([(frame,) for frame in range(count)])


@dataclass(frozen=True, eq=False)
class Raster:
    pixels: np.ndarray
    resolution: Resolution = UNKNOWN
    remark: str = ""

    def upright(self, orientation: int | None) -> "Raster":
        """By an orientation as TIFF and EXIF number them."""
        pixels, resolution = self.pixels, self.resolution
        if orientation in (5, 6, 7, 8):
            pixels, resolution = pixels.swapaxes(0, 1), resolution.transposed()
        if orientation in (3, 4, 7, 8):
            pixels = pixels[::-1]
        if orientation in (2, 3, 6, 7):
            pixels = pixels[:, ::-1]
        return Raster(np.ascontiguousarray(pixels), resolution, self.remark)
