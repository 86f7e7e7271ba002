import numpy as np
import pytest

import workstation
from tests.helpers import pixels
from trainer.evaluation.minutiae import minutia_accuracy, points_of
from trainer.evaluation.suggesting import PATTERNS, bare_surfaces, patterned
from workstation.core.errors import UsageError
from workstation.core.image import MarkImage, resized
from workstation.core.maps import Box
from workstation.core.scale import Scale
from workstation.processing.adjustments import Adjustments
from workstation.processing.patterns import RemovePatterns
from workstation.quality import engine
from workstation.quality.library import find_model

PRINT, SCALE = pixels("clear-print")[60:412, 80:400], Scale(500, "user")
RESIDUE = 1 - PRINT / np.float32(255)


def suggested(image, scale=SCALE):
    steps = engine.suggest(find_model(), image, MarkImage(image).tones, scale)
    return steps, Adjustments(steps).apply(MarkImage(image), Box(0, 0, *image.shape[1::-1]))


def f1(images, ppi=500):
    truth = points_of(workstation.assess(PRINT, 500).minutiae)
    found = [points_of(workstation.assess(resized(image, 500 / ppi), 500).minutiae) for image in images]
    return minutia_accuracy([(truth[:1], truth[:1]), *((points, truth) for points in found)])["f1"]


@pytest.mark.parametrize("pattern", PATTERNS)
def test_it_brings_back_true_minutiae(pattern):
    rng = np.random.default_rng(3)
    marks = [patterned(rng, PATTERNS[pattern], RESIDUE * 0.6) for _ in range(3)]
    assert f1(suggested(mark)[1] for mark in marks) > f1(marks) + 0.15


def test_it_finds_a_mark_whose_pattern_hid_its_scale():
    lines = np.sin(np.add.outer(np.arange(352) * 0.35, np.arange(320) * 0.5))
    hidden = resized((160 - RESIDUE * 14 + lines * 70).astype(np.uint8), 2)
    assert workstation.assess(hidden, 1000).quality is None
    assert f1([suggested(hidden, None)[1]], 1000) > 0.7


def test_it_leaves_the_ridges_of_a_clear_print_alone():
    steps, result = suggested(PRINT)
    assert not any(isinstance(step, RemovePatterns) for step in steps) and f1([result]) > 0.9


def test_neither_it_nor_any_step_makes_a_usable_mark_of_a_bare_surface():
    figures = bare_surfaces(np.random.default_rng(4), [], 3)
    # What is left of an uneven pattern can pass for a scrap of ridges, so Suggest must not fall for it.
    assert figures.pop("all offered peaks")["highest"] < 20
    assert [one["highest"] for one in figures.values()] == [0] * 5


def test_a_whole_page_is_refused():
    with pytest.raises(UsageError, match="Outline the mark first"):
        suggested(np.zeros((2000, 2000), np.uint8))
