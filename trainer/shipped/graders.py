"""The four automatic graders whose scores, joined by Equation 4, are the shipped model's labels."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from scipy.stats import rankdata

from trainer.parallel import Arrays
from trainer.points import CONFIDENCE, X, Y, values_at
from trainer.simulation.fields import ramp
from trainer.simulation.truth import CELL

SIGMA = 2.0
# What sets the scale: about twelve sure minutiae make a mark of middling value.
_MINUTIAE = (0, 2, 5, 12, 20, 30, 40, 60, 90)
_MINUTIA_GRADES = (1, 5, 14, 41, 66, 82, 89, 95, 99)
_CHANCE_SCORES = {"mindtct": 14, "native": 0}  # what each matcher also gives to different fingers
_LEVEL_EDGES = (0.34, 0.47, 0.62, 0.79)


def raw_measures(mark: Arrays) -> np.ndarray:
    """One number for each grader. The matchers compare the mark with the clean print that it was made from."""
    points = mark["true_points"]
    clarity = values_at(mark["clarity"], points, CELL)
    visible, clear = 0.35 + 0.65 * ramp(clarity, 0.3, 0.65), ramp(clarity, 0.45, 0.8)
    matched = [mark[f"{name}_own"] for name in _CHANCE_SCORES]
    return np.array([points[:, CONFIDENCE] @ visible, points[:, CONFIDENCE] @ clear, *matched])


@dataclass(frozen=True)
class Graders:
    """Each grader's measure is graded by its rank, so that all use the scale as the first one does."""

    tables: Sequence[tuple[np.ndarray, np.ndarray]]

    @classmethod
    def fitted_to(cls, measures: np.ndarray) -> "Graders":
        tables = [(np.array(_MINUTIAE), np.array(_MINUTIA_GRADES))]
        reference = np.interp(measures[:, 0], *tables[0])
        for column in measures.T[1:]:
            values, first = np.unique(column, return_index=True)
            shares = (rankdata(column)[first] - 0.5) / len(column)
            tables.append((values, np.quantile(reference, shares)))
        return cls(tables)

    def grade(self, measures: np.ndarray) -> np.ndarray:
        """Marks x graders, from 1 to 100."""
        grades = np.stack([np.interp(column, *table) for column, table in zip(measures.T, self.tables, strict=True)], 1)
        for column, chance in enumerate(_CHANCE_SCORES.values(), 2):
            # A score that chance could give sets only a ceiling.
            ceiling = np.interp(chance, *self.tables[column])
            by_chance = measures[:, column] <= chance
            grades[by_chance, column] = np.minimum(grades[by_chance, 0], ceiling)
        return grades


def local_value(mark: Arrays) -> np.ndarray:
    """For each cell, its clarity, raised near visible minutiae: the truth to which the maps are held."""
    clarity, points = mark["clarity"], mark["true_points"]
    rows, columns = ((np.arange(side) + 0.5) * CELL for side in clarity.shape)
    down, across = (np.exp(np.square((at - points[:, axis, None]) / 20) / -2) for at, axis in ((rows, Y), (columns, X)))
    nearness = np.minimum((down * points[:, CONFIDENCE, None]).T @ across, 1.2)
    return (cv2.GaussianBlur(clarity, (0, 0), 0.8) * (0.88 + 0.28 * nearness)).astype(np.float32)


def local_level_shares(value: np.ndarray) -> np.ndarray:
    """The five levels as soft targets, along a new last axis."""
    above = 1 / (1 + np.exp((np.array(_LEVEL_EDGES) - value[..., None]) / 0.02))
    return -np.diff(above, prepend=1, append=0).astype(np.float32)
