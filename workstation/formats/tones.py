"""Brings any decoded array to grey or RGB of 8 or 16 bits, without clipping."""

import cv2
import numpy as np

from workstation.core.errors import UnreadableFileError
from workstation.core.image import check_size


def plain(pixels: np.ndarray) -> np.ndarray:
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
    colour = _whole_numbers(pixels[..., : pixels.shape[2] - has_alpha])
    alpha = pixels[..., -1:]
    if has_alpha and alpha.min() < alpha.max():
        white = np.full((1, 1, 1), 255 if colour.dtype == np.uint8 else colour.max(), colour.dtype)
        colour = (white - (white - colour) * (alpha / np.float32(alpha.max())) + 0.5).astype(colour.dtype)
    if colour.shape[2] == 1 or all(np.array_equal(colour[..., 0], colour[..., channel]) for channel in (1, 2)):
        colour = colour[..., 0]
    return np.ascontiguousarray(colour)


def _whole_numbers(pixels: np.ndarray) -> np.ndarray:
    if pixels.dtype in (np.uint8, np.uint16):
        return pixels
    if pixels.dtype == bool:
        return pixels * np.uint8(255)
    values = pixels.astype(np.float32)
    if not np.isfinite(values).all():
        raise UnreadableFileError("Some of the image's pixels are not numbers.")
    return cv2.normalize(values, None, 0, 65535, cv2.NORM_MINMAX, cv2.CV_16U).reshape(pixels.shape)


def from_inks(cmyk: np.ndarray, full: int) -> np.ndarray:
    return ((full - cmyk[..., :3]) * (1 - cmyk[..., 3:4] / np.float32(full)) + 0.5).astype(cmyk.dtype)
