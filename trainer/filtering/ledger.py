"""A matcher's right and wrong decisions, and what is left of them when images are set aside."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from trainer.evaluation.statistics import RESAMPLES
from workstation.formats.match_logs.log import MISS, Comparisons

HITS, MISSES, REJECTIONS, FALSE_MATCHES = range(4)


@dataclass(frozen=True, eq=False)
class Ledger:
    """Samples below `images` can be filtered; the others are references that always stay. Scores run from 0 to 1."""

    comparisons: Comparisons
    threshold: float
    images: int
    samples: int

    @classmethod
    def of(cls, comparisons: Comparisons, threshold: float, images: int) -> "Ledger":
        known = np.append(comparisons.score[comparisons.score != MISS], threshold)
        low, span = known.min(), np.ptp(known) or 1
        scaled = replace(
            comparisons, score=np.where(comparisons.score == MISS, -1e-9, (comparisons.score - low) / span)
        )
        return cls(scaled, float((threshold - low) / span), images, max(images, int(comparisons.reference.max()) + 1))

    @cached_property
    def margins(self) -> np.ndarray:
        """The paper's delta: positive for a right decision."""
        return (self.comparisons.score - self.threshold) * np.where(self.comparisons.mated, 1, -1)

    @cached_property
    def correct(self) -> np.ndarray:
        return (self.comparisons.score >= self.threshold) == self.comparisons.mated

    def _with_references(self, kept: np.ndarray) -> np.ndarray:
        return np.concatenate([kept, np.ones((self.samples - self.images, *kept.shape[1:]), kept.dtype)])

    def among(self, kept: np.ndarray) -> "Ledger":
        stays, pairs = self._with_references(kept), self.comparisons
        return replace(self, comparisons=pairs.where(stays[pairs.probe] & stays[pairs.reference]))

    @cached_property
    def _matrices(self) -> list[csr_array]:
        pairs = self.comparisons
        kinds = (
            pairs.mated & self.correct,
            pairs.mated & ~self.correct,
            ~pairs.mated & self.correct,
            ~pairs.mated & ~self.correct,
        )
        shape = self.images, self.samples
        return [
            csr_array((np.ones(rows.sum(), np.float32), (pairs.probe[rows], pairs.reference[rows])), shape)
            for rows in kinds
        ]

    def outcomes(self, kept: np.ndarray) -> np.ndarray:
        """For several choices of images at once (images x K): outcome x image x K counts, where both sides stay."""
        stays = self._with_references(kept.astype(np.float32))
        return np.stack([(matrix @ stays) * kept for matrix in self._matrices])

    @cached_property
    def all_outcomes(self) -> np.ndarray:
        return self.outcomes(np.ones((self.images, 1), bool))


def balanced_rate(totals: np.ndarray) -> np.ndarray:
    """The mean of the shares of mated and of other pairs decided rightly. NaN where no mated pair is left."""
    with np.errstate(invalid="ignore"):
        mated, others = (
            totals[right] / (totals[right] + totals[wrong])
            for right, wrong in ((HITS, MISSES), (REJECTIONS, FALSE_MATCHES))
        )
    return np.where(np.isnan(others), mated, (mated + others) / 2)


def plain_rate(totals: np.ndarray) -> np.ndarray:
    return (totals[HITS] + totals[REJECTIONS]) / np.maximum(totals.sum(0), 1)


def resampled(outcomes: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Totals (outcome x draw x K): the first draw is the data itself, the others are bootstrap draws of whole
    fingers.
    """
    _, numbers = np.unique(groups, return_inverse=True)
    count = numbers.max() + 1
    times = np.random.default_rng(0).multinomial(count, np.full(count, 1 / count), RESAMPLES)
    return np.vstack([np.ones(count), times]).astype(np.float32)[:, numbers] @ outcomes


def best_share(scores: np.ndarray, shares: np.ndarray | list[float]) -> np.ndarray:
    """Images x shares: whether each is among that share with the highest scores. Ties go by a seeded draw."""
    order = np.lexsort((np.random.default_rng(0).random(len(scores)), -scores))
    return np.argsort(order)[:, None] < np.rint(np.asarray(shares) * len(scores))
