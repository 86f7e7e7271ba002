"""The gaps between neighbouring patches of ridges, and whether the ridges plainly run on across each."""

from dataclasses import dataclass

import cv2
import numpy as np

from workstation.quality.ridge_field import RidgeField

# In cells, which are 0.41 mm wide.
_WIDEST = 15
_SHORE_DEPTH, _CHANCE_SHORE = 3, 8
# Degrees by which the flow may turn across a gap: for faint ridges in it, and for each cell of shore.
_TURN_FOR_TRACES, _TURN_FOR_SHORE, _MOST_TURN_FOR_SHORE = 100, 1.5, 35


@dataclass(frozen=True)
class Gap:
    """`shore` is the length along which the patches face each other, and `turn` how far their flows differ there.

    `traces` is the mean chance of ridges halfway across.
    """

    patches: tuple[int, int]
    width: float
    shore: int
    turn: float
    traces: float

    @property
    def is_bridged(self) -> bool:
        """Any two fingers agree along a short stretch, so a blank gap needs a long shore, and a wide one more so."""
        for_shore = np.clip((self.shore - self.width - _CHANCE_SHORE) * _TURN_FOR_SHORE, 0, _MOST_TURN_FOR_SHORE)
        return bool(self.turn < for_shore + self.traces * _TURN_FOR_TRACES)


def find_gaps(field: RidgeField, patches: np.ndarray) -> list[Gap]:
    """The narrowest first. `patches` has each cell's patch number, or 0."""
    inside = patches > 0
    distance, nearest = cv2.distanceTransformWithLabels(
        (~inside).view(np.uint8), cv2.DIST_L2, 5, labelType=cv2.DIST_LABEL_PIXEL
    )
    owner = patches[inside][nearest - 1]
    # Pairs of adjoining cells that are nearest to different patches lie halfway across a gap.
    cells = np.arange(patches.size).reshape(patches.shape)
    across, down = owner[:, :-1] != owner[:, 1:], owner[:-1] != owner[1:]
    halfway = np.array([np.r_[cells[:, :-1][across], cells[:-1][down]], np.r_[cells[:, 1:][across], cells[1:][down]]])
    halfway = halfway[:, distance.flat[halfway].sum(0) <= _WIDEST]
    if not halfway.size:
        return []
    widths, traces = distance.flat[halfway].sum(0), field.ridge.flat[halfway].mean(0)
    first, second = (field.flow[inside] @ (1, 1j))[nearest.flat[halfway] - 1]
    turns = np.abs(np.angle(first * second.conj(), deg=True)) / 2
    sides = np.sort(owner.flat[halfway], 0)
    order = np.lexsort((widths, *sides))
    gaps = []
    for rows in np.split(order, np.flatnonzero(np.diff(sides[:, order]).any(0)) + 1):
        width, (one, other) = float(widths[rows[0]]), sides[:, rows[0]].tolist()
        shore = rows[widths[rows] <= width + _SHORE_DEPTH]
        gaps.append(Gap((one, other), width, len(shore), float(turns[shore].mean()), float(traces[shore].mean())))
    return sorted(gaps, key=lambda gap: gap.width)
