"""What the fused filter takes from an assessment."""

import cv2
import numpy as np

from workstation.core.assessment import Assessment
from workstation.core.levels import LEVELS

NAMES = (
    *("quality", "sure minutiae", "central minutiae", "clear area", "ridge area", "room around the core"),
    *("minutiae", "largest clear area", "mean clarity"),
)


def network_outputs(assessment: Assessment) -> dict[str, float]:
    if not assessment.quality or not assessment.scale:
        return dict.fromkeys(NAMES, 0.0)
    maps, per_mm = assessment.maps, assessment.scale.pixels_per_mm
    zoom = maps.extent.width / maps.levels.shape[1]
    inside = cv2.morphologyEx(
        np.pad(maps.levels[::4, ::4] > 0, 5).view(np.uint8), cv2.MORPH_CLOSE, np.ones((9, 9), np.uint8)
    )
    room = cv2.distanceTransform(inside, cv2.DIST_L2, 5)[5:-5, 5:-5] * (4 * zoom / per_mm)

    def room_at(x: float, y: float) -> float:
        place = np.array([y - maps.extent.y, x - maps.extent.x]) / (4 * zoom)
        return float(room[tuple(np.clip(place.astype(int), 0, np.array(room.shape) - 1))])

    sureness = np.array([(minutia.confidence or 0) ** 2 for minutia in assessment.minutiae])
    depth = np.array([room_at(minutia.x, minutia.y) for minutia in assessment.minutiae])
    cores = [room_at(point.x, point.y) for point in assessment.singularities if point.type == "core"]
    values = (
        assessment.quality,
        sureness.sum(),
        sureness @ np.minimum(depth / 3, 1),
        sum(assessment.area_mm2[3:]),
        sum(assessment.area_mm2),
        max(cores, default=0),
        len(assessment.minutiae),
        assessment.clear_area_mm2,
        np.dot(assessment.area_mm2, LEVELS) / (sum(assessment.area_mm2) or 1),
    )
    return dict(zip(NAMES, map(float, values), strict=True))
