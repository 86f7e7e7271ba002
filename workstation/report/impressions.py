"""Finds the impressions of a mark for a search: one region around each, with the features that belong in it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

import cv2
import numpy as np
from numpy.typing import ArrayLike

from workstation.casework.marks import Mark
from workstation.casework.results import Assessed
from workstation.core.description import Description
from workstation.core.features import Features
from workstation.core.maps import Box
from workstation.core.minutia import Point
from workstation.core.outlines import JUST_OUTSIDE_MM, distance_outside

_ROOM_MM = 0.25  # around a point that the region is widened for
_WHOLE_IMAGE = 0.98
_LEAST_REGION = 32 * 32  # pixels; some writers give a dummy


@dataclass(frozen=True)
class Impression:
    """In the original's pixels. Its features have a region, and lie in it."""

    name: str
    features: Features
    remarks: list[str] = field(default_factory=list)


def _corners(corners: ArrayLike) -> tuple[Point, ...]:
    return tuple((x, y) for x, y in np.asarray(corners, float).tolist())


def _hull(*corners: np.ndarray) -> np.ndarray:
    return cv2.convexHull(np.vstack(corners).astype(np.float32))[:, 0]


def _holding_its_points(impression: Impression, image: Box, pixels_per_mm: float) -> Impression:
    """The region is widened for any point outside it, so that none has to be moved."""
    features, room = impression.features, Box(0, 0, 1, 1).corners * 2 * _ROOM_MM * pixels_per_mm
    corners = np.array(features.region)
    if outside := [point for point in features.points if distance_outside(corners, point) > 0.5]:
        corners = _hull(corners, *(room + point for point in outside))
    return replace(impression, features=replace(features, region=_corners(np.clip(corners, 0, image[2:]))))


def _stated_region(mark: Mark, features: Features, is_card: bool) -> ArrayLike | None:
    """A file's region that is merely its whole image does not make a card one impression."""
    if mark.outline:
        return mark.outline
    if not features.region:
        return None
    image = mark.source.box
    corners = np.clip(features.region, 0, image[2:]).astype(np.float32)
    if cv2.contourArea(corners) < _LEAST_REGION:
        return None
    return None if is_card and cv2.contourArea(corners) > _WHOLE_IMAGE * image.width * image.height else corners


def _found_region(box: Box, features: Features) -> np.ndarray:
    """Where the model found ridges, and wherever else a person painted some."""
    return _hull(box.corners, *(features.clarity.borders() if features.clarity else ()))


def _of_one_on_a_card(features: Features, box: Box, boxes: Sequence[Box]) -> Features:
    def is_nearest(point: Point) -> bool:
        return box == min(boxes, key=lambda other: distance_outside(other.corners, point))

    pixels_only = Description(ridges=features.description.ridges, mirrored=features.description.mirrored)
    clarity = features.clarity and features.clarity.within(box)
    return replace(features.keeping(is_nearest), clarity=clarity, description=pixels_only, decision=None)


def _on_a_card(mark: Mark, features: Features, boxes: Sequence[Box], outlined: Iterable[Box]) -> list[Impression]:
    centres = [np.mean(box.corners, 0) for box in outlined]
    impressions = []
    for number, box in enumerate(boxes, 1):
        is_sent_anyway = any(distance_outside(box.corners, centre) < 0 for centre in centres)
        if is_sent_anyway and not mark.analysis.markup:
            continue
        own, remarks = _of_one_on_a_card(features, box, boxes), []
        if (own.description, own.decision) != (features.description, features.decision):
            remarks.append(
                "Orientation, pattern, position and value are left out, since they were given for an image of several"
                " marks. Outline this one to send its own."
            )
        name = f"{mark.name}, mark {number} of {len(boxes)}"
        impressions.append(Impression(name, replace(own, region=_corners(box.corners)), remarks))
    return impressions


def impressions_of(
    mark: Mark, assessed: Assessed, features: Features, source: str, outlined: list[Box]
) -> list[Impression]:
    """A mark with no outline is wherever the model found ridges, but for places that are `outlined` and sent too."""
    assert assessed.scale
    pixels_per_mm, image, boxes = assessed.scale.pixels_per_mm, mark.source.box, assessed.ridge_boxes
    region = _stated_region(mark, features, is_card=len(boxes) > 1)
    # A person's points were meant for this mark wherever they lie; others may be a neighbour's.
    is_meant = source == "mine" or (source == "imported" and not mark.outline)
    limit, reach = image.corners, 0.0
    if region is not None and not is_meant:
        limit, reach = np.asarray(region), JUST_OUTSIDE_MM * pixels_per_mm
    kept, remarks = features.keeping(lambda point: distance_outside(limit, point) <= reach), []
    if lost := len(features.points) - len(kept.points):
        remarks.append(f"Points that lie outside the mark are left out: {lost}.")
    if region is None and len(boxes) > 1:
        found = _on_a_card(mark, kept, boxes, outlined)
    elif region is None and not boxes:
        found = [Impression(mark.name, replace(kept, region=_corners(image.corners)), ["It is the whole image."])]
    else:
        corners = _found_region(boxes[0], kept) if region is None else region
        found = [Impression(mark.name, replace(kept, region=_corners(corners)))]
    return [_holding_its_points(replace(one, remarks=remarks + one.remarks), image, pixels_per_mm) for one in found]
