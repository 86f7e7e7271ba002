"""Minutiae, cores and deltas from the reader's maps."""

from dataclasses import replace

import cv2
import numpy as np

from workstation.core.maps import Maps
from workstation.core.minutia import Minutia, Singularity
from workstation.core.ridges import ANGLE, CONFIDENCE
from workstation.quality.ridge_field import RidgeField
from workstation.quality.ridge_reader import CELL, MINUTIA_CELL

_LEAST_FLOW_CERTAINTY = 0.75
_LEAST_SURENESS_AROUND = 0.65
_UNSURE_LOGIT = -2.2  # a confidence of 0.1
_SURE = 0.5
_NEIGHBOURS = np.ones((3, 3), np.uint8)


def minutia_peaks(field: RidgeField, regions: np.ndarray) -> np.ndarray:
    """Peaks of the minutia map inside the ridge area, the surest first: rows as in `Ridges.minutiae`, on `field`."""
    logits = field.minutia_logit
    rows, columns = np.nonzero((logits >= cv2.dilate(logits, _NEIGHBOURS)) & (logits > _UNSURE_LOGIT))
    region = regions[rows * MINUTIA_CELL // CELL, columns * MINUTIA_CELL // CELL]
    order = np.argsort(-logits[rows, columns], kind="stable")
    order = order[region[order] > 0]
    rows, columns, region = rows[order], columns[order], region[order]

    steps = np.arange(-1, 2)
    around = (
        np.clip(rows[:, None, None] + steps[:, None], 0, logits.shape[0] - 1),
        np.clip(columns[:, None, None] + steps, 0, logits.shape[1] - 1),
    )
    nearness = 1 / (1 + np.exp(-logits[around]))
    weights = nearness**3 / (nearness**3).sum((1, 2), keepdims=True)
    y, x = (((weights * cells).sum((1, 2)) + 0.5) * MINUTIA_CELL - 0.5 for cells in around)
    cos, sin = (weights[..., None] * field.direction[around]).sum((1, 2)).T
    angle = (np.degrees(np.arctan2(sin, cos)).astype(float).round(1) % 360).round(1)
    # A dark line's ending is a ridge ending only where the ridges are the dark lines.
    dark_ridges = np.bincount(regions.ravel(), field.dark_ridge_logit.ravel()) > 0
    ending = (field.dark_ending_logit[rows, columns] > 0) == dark_ridges[region]
    return np.c_[x, y, angle, nearness[:, 1, 1], np.where(ending, 1, -1)]


def find_minutiae(field: RidgeField, peaks: np.ndarray, maps: Maps) -> list[Minutia]:
    """The sure ones of `peaks`."""
    sure = peaks[peaks[:, CONFIDENCE] > _SURE]
    found = np.c_[field.in_original(sure[:, :2]), sure[:, ANGLE:]]
    return [
        Minutia(x, y, angle, "ending" if kind > 0 else "bifurcation", round(confidence, 3), level)
        for x, y, angle, confidence, kind in found.tolist()
        if (level := maps.level_at(x, y))
    ]


def singular_points(flow: np.ndarray, trusted: np.ndarray) -> list[Singularity]:
    """Where the doubled orientation (H x W x 2) turns a full circle around four cells: the Poincaré index.

    Positions are pixels at 500 ppi.
    """
    smooth = cv2.GaussianBlur(flow, (0, 0), 0.8)
    doubled = np.arctan2(smooth[..., 1], smooth[..., 0])
    across, down = (np.rint(np.diff(doubled, axis=axis) / (2 * np.pi)) for axis in (1, 0))
    turns = across[:-1] + down[:, 1:] - across[1:] - down[:, :-1]
    # A core and a delta side by side are a flaw in the flow, not a pattern.
    balance = cv2.boxFilter(turns, -1, (5, 5), normalize=False)
    return [
        Singularity((column + 1) * CELL - 0.5, (row + 1) * CELL - 0.5, "core" if turns[row, column] > 0 else "delta")
        for row, column in np.argwhere((turns * balance > 0) & trusted[:-1, :-1]).tolist()
    ]


def _in_original(field: RidgeField, point: Singularity) -> Singularity:
    x, y = field.in_original((point.x, point.y)).tolist()
    return replace(point, x=x, y=y)


def _seen_around(field: RidgeField, regions: np.ndarray, side: int) -> np.ndarray:
    return cv2.blur(field.ridge * (regions > 0), (side, side), borderType=cv2.BORDER_CONSTANT)


def find_singularities(field: RidgeField, regions: np.ndarray) -> list[Singularity]:
    """Only where the ridges around the point were really seen."""
    trusted = (_seen_around(field, regions, 7) > _LEAST_FLOW_CERTAINTY) & (regions > 0)
    return [_in_original(field, point) for point in singular_points(field.flow, trusted)]


def infer_singularities(field: RidgeField, regions: np.ndarray, mapped: np.ndarray) -> list[Singularity]:
    """Anywhere in `mapped`, which is `regions` with the gaps whose flow is settled, if the flow around is sure."""
    sureness = cv2.blur(np.hypot(*np.moveaxis(field.flow, 2, 0)) * (mapped > 0), (9, 9), borderType=cv2.BORDER_CONSTANT)
    unseen = _seen_around(field, regions, 3) <= _LEAST_FLOW_CERTAINTY
    return [
        _in_original(field, replace(point, inferred=bool(unseen[int(point.y // CELL), int(point.x // CELL)])))
        for point in singular_points(field.flow, (sureness > _LEAST_SURENESS_AROUND) & (mapped > 0))
    ]
