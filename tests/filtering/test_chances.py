"""The statistics, on made-up measures and matchers whose true chances are known."""

from pathlib import Path

import numpy as np
import pytest
from scipy.special import expit

from trainer.filtering import wording
from trainer.filtering.fitting import Lesson, Method, fit_filter
from trainer.filtering.held_out import cross_fit
from trainer.filtering.hits import Record, ordering
from trainer.filtering.ledger import Ledger
from trainer.filtering.searches import Searches
from trainer.filtering.study import Study
from trainer.watcher import Watcher
from workstation.core.errors import UsageError
from workstation.formats.match_logs.log import MISS, Comparisons
from workstation.pfqa import measuring
from workstation.pfqa.fusion import PLAIN_SCORE

TASTES = {
    "the score": lambda m: (m["quality"] - 50) / 12,
    "a ceiling": lambda m: np.minimum((m["quality"] - 25) / 5, 0.8),
    "area": lambda m: (m["quality"] - 50) / 25 + (m["ridge area"] - 50) / 15,
    "texture": lambda m: (m["quality"] - 50) / 25 - (m["6_7"] - 50) / 15,
}


def marks(count, seed):
    rng = np.random.default_rng(seed)
    return {name: rng.uniform(1, 99, count) for name in measuring.NAMES}


def study_of(taste, count, seed=0):
    measures, probes = marks(count, seed), np.arange(count)
    scores = TASTES[taste](measures) + np.random.default_rng(seed + 100).logistic(size=count)
    pairs = Comparisons(probes, probes + count, scores, np.ones(count, bool))
    searches = Searches.of(pairs, count, 0, None)
    return Study([Path()] * count, probes // 2, measures, Ledger.of(pairs, 0, count), 0, searches, None, 0)


def fitted_to(study):
    return fit_filter(Lesson.of(study, np.ones(len(study.paths), bool), Method()), Method())


def listed(*rows):
    probe, reference, score, mated = map(np.array, zip(*rows, strict=True))
    return Comparisons(probe, reference, score.astype(float), mated > 0)


LISTS = listed(
    *((0, 10, 9, 1), (0, 11, 8, 0), (0, 12, 7, 0)),
    *((1, 10, 9, 0), (1, 11, 8, 1), (1, 12, 7, 0)),
    *((2, 10, 0, 0), (2, 11, 0, 0), (2, 12, 0, 1)),  # a tie
    *((3, 10, 5, 0), (3, 13, MISS, 1)),
    *((4, 14, MISS, 1), (4, 15, 3, 1), (4, 10, 2, 0)),  # enrolled twice, and found once
)


@pytest.mark.parametrize(
    ("rank", "hits"), [(None, [1, 1, 0, 0, 0]), (1, [1, 0, 0, 0, 1]), (2, [1, 1, 0, 0, 1]), (20, [1, 1, 1, 0, 1])]
)
def test_a_hit_by_threshold_and_by_rank(rank, hits):
    searches = Searches.of(LISTS, 5, 8, rank)
    assert searches.hit_rate.tolist() == hits and searches.total().tolist() == [1] * 5


def test_a_rank_needs_rivals():
    with pytest.raises(UsageError, match="only mates"):
        Searches.of(LISTS.where(LISTS.mated), 5, 8, 1)


def test_a_pair_within_one_set_counts_once():
    pairs = listed((0, 1, 9, 1), (0, 2, 1, 1), (1, 2, 9, 1), (2, 0, 1, 1), (0, 3, 2, 0), (3, 1, 2, 0))
    searches = Searches.of(pairs.from_both_sides(), 4, 5, None)
    assert (searches.total().sum(), searches.total(searches.is_hit).sum()) == (3, 2)
    assert searches.among(np.array([0, 1, 1, 1], bool)).hit_rate.tolist() == [1, 1, 0]


def test_ordering_counts_a_tie_as_half():
    assert ordering(np.array([1, 2, 2, 3]), np.array([0, 1, 0, 1]), np.array([1, 0, 1, 0])) == 3.5 / 4


@pytest.mark.parametrize("count", [30, 80, 500])
def test_with_nothing_to_learn_it_ranks_as_the_score_does(count):
    fitted, fresh = fitted_to(study_of("the score", count)), marks(500, 9)
    assert fitted.terms == PLAIN_SCORE and not fitted.reads_pixels
    order = np.argsort(fresh["quality"])
    assert (np.diff(fitted.scores(fresh)[order]) > 0).all() and (np.diff(fitted.chances(fresh)[0][order]) >= 0).all()


@pytest.mark.parametrize(("taste", "least_gain"), [("the score", 0), ("a ceiling", 0), ("area", 0.1), ("texture", 0.1)])
def test_chances_are_true_on_new_marks_and_tastes_are_learnt(taste, least_gain):
    fitted, fresh = fitted_to(study_of(taste, 600)), marks(3000, 9)
    true, (chance, low, high) = expit(TASTES[taste](fresh)), fitted.chances(fresh)
    gaps = [abs((chance - true)[rows].mean()) for rows in np.array_split(np.argsort(chance), 10)]
    assert np.mean(gaps) < 0.05 and (low <= chance).all() and (chance <= high).all()
    own, plain = (ordering(scores, true, 1 - true) for scores in (fitted.scores(fresh), fresh["quality"]))
    assert own >= plain + least_gain - 1e-9


def test_no_more_is_promised_than_the_log_has_shown():
    study = study_of("the score", 60)
    study.measures["quality"][:] /= 4
    chance, _, high = fitted_to(study).chances({"quality": np.array([26, 95]), "ridge area": np.ones(2)})
    assert chance[0] == chance[1] and high[0] < high[1]


def test_the_interval_holds_the_true_chance_and_narrows_with_more_searches():
    fresh = marks(200, 9)
    true = expit(TASTES["the score"](fresh))
    small = np.array([fitted_to(study_of("the score", 38, seed)).chances(fresh) for seed in range(20)])
    assert ((small[:, 1] <= true) & (true <= small[:, 2])).mean() > 0.9
    _, low, high = fitted_to(study_of("the score", 600)).chances(fresh)
    assert (high - low).mean() < (small[:, 2] - small[:, 1]).mean() / 2


@pytest.mark.parametrize(
    ("taste", "count", "method", "opening"),
    [
        ("area", 300, "fused", "Better than the quality score alone"),
        ("the score", 100, "fused", "Better than no filter, but cannot tell it from the quality score"),
        ("the score", 100, "paper", "Worse than the quality score alone"),
        ("the score", 14, "fused", "Cannot tell"),
    ],
)
def test_the_conclusion(taste, count, method, opening):
    study = study_of(taste, count)
    record = Record.of(study, cross_fit(study, Method(method), Watcher()))
    assert wording.conclusion(record, record.figures())[0].startswith(opening)
