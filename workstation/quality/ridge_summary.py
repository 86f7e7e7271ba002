"""Packs the reader's maps into the few kilobytes that matching needs."""

import cv2
import numpy as np

from workstation.core.maps import Box
from workstation.core.ridges import CELL, FULL, Ridges
from workstation.quality.ridge_field import RidgeField
from workstation.quality.ridge_spacing import USUAL_PERIOD

_STEP = 3  # cells between the places where spacing is measured
_ACROSS = np.arange(-21, 22, 1.5, dtype=np.float32)
_WINDOW = np.hanning(len(_ACROSS) + 4)[2:-2].astype(np.float32)
_ALONG = np.array([-5, 0, 5], np.float32)
_SPECTRUM = 64
_BINS = np.arange(5, 21)  # periods of 19 to 4.8 pixels
_LOG_SPACINGS = np.log(_SPECTRUM * 1.5 / _BINS / USUAL_PERIOD).astype(np.float32)


def _profiles(grey: np.ndarray, centres: np.ndarray, along: np.ndarray) -> np.ndarray:
    """The tones across the ridges at each centre. Places and directions are complex numbers."""
    places = centres[:, None] + (_ALONG[:, None] + 1j * _ACROSS).ravel() * along[:, None]
    rows = places.imag.astype(np.int32).clip(0, grey.shape[0] - 1)
    columns = places.real.astype(np.int32).clip(0, grey.shape[1] - 1)
    return grey.take(rows * grey.shape[1] + columns).reshape(len(places), len(_ALONG), -1).sum(1, np.float32)


def _spacing(grey: np.ndarray, flow: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """For each cell, from the spectra across the ridges nearby. Cells of no weight take their neighbours' spacing."""
    sparse = weights[::_STEP, ::_STEP]
    rows, columns = np.nonzero(sparse)
    if not len(rows):
        return np.zeros_like(weights)
    cosine, sine = flow[rows * _STEP, columns * _STEP].T
    centres = (columns + 1j * rows) * _STEP * CELL + (1 + 1j) * CELL / 2
    profiles = _profiles(grey, centres.astype(np.complex64), np.exp(-0.5j * np.arctan2(sine, cosine)))
    spectra = np.fft.rfft((profiles - profiles.mean(1, keepdims=True)) * _WINDOW, _SPECTRUM)[:, _BINS]
    # Multiplying by the frequency evens out the blotches of a surface; the cube singles out the peak.
    power = (spectra.real**2 + spectra.imag**2) * _BINS.astype(np.float32)
    share = (power / (power.max(1, keepdims=True) + 1e-6)) ** 3
    total = share.sum(1) + 1e-6
    trust = sparse[rows, columns] ** 2 / np.maximum(total, 1) ** 2
    sums = np.zeros((*sparse.shape, 2), np.float32)
    sums[rows, columns] = np.c_[(share * _LOG_SPACINGS).sum(1) / total * trust, trust]
    sums = cv2.GaussianBlur(sums, (5, 5), 0.6)
    enlarge = np.array([[_STEP, 0, 0], [0, _STEP, 0]], float)
    spacing = sums[..., 0] / (sums[..., 1] + 1e-9)
    return cv2.warpAffine(spacing, enlarge, weights.shape[::-1], borderMode=cv2.BORDER_REPLICATE)


def summarise_ridges(field: RidgeField, regions: np.ndarray, peaks: np.ndarray) -> Ridges | None:
    """`peaks` is what `minutia_peaks` found."""
    inside = regions > 0
    box = Box(*cv2.boundingRect(inside.view(np.uint8)))
    if not box.width:
        return None
    inside, flow, clarity = inside[box.slices], field.flow[box.slices], field.clarity[box.slices]
    channels = np.empty((*inside.shape, 4), np.float32)
    channels[..., :2] = flow * field.ridge[box.slices][..., None]
    channels[..., 2] = clarity
    channels[..., 3] = _spacing(field.grey[box.scaled(CELL, CELL).slices], flow, clarity * inside)
    cells = np.rint(channels.clip(-1, 1) * FULL).astype(np.int8) * inside[..., None]
    corner = np.array(box[:2]) * CELL - 0.5
    minutiae = peaks.astype(np.float32)
    minutiae[:, :2] -= corner
    left, top = ((corner + 0.5) * field.zoom + field.extent[:2] - 0.5).tolist()
    return Ridges((left, top), field.zoom, cells, minutiae)
