"""Which of an image's values are shown as black, white and the greys between."""

from dataclasses import dataclass

import cv2
import numpy as np

_STRAY_REACH = 1.5  # extremes that widen the range by more than this are stray pixels
_SURVEY_SIDE, _NEIGHBOURHOOD = 1500, np.ones((17, 17), np.uint8)
_CRUSHED = 1 / 16  # of the range
_LEAST_CRUSHED_AREA, _CRUSHED_SHADES = 0.2, 0.7


def look_up(table: np.ndarray, pixels: np.ndarray) -> np.ndarray:
    return cv2.LUT(np.ascontiguousarray(pixels), table) if pixels.dtype == np.uint8 else table[pixels]


@dataclass(frozen=True)
class ToneRange:
    """Each of `values` is shown in its shade, from 0 to 1, and those between them in proportion."""

    values: tuple[float, ...] = (0, 255)
    shades: tuple[float, ...] = (0, 1)

    def table(self, dtype: np.dtype) -> np.ndarray:
        """The shade of each value that the type can hold."""
        return np.interp(np.arange(np.iinfo(dtype).max + 1), self.values, self.shades)

    def to_eight_bits(self, pixels: np.ndarray) -> np.ndarray:
        if pixels.dtype == np.uint8:
            return pixels
        return look_up((self.table(pixels.dtype) * 255).round().astype(np.uint8), pixels)


def tone_range(pixels: np.ndarray) -> ToneRange:
    """A deep image spans its own range, less stray pixels. A white label does not crush a dark scene beside it."""
    if pixels.dtype == np.uint8:
        return ToneRange()
    smooth = cv2.medianBlur(pixels, 3)
    darkest, lightest = int(pixels.min()), int(pixels.max())
    if lightest - darkest > _STRAY_REACH * np.ptp(smooth) > 0:
        darkest, lightest = int(smooth.min()), int(smooth.max())
    if knee := _top_of_dark_scene(smooth, darkest, lightest):
        return ToneRange((darkest, knee, lightest), (0, _CRUSHED_SHADES, 1))
    return ToneRange((darkest, max(lightest, darkest + 1)))


def _top_of_dark_scene(pixels: np.ndarray, darkest: int, lightest: int) -> float | None:
    """Only where much of the image is very dark, and the rest is mostly bright throughout, as ridges are not."""
    step = -(-max(pixels.shape) // _SURVEY_SIDE)
    survey = np.ascontiguousarray(pixels[::step, ::step])
    highest = np.atleast_3d(cv2.dilate(survey, _NEIGHBOURHOOD)[::4, ::4]).max(2) - float(darkest)
    lowest = np.atleast_3d(cv2.erode(survey, _NEIGHBOURHOOD)[::4, ::4]).min(2) - float(darkest)
    is_dark = highest < _CRUSHED * (lightest - darkest)
    is_blank = ~is_dark & (lowest > 0.7 * highest)
    if is_dark.mean() < _LEAST_CRUSHED_AREA or is_blank.sum() <= 0.2 * (~is_dark).sum():
        return None
    top = float(np.percentile(highest[is_dark], 95))
    return darkest + top if top > 0 else None
