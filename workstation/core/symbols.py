"""The shapes that stand for minutiae, cores and deltas, as lines that any canvas can draw."""

from collections.abc import Iterable

import numpy as np

from workstation.core.minutia import Minutia, Singularity
from workstation.core.scale import STANDARD_PPI

KEY = "○ ridge ending   □ bifurcation   ◎ core   △ delta   dashed: inferred, not seen"
TAIL = 3.2  # in radii
_DASHES = 6
_RADIUS_INCHES = 0.0095


def symbol_radius(ppi: float | None) -> float:
    return (ppi or STANDARD_PPI) * _RADIUS_INCHES


def ring(x: float, y: float, radius: float, corners: int, turn: float = 0) -> np.ndarray:
    angles = np.linspace(0, 2 * np.pi, corners + 1) - np.radians(turn)
    return np.stack([x + radius * np.cos(angles), y + radius * np.sin(angles)], 1)


def minutia_lines(minutiae: Iterable[Minutia], radius: float) -> list[np.ndarray]:
    lines = []
    for minutia in minutiae:
        is_fork = minutia.type == "bifurcation"
        lines.append(
            ring(minutia.x, minutia.y, radius * (1.3 if is_fork else 1), 4 if is_fork else 16, minutia.angle + 45)
        )
        lines.append(np.array([minutia.tail(radius * 0.9), minutia.tail(radius * TAIL)]))
    return lines


def _dashes(line: np.ndarray) -> list[np.ndarray]:
    places = np.linspace(0, len(line) - 1, 2 * _DASHES + 1)[:-1]
    ends = np.stack([np.interp(places, range(len(line)), axis) for axis in line.T], 1)
    return list(ends.reshape(_DASHES, 2, 2))


def singularity_lines(points: Iterable[Singularity], radius: float) -> list[np.ndarray]:
    rings = {"core": ((2.4, 24), (1.1, 16)), "delta": ((3.0, 3),)}
    lines = []
    for point in points:
        outer, *inner = (ring(point.x, point.y, radius * size, corners, 90) for size, corners in rings[point.type])
        lines += _dashes(outer) if point.inferred else [outer]
        lines += inner
    return lines
