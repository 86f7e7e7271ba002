"""Brings any decoded array to grey or RGB of 8 or 16 bits, without clipping."""

import cv2
import numpy as np

from workstation.core.errors import UnreadableFileError
from workstation.core.image import check_size
from workstation.formats.editions import EDITION, FIRST_EDITION

_SAMPLED = 100_000
_CRUSHED = 64  # the range over the part of it that is in use, past which fewer than 1,024 tones would be left


def plain(pixels: np.ndarray, edition: int = EDITION) -> np.ndarray:
    """From H x W, or H x W x 1 to 4 channels. What is transparent is laid on white."""
    if (
        pixels.dtype.kind not in "buif"
        or pixels.ndim not in (2, 3)
        or np.atleast_3d(pixels).shape[2] not in range(1, 5)
    ):
        raise UnreadableFileError("An image must be numbers, height × width, with up to four channels.")
    check_size(pixels.shape[1], pixels.shape[0])
    pixels = np.atleast_3d(pixels)
    has_alpha = pixels.shape[2] in (2, 4)
    colour = _whole_numbers(pixels[..., : pixels.shape[2] - has_alpha], edition)
    alpha = pixels[..., -1:]
    if has_alpha and alpha.min() < alpha.max():
        white = np.full((1, 1, 1), 255 if colour.dtype == np.uint8 else colour.max(), colour.dtype)
        colour = (white - (white - colour) * (alpha / np.float32(alpha.max())) + 0.5).astype(colour.dtype)
    if colour.shape[2] == 1 or all(np.array_equal(colour[..., 0], colour[..., channel]) for channel in (1, 2)):
        colour = colour[..., 0]
    return np.ascontiguousarray(colour)


def _whole_numbers(pixels: np.ndarray, edition: int) -> np.ndarray:
    if pixels.dtype in (np.uint8, np.uint16):
        return pixels
    if pixels.dtype == bool:
        return pixels * np.uint8(255)
    values = pixels.astype(np.float32)
    if not np.isfinite(values).all():
        raise UnreadableFileError("Some of the image's pixels are not numbers.")
    if edition > FIRST_EDITION:
        values = _with_outliers_drawn_in(values)
    return cv2.normalize(values, None, 0, 65535, cv2.NORM_MINMAX, cv2.CV_16U).reshape(pixels.shape)


def _with_outliers_drawn_in(values: np.ndarray) -> np.ndarray:
    """Narrows wide gaps between tones, where those would leave the rest too few of 16 bits. Tones keep their order."""
    sample = np.random.default_rng(0).choice(values.ravel(), _SAMPLED) if values.size > _SAMPLED else values
    levels = np.unique(np.append(sample, [values.min(), values.max()])).astype(np.float64)
    gaps = np.diff(levels)
    bulk = np.sort(gaps)[: len(gaps) * 3 // 4].sum()
    wide = np.flatnonzero(gaps > bulk)
    in_use = np.delete(gaps, wide).sum()
    if not 0 < in_use * _CRUSHED < gaps.sum():
        return values
    gaps[wide] = in_use / len(wide)
    corners = np.unique([0, *wide, *(wide + 1), len(gaps)])
    return np.interp(values, levels[corners], np.append(0, gaps.cumsum())[corners]).astype(np.float32)


def from_inks(cmyk: np.ndarray, full: int) -> np.ndarray:
    return ((full - cmyk[..., :3]) * (1 - cmyk[..., 3:4] / np.float32(full)) + 0.5).astype(cmyk.dtype)


def from_lab(lab: np.ndarray) -> np.ndarray:
    """From unsigned samples, in which a and b are neutral at half their range."""
    full = np.iinfo(lab.dtype).max
    step = 256 / (full + 1)
    values = lab * np.array([100 / full, step, step], np.float32) - np.array([0, 128, 128], np.float32)
    return (cv2.cvtColor(values, cv2.COLOR_Lab2RGB) * full + 0.5).astype(lab.dtype)
