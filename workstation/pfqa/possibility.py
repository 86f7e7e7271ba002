"""Possibility distributions, and the pair of them that describes effective and ineffective images."""

from dataclasses import dataclass, replace

import numpy as np

_GRID = 48
_CONFUSED_OVERLAP = 0.8


def to_possibility(counts: np.ndarray) -> np.ndarray:
    """Dubois and Prade's transform along the last axis: each value's probability, capped by each other's, summed."""
    shares = counts / counts.sum(-1, keepdims=True)
    return np.minimum(shares[..., :, None], shares[..., None, :]).sum(-1)


def specificity(possibility: np.ndarray) -> np.ndarray:
    """With equal weights: the peak less the mean of the rest."""
    peak = possibility.max(-1)
    return peak - (possibility.sum(-1) - peak) / (possibility.shape[-1] - 1)


@dataclass(frozen=True)
class QualityModels:
    """Both distributions at even steps from `low` to `high`, and level beyond."""

    low: float
    high: float
    effective: list[float]
    ineffective: list[float]

    @classmethod
    def fitted(cls, values: np.ndarray, is_effective: np.ndarray) -> "QualityModels":
        """Histograms of a few dozen images are ragged, so each is smoothed with Silverman's bandwidth."""
        width = 1.06 * (float(values.std()) or 1e-3) * len(values) ** -0.2
        grid = np.linspace(values.min() - 2 * width, values.max() + 2 * width, _GRID)
        nearness = np.exp(-0.5 * np.square((grid - values[:, None]) / width)) + 1e-12
        models = to_possibility(np.stack([nearness[is_effective].sum(0), nearness[~is_effective].sum(0)]))
        return cls(float(grid[0]), float(grid[-1]), *models.round(9).tolist())

    @classmethod
    def meeting_at(cls, cut: float, grid: np.ndarray, width: float) -> "QualityModels":
        """Each is fully possible on its own side of `cut`, and fades on the other, so score_Q rises strictly."""
        beyond = (grid - cut) / width
        effective, ineffective = np.exp(np.minimum([beyond, -beyond], 0)).tolist()
        return cls(float(grid[0]), float(grid[-1]), effective, ineffective)

    @property
    def grid(self) -> np.ndarray:
        return np.linspace(self.low, self.high, len(self.effective))

    @property
    def rises(self) -> bool:
        """Whether effective images have the higher values."""
        return bool(np.argmax(self.effective) > np.argmax(self.ineffective))

    @property
    def is_confused(self) -> bool:
        pair = np.array([self.effective, self.ineffective])
        return bool(np.ptp(pair.argmax(1)) == 0 or pair.min(0).sum() / pair.max(0).sum() > _CONFUSED_OVERLAP)

    def corrected(self) -> "QualityModels":
        """Figure 11: past its peak, on the side away from the other model, each stays fully possible."""
        steps = np.arange(len(self.effective)) * (1 if self.rises else -1)
        effective = np.where(steps > steps[np.argmax(self.effective)], 1, self.effective)
        ineffective = np.where(steps < steps[np.argmax(self.ineffective)], 1, self.ineffective)
        return replace(self, effective=effective.tolist(), ineffective=ineffective.tolist())

    def project(self, values: np.ndarray) -> np.ndarray:
        """EQ and IQ, along a new first axis."""
        return np.array([np.interp(values, self.grid, model) for model in (self.effective, self.ineffective)])
