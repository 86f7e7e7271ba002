"""Local contrast normalisation: the form in which the native network sees an image."""

import cv2
import numpy as np

CLIP = 3.0
_NOISE_FLOOR = 1 / 255


def local_mean(image: np.ndarray, side: int) -> np.ndarray:
    """A triangular window, which costs the same at any size."""
    return cv2.blur(cv2.blur(image, (side, side)), (side, side))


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
