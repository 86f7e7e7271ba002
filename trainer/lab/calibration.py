"""How a lab's scores lie against a model's: a rising curve, and the spread around it."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import lsq_linear

from workstation.core.distribution import SCORES, target_distribution

_KNOTS = np.linspace(1, 100, 12)
_STIFFNESS, _PULL_TO_SLOPE_ONE = 1.0, 0.15


def _ramps(scores: np.ndarray) -> np.ndarray:
    steps = np.clip((scores[:, None] - _KNOTS[:-1]) / np.diff(_KNOTS), 0, 1)
    return np.column_stack([np.ones(len(scores)), steps])


@dataclass(frozen=True)
class Calibration:
    centres: np.ndarray
    sigmas: np.ndarray

    @classmethod
    def fitted(cls, model_scores: np.ndarray, targets: np.ndarray) -> "Calibration":
        """Where the lab gave no scores, the curve goes on parallel to the model's own."""
        rises = np.eye(len(_KNOTS))[1:]
        bends = np.diff(rises, axis=0)
        design = np.vstack([_ramps(model_scores), _STIFFNESS * bends, _PULL_TO_SLOPE_ONE * rises])
        wanted = np.concatenate([targets @ SCORES, np.zeros(len(bends)), _PULL_TO_SLOPE_ONE * np.diff(_KNOTS)])
        weights = lsq_linear(design, wanted, ([-np.inf] + [0.3] * len(rises), np.inf)).x
        spread = (targets * np.square(SCORES - (_ramps(model_scores) @ weights)[:, None])).sum(1)
        nearness = np.exp(-0.5 * np.square((_KNOTS[:, None] - model_scores) / 15)) + 1e-3
        return cls(_ramps(_KNOTS) @ weights, np.sqrt(nearness @ spread / nearness.sum(1)))

    def targets(self, model_scores: np.ndarray) -> np.ndarray:
        centres, sigmas = (np.interp(model_scores, _KNOTS, values)[:, None] for values in (self.centres, self.sigmas))
        return target_distribution(centres.clip(1, 100), np.maximum(sigmas, 1))
