import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from trainer.evaluation.discarding import compare_on_mated, error_versus_discard, partial_area
from trainer.evaluation.statistics import agreement, regression
from trainer.lab.sources import utilities
from trainer.splits import folds_of
from workstation.core.distribution import target_distribution
from workstation.formats.match_logs.log import MISS, Comparisons

QUALITY, ERRORS = np.array([10, 10, 30, 40, 50, 60, 70, 80, 90, 90]), np.array([1, 0, 1, 0, 0, 1, 0, 0, 0, 0], bool)


def test_error_versus_discard_on_a_worked_example():
    shares, rates = error_versus_discard(QUALITY, ERRORS)
    assert np.allclose([shares[:3], rates[:3]], [(0, 0.2, 0.3), (0.3, 0.25, 1 / 7)])
    assert partial_area(QUALITY, ERRORS, 0.3) == pytest.approx(0.085)
    at_50 = compare_on_mated({"model": QUALITY}, 1.0 - ERRORS, 0.5, np.arange(10))["cut_offs"][4]
    assert (at_50["discarded"]["value"], at_50["hits_lost"]["value"]) == (0.4, pytest.approx(2 / 7, abs=1e-5))


def test_regression_measures():
    true, predicted = np.array([10.0, 20, 30, 40]), np.array([12.0, 33, 27, 40])
    assert regression(predicted, true) == pytest.approx(
        {"mse": 45.5, "mae": 4.5, "r2": 1 - 45.5 / 125, "pearson": stats.pearsonr(predicted, true)[0], "spearman": 0.8}
    )


def test_a_calibrated_model_covers_nine_scores_in_ten():
    rng = np.random.default_rng(0)
    centres = rng.uniform(30, 70, (400, 1))
    scores = rng.normal(centres, 8, (400, 3))
    coverage = agreement(target_distribution(centres, 8), target_distribution(scores), scores, np.arange(400))[
        "interval_coverage"
    ]
    assert 0.87 < coverage["low"] < coverage["value"] < coverage["high"] < 0.94


@given(st.lists(st.integers(0, 12), min_size=1, max_size=60), st.integers(2, 6))
def test_no_group_is_on_two_sides_of_a_split(groups, count):
    folds = folds_of(np.array(groups), count)
    assert len(set(zip(groups, folds, strict=True))) == len(set(groups))
    assert set(folds) == set(range(min(count, len(set(groups)))))


def test_a_miss_has_the_lowest_utility():
    found = utilities(Comparisons(np.arange(4), np.arange(4, 8), np.array([MISS, 5, 900, 40]), np.ones(4, bool)))
    assert found[0] == 1 < found[1] < found[3] < found[2] < 100
