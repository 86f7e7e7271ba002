import cv2
import numpy as np
import pytest
from skimage.feature import graycomatrix, graycoprops

from tests.helpers import pixels
from trainer.evaluation.decisions import decision_threshold
from trainer.filtering.ground_truth import qs_i, qs_pi, share_to_keep
from trainer.filtering.ledger import Ledger, balanced_rate, plain_rate
from workstation.formats.match_logs.log import Comparisons
from workstation.pfqa import texture
from workstation.pfqa.possibility import QualityModels, specificity, to_possibility
from workstation.pfqa.rivals import classical_measures

# The decisions of the paper's Table 1: two fingers, and one false match, between the first image and the last.
TABLE_1 = Comparisons(
    np.array([0, 0, 0, 1, 1, 2]),
    np.array([1, 2, 3, 2, 3, 3]),
    np.array([0.9, 0.2, 0.7, 0.1, 0.3, 0.6]),
    np.array([1, 0, 0, 0, 0, 1], bool),
).from_both_sides()


def test_quality_scores_worked_by_hand():
    ledger = Ledger(TABLE_1, 0.5, 4, 4)
    assert qs_i(ledger) * 3 == pytest.approx([2, 3, 3, 2])
    # Right decisions are 2, 3, 3, 2 and wrong ones 1, 0, 0, 1. Each term is a margin times its alpha.
    expected = [
        0.4 * 3 / 4 + 0.3 * 3 / 4 - 0.2 * 2 / 2,
        0.4 * 4 / 3 + 0.4 + 0.2 * 4 / 3,
        0.3 * 4 / 3 + 0.4 + 0.1 * 4 / 3,
        -0.2 + 0.2 * 3 / 4 + 0.1 * 3 / 4,
    ]
    assert qs_pi(ledger) * 3 == pytest.approx(expected)


def test_rates_and_thresholds():
    ledger = Ledger(TABLE_1, 0.5, 4, 4)
    totals = ledger.outcomes(np.array([[1, 1], [1, 1], [1, 1], [1, 0]], bool)).sum(1)
    assert (balanced_rate(totals), plain_rate(totals)) == (pytest.approx([0.875, 1]), pytest.approx([5 / 6, 1]))
    assert decision_threshold(TABLE_1, 0.42) == 0.42
    overlapping = Comparisons(np.arange(8), np.arange(8), np.array([3.0, 5.5, 7, 8, 1, 2, 4, 6]), np.arange(8) < 4)
    assert decision_threshold(overlapping) == 4.75
    everyone = np.ones(4, bool)
    assert share_to_keep(ledger, qs_pi(ledger), everyone, "best") == pytest.approx(0.86)
    assert share_to_keep(ledger, qs_pi(ledger), everyone, "erc") == pytest.approx(0.88)


def test_attributes_equal_scikit_images():
    lines = texture.skeleton(pixels("clear-print")[150:250, 180:300].astype(np.float32))
    ours = texture.statistics(*texture.co_occurrences(lines))
    theirs = {"ASM": "angular second moment"} | {
        name: name
        for name in ("contrast", "correlation", "homogeneity", "dissimilarity", "mean", "variance", "entropy")
    }
    assert ours.shape == (16, 19, 5, 6)
    for offset, (down, right) in enumerate(texture.OFFSETS):
        matrix = graycomatrix(
            lines[48:80, 16:48].astype(np.uint8),
            [np.hypot(down, right)],
            [np.arctan2(down, right)],
            2,
            symmetric=True,
            normed=True,
        )
        for prop, name in theirs.items():
            assert ours[offset, texture.STATISTICS.index(name), 3, 1] == pytest.approx(graycoprops(matrix, prop)[0, 0])


def test_possibility_and_specificity():
    assert to_possibility(np.array([5, 3, 2, 0])) == pytest.approx([1, 0.8, 0.6, 0])
    assert specificity(np.array([[1, 0, 0, 0], [1, 1, 1, 1], [1, 0.8, 0.6, 0]])) == pytest.approx([1, 0, 1 - 1.4 / 3])


@pytest.mark.parametrize("direction", [1, -1])
def test_shape_correction_completes_both_ends(direction):
    values, is_effective = np.random.default_rng(0).normal(0.5, 0.03, 200), np.arange(200) < 100
    assert QualityModels.fitted(np.tile(values[:100], 2), is_effective).is_confused
    models = QualityModels.fitted(values + 0.2 * direction * is_effective, is_effective)
    assert not models.is_confused
    assert models.corrected().project(np.array([0.0, 1.0])[::direction]).round(2).tolist() == [[0, 1], [1, 0]]


def test_classical_measures_prefer_the_clear_print():
    clear = pixels("clear-print")
    noise = cv2.GaussianBlur(np.random.default_rng(0).normal(0, 200, clear.shape), (0, 0), 2)
    good = classical_measures(clear)
    poor = classical_measures((cv2.GaussianBlur(clear, (0, 0), 3) + noise).clip(0, 255))
    assert all(good[name] > poor[name] for name in ("OCL", "LCS", "OFL", "Gabor-Shen"))
