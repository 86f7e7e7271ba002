"""How well found minutiae agree with true ones."""

from collections.abc import Iterable, Sequence

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

from trainer.points import ANGLE, ENDING, as_points
from workstation.core.minutia import Minutia

TOLERANCE = 12  # pixels at 500 ppi


def points_of(minutiae: Sequence[Minutia]) -> np.ndarray:
    return as_points((m.x, m.y, m.angle, m.type == "ending", m.confidence or 1) for m in minutiae)


def minutia_accuracy(found_and_true: Iterable[tuple[np.ndarray, np.ndarray]]) -> dict[str, float]:
    """Pairs them one to one by position, and pools the counts over all images."""
    total, turns, same_type = 0, [np.zeros(0)], [np.zeros(0)]
    for found, true in found_and_true:
        distances = cdist(found[:, :2], true[:, :2])
        rows, columns = linear_sum_assignment(np.where(distances <= TOLERANCE, distances, 1e6))
        near = distances[rows, columns] <= TOLERANCE
        first, second = found[rows[near]], true[columns[near]]
        total += len(found) + len(true)
        turns.append(np.abs((first[:, ANGLE] - second[:, ANGLE] + 180) % 360 - 180))
        same_type.append(first[:, ENDING] == second[:, ENDING])
    errors = np.concatenate(turns)
    return {
        "f1": 2 * len(errors) / total,
        "median_direction_error": float(np.median(errors)),
        "same_type": float(np.concatenate(same_type).mean()),
    }
