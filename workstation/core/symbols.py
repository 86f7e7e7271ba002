"""The shapes that stand for minutiae, cores and deltas, as lines that any canvas can draw."""

from collections.abc import Iterable

import numpy as np

from workstation.core.maps import Box
from workstation.core.minutia import Minutia, Point, Singularity, towards
from workstation.core.scale import STANDARD_PPI

_POINTS = "○ ridge ending   □ bifurcation   ⊢ either   ◎ core   △ delta"
KEY = f"{_POINTS}   dashed: inferred, not seen"
OWN_KEY = f"{_POINTS}   ↑ towards the fingertip"
TAIL = 3.2  # in radii
LEG = 5.5  # of a core or a delta, in radii
_SINGULARITY_RINGS = {"core": ((2.4, 24), (1.1, 16)), "delta": ((3.0, 3),)}
_DASHES = 6
_RADIUS_INCHES = 0.0095


def symbol_radius(ppi: float | None) -> float:
    return (ppi or STANDARD_PPI) * _RADIUS_INCHES


def ring(x: float, y: float, radius: float, corners: int, turn: float = 0) -> np.ndarray:
    angles = np.linspace(0, 2 * np.pi, corners + 1) - np.radians(turn)
    return np.stack([x + radius * np.cos(angles), y + radius * np.sin(angles)], 1)


def _head(minutia: Minutia, radius: float) -> np.ndarray:
    if minutia.type == "ending":
        return ring(minutia.x, minutia.y, radius, corners=16)
    if minutia.type == "bifurcation":
        return ring(minutia.x, minutia.y, radius * 1.3, corners=4, turn=minutia.angle + 45)
    return np.array([towards((minutia.x, minutia.y), minutia.angle + side, radius * 1.2) for side in (90, -90)])


def minutia_lines(minutiae: Iterable[Minutia], radius: float) -> list[np.ndarray]:
    lines = []
    for minutia in minutiae:
        start = 0 if minutia.type == "other" else radius * 0.9
        lines += [_head(minutia, radius), np.array([minutia.tail(start), minutia.tail(radius * TAIL)])]
    return lines


def _dashes(line: np.ndarray) -> list[np.ndarray]:
    places = np.linspace(0, len(line) - 1, 2 * _DASHES + 1)[:-1]
    ends = np.stack([np.interp(places, range(len(line)), axis) for axis in line.T], 1)
    return list(ends.reshape(_DASHES, 2, 2))


def singularity_lines(points: Iterable[Singularity], radius: float) -> list[np.ndarray]:
    lines = []
    for point in points:
        rings = _SINGULARITY_RINGS[point.type]
        outer, *inner = (ring(point.x, point.y, radius * size, corners, 90) for size, corners in rings)
        lines += _dashes(outer) if point.inferred else [outer]
        lines += inner
        for angle in point.directions:
            lines.append(np.array([towards((point.x, point.y), angle, radius * length) for length in (2.4, LEG)]))
    return lines


def brackets(x: float, y: float, reach: float) -> list[np.ndarray]:
    """Four corners around what is selected. No feature has that shape."""
    corner = np.array([(0.55, 1), (1, 1), (1, 0.55)]) * reach
    return [corner * signs + (x, y) for signs in ((1, 1), (1, -1), (-1, 1), (-1, -1))]


def arrow(start: Point, angle: float, length: float) -> list[np.ndarray]:
    tip = towards(start, angle, length)
    left, right = (towards(tip, angle + turn, length * 0.3) for turn in (155, -155))
    return [np.array([start, tip]), np.array([left, tip, right])]


def up_arrow(box: Box, angle: float) -> list[np.ndarray]:
    """At the edge of the mark that it points to, where it hides least."""
    side = min(box.width, box.height)
    across, down = towards((0, 0), angle, 1)
    to_edge = 1 / np.hypot(across / box.width, down / box.height) / 2
    centre = box.x + box.width / 2, box.y + box.height / 2
    return arrow(towards(centre, angle, to_edge - side * 0.16), angle, side * 0.14)
