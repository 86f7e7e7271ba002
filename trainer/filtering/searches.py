"""A log as searches for a finger that is enrolled, each of which hits or misses."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.stats import rankdata

from workstation.core.errors import UsageError
from workstation.formats.match_logs.log import MISS, Comparisons
from workstation.formats.match_logs.pairing import pair_numbers


def is_listed_both_ways(pairs: Comparisons) -> np.ndarray:
    return np.isin(pair_numbers(pairs.reference, pairs.probe), pair_numbers(pairs.probe, pairs.reference))


@dataclass(frozen=True, eq=False)
class Searches:
    """`lead` is by how much the mate cleared the threshold or its rivals.

    Where the log compares a set of images with itself, each mated pair is a search from both sides, with only that
    mate enrolled, and each side has a `weight` of a half. Otherwise a probe is one search, and its best mate counts.
    """

    probe: np.ndarray
    reference: np.ndarray
    lead: np.ndarray
    is_hit: np.ndarray
    weight: np.ndarray
    images: int

    @classmethod
    def of(cls, pairs: Comparisons, images: int, threshold: float, rank: int | None) -> "Searches":
        mated = pairs.where(pairs.mated)
        is_two_sided = is_listed_both_ways(mated)
        best_first = np.argsort(-mated.score, kind="stable")
        is_best = np.zeros(len(best_first), bool)
        is_best[best_first[np.unique(mated.probe[best_first], return_index=True)[1]]] = True
        searched = is_two_sided | is_best
        mated = mated.where(searched)
        if rank:
            rival, lowest = _rival_at(rank, pairs, images)[mated.probe], pairs.score[pairs.score != MISS].min()
            lead, is_hit = mated.score - np.maximum(rival, lowest), mated.score > rival
        else:
            lead, is_hit = mated.score - threshold, mated.score >= threshold
        return cls(mated.probe, mated.reference, lead, is_hit, np.where(is_two_sided[searched], 0.5, 1), images)

    def among(self, used: np.ndarray) -> "Searches":
        """Without those that involve any other image, and with the used ones numbered anew."""
        rows = used[self.probe] & np.append(used, True)[np.minimum(self.reference, self.images)]
        columns = {name: getattr(self, name)[rows] for name in ("reference", "lead", "is_hit", "weight")}
        return replace(self, probe=np.cumsum(used)[self.probe[rows]] - 1, images=int(used.sum()), **columns)

    def total(self, values: np.ndarray | float = 1) -> np.ndarray:
        """For each image."""
        return np.bincount(self.probe, self.weight * values, self.images)

    @property
    def was_searched(self) -> np.ndarray:
        return self.total() > 0

    def _mean(self, values: np.ndarray) -> np.ndarray:
        return self.total(values) / np.maximum(self.total(), 1e-9)

    @property
    def hit_rate(self) -> np.ndarray:
        return self._mean(self.is_hit)

    @property
    def success(self) -> np.ndarray:
        """Half by hits and half by their leads, since a narrow miss tells more than a bare no."""
        return (self.hit_rate + self._mean(rankdata(self.lead) / max(len(self.lead), 1))) / 2


def _rival_at(rank: int, pairs: Comparisons, images: int) -> np.ndarray:
    """For each probe, the score that its mate must beat: a tie is no hit. `MISS` where the list is shorter."""
    others = pairs.where(~pairs.mated)
    if not len(others.score):
        raise UsageError("This log lists only mates, so it cannot tell their rank. Leave out the rank.")
    order = np.lexsort((-others.score, others.probe))
    counts = np.bincount(others.probe, minlength=images)
    is_long, scores = counts >= rank, np.full(images, MISS)
    scores[is_long] = others.score[order[(np.cumsum(counts) - counts)[is_long] + rank - 1]]
    return scores
