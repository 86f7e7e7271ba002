"""The fused score: the quality score, corrected for one matcher's tastes."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

FUSED_SCORE = "fused score"
LOWEST, HIGHEST = -50, 150


@dataclass(frozen=True)
class Term:
    """The points that a measure adds: straight between its `knots`, and level beyond them."""

    measure: str
    knots: list[float]
    points: list[float]


PLAIN_SCORE = [Term("quality", [0, 100], [0, 100])]


def fused_score(terms: list[Term], measures: Mapping[str, np.ndarray]) -> np.ndarray:
    """An image with no ridge detail comes last."""
    total = sum(np.interp(measures[term.measure], term.knots, term.points) for term in terms)
    return np.where(measures["ridge area"] > 0, np.clip(total, LOWEST, HIGHEST), LOWEST)
