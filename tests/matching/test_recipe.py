import numpy as np
import pytest

from trainer.matcher.measuring import equal_error_rate, rank_figures
from trainer.matcher.recipe import Impression, Recipe
from trainer.matcher.samples import Sample
from trainer.matcher.variation import Stretch
from trainer.points import as_points
from workstation.core.ridges import SPACING
from workstation.matching import compare, score_prints
from workstation.matching.template import template_of
from workstation.matching.weights import load_weights, write_weights


def test_a_small_run_of_the_recipe_learns_to_tell_unseen_fingers_apart(impressions, tmp_path):
    def taken(places):
        return [
            Impression(Sample(f"set/{finger}_{place}", 50, one.ridges, one.ridges.minutiae), one.ridges)
            for finger in range(5)
            for place in places
            if (one := impressions[finger][place]).ridges
        ]

    write_weights(
        path := tmp_path / "weights", Recipe(taken((0, 1)), taken((2, 3)), np.random.default_rng(0), 0.02).fit()
    )
    weights = load_weights(path)
    assert {name: values.shape for name, values in weights.items()} == {
        name: values.shape for name, values in load_weights().items()
    }
    prints, marks = ([template_of(finger[place].ridges, weights) for finger in impressions[5:]] for place in (0, 2))
    assert [score_prints(mark, prints, weights=weights).argmax() for mark in marks] == [0, 1, 2]


def test_stretching_moves_minutiae_flow_and_spacing_together(known):
    stretched = Stretch(np.random.default_rng(0), 4, 1.15)(known.ridges)
    comparison = compare(template_of(stretched, load_weights()), known)
    assert comparison.score > compare(known, known).score / 2
    widening = [np.median(one.cells[..., SPACING][one.cells.any(2)]) / 127 for one in (stretched, known.ridges)]
    assert widening[0] - widening[1] == pytest.approx(np.log(1.15), abs=0.04)


def test_equal_error_rate():
    assert equal_error_rate(np.array([5, 6, 7]), np.array([1, 2])) == 0
    assert equal_error_rate(np.array([1, 5, 6, 7]), np.array([0, 2, 3, 5.5])) == 0.25
    assert equal_error_rate(np.zeros(4), np.zeros(9)) == 0.5


def test_a_tie_is_a_miss_and_hits_below_a_quality_are_lost():
    marks = [Sample(f"set/{number}_1", quality, None, as_points([])) for number, quality in enumerate((25, 45, 70, 0))]
    figures = rank_figures(marks, np.array([9, 9, 5, -30]), np.array([[1, np.nan], [2, 3], [5, 0], [-30, -30]]))
    assert figures["rank 1"]["all"]["value"] == 0.5
    assert figures["hits lost below a quality of"] == {10: 0, 20: 0, 30: 0.5, 40: 0.5, 50: 1, 60: 1}
