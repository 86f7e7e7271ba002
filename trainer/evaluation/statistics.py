"""Measures of agreement, and bootstrap intervals around any measure."""

import warnings
from collections.abc import Callable, Mapping
from typing import TypedDict

import numpy as np
from scipy.stats import rankdata

from workstation.core.distribution import SCORES, central_interval

RESAMPLES = 300


class Estimate(TypedDict):
    """A value with its 95% interval; None where the data cannot give one."""

    value: float | None
    low: float | None
    high: float | None


def pearson(first: np.ndarray, second: np.ndarray) -> float:
    varied = len(first) > 1 and np.ptp(first) and np.ptp(second)
    return float(np.corrcoef(first, second)[0, 1]) if varied else float("nan")


def spearman(first: np.ndarray, second: np.ndarray) -> float:
    return pearson(rankdata(first), rankdata(second))


def regression(predicted: np.ndarray, true: np.ndarray) -> dict[str, float]:
    mse = float(np.square(predicted - true).mean())
    return {
        "mse": mse,
        "mae": float(np.abs(predicted - true).mean()),
        "r2": 1 - mse / float(true.var()) if np.ptp(true) else float("nan"),
        "pearson": pearson(predicted, true),
        "spearman": spearman(predicted, true),
    }


def kl_divergence(predicted: np.ndarray, targets: np.ndarray) -> np.ndarray:
    return (targets * np.log(np.maximum(targets, 1e-12) / np.maximum(predicted, 1e-12))).sum(1)


def agreement(
    predicted: np.ndarray, targets: np.ndarray, scores: np.ndarray, groups: np.ndarray
) -> dict[str, Estimate]:
    """From distributions (N x 100) and the graders' own scores (N x graders, NaN where there is none)."""
    means, true_means, divergence = predicted @ SCORES, targets @ SCORES, kl_divergence(predicted, targets)
    low, high = central_interval(predicted)
    inside = ((scores >= low[:, None] - 0.5) & (scores <= high[:, None] + 0.5)).sum(1)
    given = (~np.isnan(scores)).sum(1)

    def measures(rows: np.ndarray) -> dict[str, float]:
        spread = {"kl": divergence[rows].mean(), "interval_coverage": inside[rows].sum() / given[rows].sum()}
        return regression(means[rows], true_means[rows]) | spread

    return bootstrap(measures, groups)


def bootstrap(
    measures: Callable[[np.ndarray], Mapping[str, float]], groups: np.ndarray, resamples: int = RESAMPLES
) -> dict[str, Estimate]:
    """`measures` takes row numbers. Whole groups are drawn, since one finger's images are not independent."""
    _, numbers = np.unique(groups, return_inverse=True)
    count, rows = numbers.max() + 1, np.arange(len(groups))
    rng = np.random.default_rng(0)
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
        times_drawn = (np.bincount(rng.integers(count, size=count), minlength=count) for _ in range(resamples))
        drawn = [measures(np.repeat(rows, times[numbers])) for times in times_drawn]
        return {
            name: _estimate(value, *np.nanpercentile([draw[name] for draw in drawn], (2.5, 97.5)))
            for name, value in measures(rows).items()
        }


def _estimate(*numbers: float) -> Estimate:
    value, low, high = (round(float(number), 5) if np.isfinite(number) else None for number in numbers)
    return {"value": value, "low": low, "high": high}
