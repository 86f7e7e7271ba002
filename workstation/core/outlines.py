"""Whether a point belongs to an outline."""

import cv2
import numpy as np
from numpy.typing import ArrayLike

JUST_OUTSIDE_MM = 1  # an outline is drawn by hand, and a point this near it is still the mark's


def distance_outside(corners: ArrayLike, point: ArrayLike) -> float:
    """Negative inside."""
    return -cv2.pointPolygonTest(np.asarray(corners, np.float32), np.asarray(point, float).tolist(), measureDist=True)
