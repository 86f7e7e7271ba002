"""One decoded image, with what its file says about it."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from workstation.core.errors import UnreadableFileError
from workstation.core.features import NO_FEATURES, Features
from workstation.core.minutia import Minutia
from workstation.core.tone_range import ToneRange, tone_range

MAX_PIXELS = 400_000_000  # an A3 page at 1200 ppi has 278 million
MAX_SIDE = 65_535


@dataclass(frozen=True, eq=False)
class MarkImage:
    """`pixels` is upright, grey (H x W) or RGB (H x W x 3), of 8 or 16 bits."""

    pixels: np.ndarray
    tagged_ppi: float | None = None
    imported: Features = NO_FEATURES
    import_note: str = ""

    @property
    def imported_minutiae(self) -> tuple[Minutia, ...]:
        return self.imported.minutiae

    @property
    def size(self) -> tuple[int, int]:
        return self.pixels.shape[1], self.pixels.shape[0]

    @cached_property
    def tones(self) -> ToneRange:
        """Of the whole image, so that the viewer and the network mean the same by an adjustment."""
        return tone_range(self.pixels)


def check_size(width: int, height: int) -> None:
    if width <= 0 or height <= 0:
        raise UnreadableFileError("The image has no pixels.")
    if width * height > MAX_PIXELS or max(width, height) > MAX_SIDE:
        raise UnreadableFileError(
            f"At {width:,} × {height:,} pixels the image is past the limit of {MAX_PIXELS // 10**6} million pixels"
            f" and {MAX_SIDE:,} a side."
        )


def to_grey(pixels: np.ndarray) -> np.ndarray:
    return cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY) if pixels.ndim == 3 else pixels


def to_eight_bits(pixels: np.ndarray) -> np.ndarray:
    """For showing. A deep image's own range is spread over the 256 tones."""
    return tone_range(pixels).to_eight_bits(pixels)


def pyramid(pixels: np.ndarray, smallest: int = 512) -> list[np.ndarray]:
    """The image, then again and again at half the size."""
    steps = [pixels]
    while max(steps[-1].shape[:2]) > smallest:
        steps.append(resized(steps[-1], 0.5))
    return steps


def resized(pixels: np.ndarray, zoom: float) -> np.ndarray:
    size = max(round(pixels.shape[1] * zoom), 1), max(round(pixels.shape[0] * zoom), 1)
    if size == pixels.shape[1::-1]:
        return pixels
    return cv2.resize(pixels, size, interpolation=cv2.INTER_AREA if zoom < 1 else cv2.INTER_CUBIC)


def shrunk_to(pixels: np.ndarray, longest_side: int) -> np.ndarray:
    return resized(pixels, min(longest_side / max(pixels.shape[:2]), 1))
