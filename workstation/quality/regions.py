"""Divides the ridge area into separate marks, and drops what is too slight to be ridge detail."""

import cv2
import numpy as np

from workstation.quality.gaps import Gap, find_gaps
from workstation.quality.ridge_field import RIDGE_THRESHOLD, RidgeField

# All in cells, which are 0.41 mm wide.
_SMALLEST_PATCH = 8
_TOUCHING_GAP = 2
_WHOLE_MARK_AREA = 480  # 80 mm²: two patches of this size that do not touch are two marks
_CRUMB_CERTAINTY = 14.0
_LEAST_PATCH_CERTAINTY = 1.5


def certainty(field: RidgeField) -> np.ndarray:
    """How surely each cell holds ridges, from 0 to 1. Only near-certain cells count for much."""
    return np.clip((field.ridge - 0.75) * 4, 0, 1) ** 2


def renumbered(labels: np.ndarray) -> np.ndarray:
    """For each label, its number among those in use, from 1. Zero stays."""
    present = np.bincount(labels.ravel()) > 0
    present[0] = False
    return np.cumsum(present)


def _reaching(labels: np.ndarray, least: float, weights: np.ndarray | None = None) -> np.ndarray:
    """The cells of those labels whose area, or total weight, is at least `least`."""
    totals = np.bincount(labels.ravel(), None if weights is None else weights.ravel())
    totals[0] = 0
    return (totals >= least)[labels]


def _joined(patches: np.ndarray, sure: np.ndarray, gaps: list[Gap]) -> np.ndarray:
    """For each patch, its mark. Pieces add up only if they are plainly one impression, or one is a mere crumb."""
    is_whole = np.bincount(patches.ravel()) >= _WHOLE_MARK_AREA
    weight = np.bincount(patches.ravel(), sure.ravel())
    mark = np.arange(len(weight))
    for gap in gaps:
        one, other = mark[list(gap.patches)]
        are_two_marks = is_whole[one] and is_whole[other] and gap.width > _TOUCHING_GAP
        is_crumb = min(weight[one], weight[other]) < _CRUMB_CERTAINTY
        if one != other and not are_two_marks and (is_crumb or gap.is_bridged):
            mark[mark == other] = one
            weight[one] += weight[other]
            is_whole[one] |= is_whole[other]
    return mark


def find_regions(field: RidgeField, least_certainty: float) -> np.ndarray:
    """For each cell, the number of its mark from 1, or 0."""
    sure = certainty(field)
    labels = cv2.connectedComponents((field.ridge > RIDGE_THRESHOLD).view(np.uint8))[1]
    labels *= _reaching(labels, _SMALLEST_PATCH) & _reaching(labels, _LEAST_PATCH_CERTAINTY, sure)
    labels = renumbered(labels)[labels]
    if labels.max() > 1:
        labels = _joined(labels, sure, find_gaps(field, labels))[labels]
    labels *= _reaching(labels, least_certainty, sure)
    return renumbered(labels)[labels]
