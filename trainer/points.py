"""Minutiae as an N x 5 array, the form in which the trainer moves thousands of them."""

from collections.abc import Iterable, Sequence

import numpy as np

X, Y, ANGLE, ENDING, CONFIDENCE = range(5)


def as_points(rows: Iterable[Sequence[float]]) -> np.ndarray:
    return np.array(list(rows), np.float32).reshape(-1, 5)


def values_at(field: np.ndarray, points: np.ndarray, stride: int = 1) -> np.ndarray:
    """The field's value under each point, where one field cell spans `stride` pixels."""
    rows = np.clip((points[:, Y] + 0.5) // stride, 0, field.shape[0] - 1).astype(int)
    columns = np.clip((points[:, X] + 0.5) // stride, 0, field.shape[1] - 1).astype(int)
    return field[rows, columns]
