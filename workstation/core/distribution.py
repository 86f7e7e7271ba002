"""Quality as a probability for each of the scores 1 to 100 (pAFQA, section 3)."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from workstation.core.levels import BINS

SCORES = np.arange(1, BINS + 1)


@dataclass(frozen=True)
class Summary:
    mean: float
    sd: float
    median: int
    interval: tuple[int, int]


def summarise(distribution: np.ndarray) -> Summary:
    """The mean is Equation 2; the interval is the central 90%."""
    mean = float(distribution @ SCORES)
    low, high = central_interval(distribution)
    sd = float(np.sqrt(distribution @ (SCORES - mean) ** 2))
    return Summary(mean, sd, int(_quantile(distribution, 0.5)), (int(low), int(high)))


def _quantile(distributions: np.ndarray, share: float) -> np.ndarray:
    return (distributions.cumsum(-1) < share).sum(-1) + 1


def central_interval(distributions: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return _quantile(distributions, 0.05), _quantile(distributions, 0.95)


def target_distribution(scores: ArrayLike, sigmas: ArrayLike = 1.0) -> np.ndarray:
    """Equation 4: the mean of one discrete normal for each grader. NaN stands for a grader who gave no score.

    Each normal is scaled to sum to one, so that a score at the end of the scale keeps its full weight.
    """
    centres, widths = np.broadcast_arrays(np.asarray(scores, float), np.asarray(sigmas, float))
    exponents = -0.5 * ((SCORES - centres[..., None]) / widths[..., None]) ** 2
    normals = np.exp(exponents - exponents.max(-1, keepdims=True))
    return np.nanmean(normals / normals.sum(-1, keepdims=True), axis=-2)


def from_tenths(score: float) -> tuple[float, float]:
    """A score from 1 to 10 stands at the centre of its tenth, with the sigma of an even spread over it."""
    return score * 10 - 4.5, 10 / 12**0.5
