"""Fits the chance of a hit to a score: a rising logistic curve, which bends only as far as the log demands."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit
from scipy.stats import beta

from workstation.pfqa.chance import HitCurve

_STEPS = 401
_PIECES = 8  # each with a slope of its own
# Priors, in log odds for one standard deviation of the scores: of the slope, and of its change between pieces.
_SLOPE, _SLOPE_DOUBT = 1.0, 3.0
_BEND_DOUBTS = {0.05: 1.5, 0.8: 0.0, 2.0: 0.0}  # each with its head start in evidence, so that straight wins a draw
_LEVEL_DOUBT = 3.0
_LEAST_SLOPE = 0.01  # so that the chance keeps the score's order
_LEAST_SPREAD = 5.0
_Z_95 = 1.96


def _design(scores: np.ndarray, edges: np.ndarray, centre: float, spread: float) -> np.ndarray:
    """A constant, and how far each score has come through each piece."""
    through = scores[:, None].clip(edges[:-1], edges[1:]) - np.clip(centre, edges[:-1], edges[1:])
    return np.column_stack([np.ones(len(scores)), through / spread])


def _precision(pieces: int, bend_doubt: float) -> np.ndarray:
    bends = np.diff(np.eye(pieces), axis=0)
    precision = np.zeros((pieces + 1, pieces + 1))
    precision[0, 0] = _LEVEL_DOUBT**-2
    precision[1:, 1:] = bends.T @ bends / bend_doubt**2 + 1 / (pieces * _SLOPE_DOUBT) ** 2
    return precision


@dataclass(frozen=True, eq=False)
class _Fit:
    """`evidence` is the log of how well its prior foretold the log, by Laplace's approximation."""

    weights: np.ndarray
    precision: np.ndarray
    covariance: np.ndarray
    evidence: float


def _fit(design: np.ndarray, hit_rate: np.ndarray, bend_doubt: float) -> _Fit:
    pieces = design.shape[1] - 1
    expected, precision = np.array([0, *[_SLOPE] * pieces]), _precision(pieces, bend_doubt)

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds, pull = design @ weights, precision @ (weights - expected)
        misfit = np.logaddexp(0, odds).sum() - hit_rate @ odds
        return misfit + (weights - expected) @ pull / 2, design.T @ (expit(odds) - hit_rate) + pull

    best = minimize(loss, expected, jac=True, bounds=[(None, None), *[(_LEAST_SLOPE, None)] * pieces])
    chances = expit(design @ best.x)
    covariance = np.linalg.inv((design.T * (chances * (1 - chances))) @ design + precision)
    return _Fit(
        best.x,
        precision,
        covariance,
        np.linalg.slogdet(covariance @ precision)[1] / 2 - best.fun + _BEND_DOUBTS[bend_doubt],
    )


def _curve(scores: np.ndarray, hit_rate: np.ndarray, fingers: np.ndarray, pieces: int) -> np.ndarray:
    grid, known = HitCurve.grid(_STEPS), scores if len(scores) else np.array([50.0])
    first, last = np.quantile(known, (0.02, 0.98))
    edges = np.array([-np.inf, *np.linspace(first, last, pieces + 1)[1:-1], np.inf])
    design, on_grid = (_design(x, edges, known.mean(), max(known.std(), _LEAST_SPREAD)) for x in (scores, grid))
    fit = max((_fit(design, hit_rate, doubt) for doubt in _BEND_DOUBTS), key=lambda one: one.evidence)
    # The interval is the wider of two: with the images taken as independent, and with only the fingers.
    independent, chances = fit.covariance, expit(design @ fit.weights)
    by_finger = np.zeros((len(fingers), pieces + 1))
    np.add.at(by_finger, np.unique(fingers, return_inverse=True)[1], design * (chances - hit_rate)[:, None])
    clustered = independent @ (by_finger.T @ by_finger + fit.precision) @ independent
    doubt = np.sqrt(np.max([((on_grid @ one) * on_grid).sum(1) for one in (independent, clustered)], 0))
    rows = expit((on_grid @ fit.weights)[:, None] + doubt[:, None] * (0, -_Z_95, _Z_95))
    best = min(int(np.searchsorted(grid, known.max())), _STEPS - 1)
    rows[best:, :2] = rows[best, :2]  # beyond the log's best mark, only the interval's high end promises more
    return rows


def _without_ridges(hit_rate: np.ndarray) -> list[float]:
    """Hopeless, unless the log shows that the matcher finds what the network does not."""
    hits, count = float(hit_rate.sum()), len(hit_rate)
    chance = hits / (count + 1)
    low, high = beta.ppf((0.025, 0.975), hits + 0.5, count - hits + 1)
    return [chance, min(float(low), chance), float(high)]


def fit_hit_curve(
    scores: np.ndarray, hit_rate: np.ndarray, has_ridges: np.ndarray, fingers: np.ndarray, may_bend: bool = True
) -> HitCurve:
    """One row for each image that was searched."""
    rows = _curve(scores[has_ridges], hit_rate[has_ridges], fingers[has_ridges], _PIECES if may_bend else 1)
    return HitCurve(rows.round(7).tolist(), _without_ridges(hit_rate[~has_ridges]))
