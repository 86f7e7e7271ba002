"""Small gaps in a mark, across which the flow around them settles the flow."""

import cv2
import numpy as np

from workstation.core.maps import Box
from workstation.quality.ridge_field import RidgeField

_REACH = 7  # cells: gaps up to 6 mm wide
_DISC = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * _REACH + 1, 2 * _REACH + 1))
# The reader gives the mean of the directions that it thinks possible, so a long vector is a sure one.
_SETTLED = 0.8
_BEND = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (9, 9))


def _closed(cells: np.ndarray, disc: np.ndarray) -> np.ndarray:
    padded = np.pad(cells, _REACH).view(np.uint8)
    return cv2.morphologyEx(padded, cv2.MORPH_CLOSE, disc)[_REACH:-_REACH, _REACH:-_REACH] > 0


def with_inferred_flow(field: RidgeField, regions: np.ndarray) -> np.ndarray:
    """`regions`, in which each has also taken the cells of its gaps. The reader must have been taught flow there."""
    bridged = regions.copy()
    for number in range(1, regions.max() + 1):
        own = regions == number
        window = Box(*cv2.boundingRect(own.view(np.uint8))).slices
        seen, flow = own[window], field.flow[window]
        among_ridges = _closed(seen, _DISC)
        sure = among_ridges & (np.hypot(flow[..., 0], flow[..., 1]) > _SETTLED)
        # At a core the flow has no one direction, so a spot that settled flow encloses is settled too.
        settled = among_ridges & _closed(seen | sure, _BEND)
        bridged[window][settled & (bridged[window] == 0)] = number
    return bridged
