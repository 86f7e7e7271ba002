"""Divides the ridge area into separate marks, and drops what is too slight to be ridge detail."""

import cv2
import numpy as np

from workstation.quality.ridge_field import RIDGE_THRESHOLD, RidgeField

# All in cells, which are 0.41 mm wide.
_SMALLEST_PATCH = 8
_TOUCHING_GAP = 2
_FRAGMENT_GAP = 15
_WHOLE_MARK_AREA = 480  # 80 mm²: two patches of this size that do not touch are two marks
_LEAST_CERTAINTY = 14.0
_LEAST_PATCH_CERTAINTY = 1.5


def certainty(field: RidgeField) -> np.ndarray:
    """How surely each cell holds ridges, from 0 to 1. Only near-certain cells count for much."""
    return np.clip((field.ridge - 0.75) * 4, 0, 1) ** 2


def _clusters(cells: np.ndarray, gap: int) -> np.ndarray:
    bridged = cv2.dilate(cells.view(np.uint8), np.ones((gap + 1, gap + 1), np.uint8))
    return cv2.connectedComponents(bridged)[1] * cells


def _reaching(labels: np.ndarray, least: float, weights: np.ndarray | None = None) -> np.ndarray:
    """The cells of those labels whose area, or total weight, is at least `least`."""
    totals = np.bincount(labels.ravel(), None if weights is None else weights.ravel())
    totals[0] = 0
    return (totals >= least)[labels]


def find_regions(field: RidgeField) -> np.ndarray:
    """For each cell, the number of its mark from 1, or 0."""
    sure = certainty(field)
    patches = _clusters(field.ridge > RIDGE_THRESHOLD, 0)
    area = _reaching(patches, _SMALLEST_PATCH) & _reaching(patches, _LEAST_PATCH_CERTAINTY, sure)
    labels = _clusters(area, _TOUCHING_GAP)
    whole = _reaching(labels, _WHOLE_MARK_AREA)
    fragments = area & ~whole
    if whole.any() and fragments.any():
        distance, nearest = cv2.distanceTransformWithLabels(
            (~whole).view(np.uint8), cv2.DIST_L2, 5, labelType=cv2.DIST_LABEL_PIXEL
        )
        closest_first = np.flatnonzero(fragments & (distance <= _FRAGMENT_GAP))
        closest_first = closest_first[np.argsort(distance.flat[closest_first])]
        joining, first = np.unique(labels.flat[closest_first], return_index=True)
        renamed = np.arange(labels.max() + 1)
        renamed[joining] = labels[whole][nearest.flat[closest_first[first]] - 1]
        fragments &= ~np.isin(labels, joining)
        labels = renamed[labels]
    labels = np.where(fragments, _clusters(fragments, _FRAGMENT_GAP) + labels.max(), labels)
    labels *= _reaching(labels, _LEAST_CERTAINTY, sure)
    return renumbered(labels)[labels]


def renumbered(labels: np.ndarray) -> np.ndarray:
    """For each label, its number among those in use, from 1. Zero stays."""
    present = np.bincount(labels.ravel()) > 0
    present[0] = False
    return np.cumsum(present)
