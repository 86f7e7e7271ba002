"""Local contrast normalisation: the form in which the native network sees an image."""

import cv2
import numpy as np

CLIP = 3.0
_NOISE_FLOOR = 1 / 255
_STRAY = 25  # times as far from its neighbours as the pixels around it are
_SAMPLE_SIDE = 256


def local_mean(image: np.ndarray, side: int) -> np.ndarray:
    """A triangular window, which costs the same at any size."""
    return cv2.blur(cv2.blur(image, (side, side)), (side, side))


def without_stray_pixels(pixels: np.ndarray) -> np.ndarray:
    """In a deep image, one hot pixel would outshine all the ridges within a millimetre of it."""
    if pixels.dtype == np.uint8:
        return pixels
    median = cv2.medianBlur(pixels, 3)
    distance = cv2.absdiff(pixels, median)
    return np.where(distance // _STRAY > cv2.blur(distance, (15, 15)), median, pixels)


def network_tones(grey: np.ndarray, original: np.ndarray) -> tuple[float, float]:
    """Black and white for `normalise_contrast`, which takes a 255th of their difference for noise.

    They are at most 255 of the original's own steps apart, so that a white label cannot drown a dark mark.
    """
    darkest, lightest = cv2.minMaxLoc(grey)[:2]
    if original.dtype == np.uint8:
        return darkest, lightest
    stride = max(min(original.shape[:2]) // _SAMPLE_SIDE, 1)
    steps = np.diff(np.unique(original[::stride, ::stride]))
    return darkest, min(lightest, darkest + 255 * float(np.median(steps)) if len(steps) else lightest)


def normalise_contrast(image: np.ndarray, tones: tuple[float, float] | None = None) -> np.ndarray:
    """Zero mean and unit contrast around every pixel, whatever the lighting, depth or exposure.

    `tones` are the values that stand for black and white: by default the image's own extremes.
    """
    grey = image.astype(np.float32)
    darkest, lightest = tones or cv2.minMaxLoc(grey)[:2]
    grey -= darkest
    grey *= 1 / ((lightest - darkest) or 1)
    grey -= local_mean(grey, 11)
    grey /= cv2.sqrt(local_mean(grey * grey, 15) + _NOISE_FLOOR**2)
    return np.clip(grey, -CLIP, CLIP, out=grey)
