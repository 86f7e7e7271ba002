"""The hashes by which a model knows the images that it was made from, whatever they are called later."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from workstation.casework.looks import hash_of_pixels
from workstation.core.errors import ModelError
from workstation.core.image import MarkImage, to_grey
from workstation.quality.library import SHIPPED_NAMES, find_model
from workstation.quality.model import Model
from workstation.quality.model_file import read_model

# These are part of the model format: with other values, a stored model would know none of its patches.
_PATCH, _SPACING, _FEWEST_TONES = 15, 31, 16
_TONE_CODES = np.frombuffer(hashlib.shake_256(b"fingermark patches").digest(8 * 2**16), "<i8")

_KEPT_PATCHES = 1024
_FEWEST_SHARED = 2
_MOST_IMAGES_WITH_A_PATCH = 4  # what more images share is a frame or a caption
_STRIP, _OVERLAP = 512, 64


def _codes_in_strip(grey: np.ndarray) -> np.ndarray:
    edges = cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
    contrast = cv2.boxFilter(edges, cv2.CV_32F, (_PATCH, _PATCH), normalize=False)
    is_peak = (contrast == cv2.dilate(contrast, np.ones((_SPACING, _SPACING), np.uint8))) & (contrast > 0)
    margin = _PATCH // 2
    patches = sliding_window_view(grey, (_PATCH, _PATCH))[is_peak[margin:-margin, margin:-margin]]
    tones = np.sort(patches.reshape(-1, _PATCH**2), axis=1)
    is_varied = np.count_nonzero(np.diff(tones), axis=1) + 1 >= _FEWEST_TONES
    return _TONE_CODES[tones[is_varied]].sum(1)


def patch_codes(pixels: np.ndarray) -> np.ndarray:
    """A hash of the tones around each peak of contrast, in rising order.

    Peaks go with the content, and the hash ignores each tone's place, so cutting, flips and quarter turns keep it.
    """
    grey = to_grey(pixels)
    if min(grey.shape) < _PATCH:
        return np.zeros(0, np.int64)
    to_deep = np.uint16(257 if grey.dtype == np.uint8 else 1)
    strips = (grey[top : top + _STRIP + _OVERLAP] for top in range(0, max(len(grey) - _OVERLAP, 1), _STRIP))
    return np.unique(np.concatenate([_codes_in_strip(strip.astype(np.uint16) * to_deep) for strip in strips]))


@dataclass(frozen=True, eq=False)
class ImageHashes:
    file: str
    pixels: str
    patches: np.ndarray

    @classmethod
    def of(cls, file_sha256: str, original: MarkImage, mark: MarkImage) -> Self:
        """The lowest codes are a fair sample of an image. A mark on a large card has a sample of its own."""
        samples = [patch_codes(image.pixels)[:_KEPT_PATCHES] for image in {original, mark}]
        return cls(file_sha256, hash_of_pixels(original.pixels), np.unique(np.concatenate(samples)))


def _patches_by_original(images: Sequence[ImageHashes]) -> Iterator[np.ndarray]:
    by_original: dict[str, list[np.ndarray]] = {}
    for image in images:
        by_original.setdefault(image.pixels, []).append(image.patches)
    return (np.unique(np.concatenate(patches)) for patches in by_original.values())


@dataclass(frozen=True, eq=False)
class TrainingRecord:
    """`digests` are the SHA-256 of files and of their pixels.

    It `is_complete` unless the model, or one that it was trained on from, has learned from images that nobody recorded.
    """

    digests: frozenset[str]
    patches: np.ndarray
    is_complete: bool

    @classmethod
    def empty(cls, is_complete: bool) -> Self:
        return cls(frozenset(), np.zeros(0, np.int64), is_complete)

    @classmethod
    def from_arrays(cls, stored: Mapping[str, np.ndarray]) -> Self:
        try:
            digests = frozenset(row.tobytes().hex() for row in stored["digests"])
            return cls(digests, stored["patches"], bool(stored["is_complete"].all()))
        except (KeyError, TypeError) as error:
            raise ModelError("The model's record of its training images is damaged.") from error

    def to_arrays(self) -> dict[str, np.ndarray]:
        digests = np.frombuffer(bytes.fromhex("".join(sorted(self.digests))), np.uint8).reshape(-1, 32)
        return {"digests": digests, "patches": self.patches, "is_complete": np.array([self.is_complete])}

    def extended_by(self, images: Sequence[ImageHashes]) -> "TrainingRecord":
        codes, counts = np.unique(np.concatenate(list(_patches_by_original(images))), return_counts=True)
        digests = {digest for image in images for digest in (image.file, image.pixels)}
        patches = np.union1d(self.patches, codes[counts <= _MOST_IMAGES_WITH_A_PATCH])
        return TrainingRecord(self.digests | digests, patches, self.is_complete)

    def knows(self, file_sha256: str, original: MarkImage) -> bool:
        if not self.digests:
            return False
        if file_sha256 in self.digests or hash_of_pixels(original.pixels) in self.digests:
            return True
        codes = patch_codes(original.pixels)
        shared = np.searchsorted(self.patches, codes, "right") - np.searchsorted(self.patches, codes, "left")
        return bool(shared.sum() >= _FEWEST_SHARED)


def training_record(model: Model) -> TrainingRecord:
    """A shipped model has seen only simulated marks, so it needs no record to be sure of a lab's."""
    if stored := read_model(model.path).trained_on:
        return TrainingRecord.from_arrays(stored)
    return TrainingRecord.empty(is_complete=is_shipped(model))


def is_shipped(model: Model) -> bool:
    return any(model.info.sha256 == read_model(find_model(name)).info.sha256 for name in SHIPPED_NAMES)
