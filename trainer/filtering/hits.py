"""What the filter would have done for a log's searches, and how true its chances were. All on held-out fingers."""

from dataclasses import dataclass

import numpy as np

from trainer.evaluation.statistics import Estimate, bootstrap
from trainer.filtering.held_out import HeldOut
from trainer.filtering.ledger import best_share
from trainer.filtering.study import Study

SAVED_SHARES = np.linspace(0, 1, 21)
_MOST_BINS, _FEWEST_BINS, _IMAGES_IN_A_BIN = 10, 3, 80


def ordering(scores: np.ndarray, hits: np.ndarray, misses: np.ndarray) -> float:
    """How often a search that hits is ranked above one that misses, with ties as half: the area under the ROC."""
    places = np.unique(scores, return_inverse=True)[1]
    hits, misses = np.bincount(places, hits), np.bincount(places, misses)
    return float(hits @ (np.cumsum(misses) - misses / 2) / (hits.sum() * misses.sum()))


@dataclass(frozen=True)
class Bin:
    foretold: float
    seen: Estimate


def mean_gap(bins: list[Bin]) -> float:
    """In percentage points."""
    return 100 * float(np.mean([abs(one.foretold - (one.seen["value"] or 0)) for one in bins]))


@dataclass(frozen=True, eq=False)
class Record:
    """One row for each image that was searched."""

    hits: np.ndarray
    searches: np.ndarray
    fingers: np.ndarray
    quality: np.ndarray
    order: np.ndarray
    effective: np.ndarray
    chance: np.ndarray
    plain_chance: np.ndarray

    @classmethod
    def of(cls, study: Study, held_out: HeldOut) -> "Record":
        searches = study.searches
        logged = searches.total(searches.is_hit), searches.total(), study.groups, study.measures["quality"]
        judged = held_out.order, held_out.effective, held_out.chance, held_out.plain_chance
        return cls(*(column[searches.was_searched] for column in (*logged, *judged)))

    def figures(self) -> dict[str, Estimate]:
        kept_by_score = best_share(self.quality, [float(self.effective.mean())])[:, 0]

        def measures(rows: np.ndarray) -> dict[str, float]:
            hits, misses = self.hits[rows], self.searches[rows] - self.hits[rows]
            rate = hits / self.searches[rows]

            def brier(chance: np.ndarray) -> float:
                return float(np.mean(rate * (1 - chance[rows]) ** 2 + (1 - rate) * chance[rows] ** 2))

            own, plain = (ordering(scores[rows], hits, misses) for scores in (self.order, self.quality))
            return {
                "ordering": own,
                "plain ordering": plain,
                "gain": own - plain,
                "gain over luck": own - 0.5,
                "lost": hits[~self.effective[rows]].sum() / hits.sum(),
                "plain lost": hits[~kept_by_score[rows]].sum() / hits.sum(),
                "brier": brier(self.chance),
                "plain brier": brier(self.plain_chance),
            }

        return bootstrap(measures, self.fingers)

    def hits_lost(self, scores: np.ndarray) -> list[Estimate]:
        """At each of `SAVED_SHARES`, when the lowest scores are set aside."""
        set_aside = ~best_share(scores, 1 - SAVED_SHARES)

        def measures(rows: np.ndarray) -> dict[str, float]:
            hits = np.bincount(rows, self.hits[rows], len(self.hits))
            return dict(zip(map(str, SAVED_SHARES), hits @ set_aside / hits.sum(), strict=True))

        return list(bootstrap(measures, self.fingers).values())

    def reliability(self, chance: np.ndarray) -> list[Bin]:
        """Groups of equal size, from the least chance to the greatest."""
        count = int(np.clip(len(chance) // _IMAGES_IN_A_BIN, _FEWEST_BINS, _MOST_BINS))
        groups = np.array_split(np.argsort(chance, kind="stable"), min(count, len(chance)))
        return [Bin(float(chance[rows].mean()), self._seen(rows)) for rows in groups]

    def _seen(self, group: np.ndarray) -> Estimate:
        rates = self.hits[group] / self.searches[group]
        return bootstrap(lambda rows: {"rate": rates[rows].mean()}, self.fingers[group])["rate"]
