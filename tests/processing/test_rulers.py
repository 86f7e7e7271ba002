import math

import cv2
import numpy as np
import pytest

from tests.helpers import pixels
from trainer.evaluation.ruler_photographs import METRIC, NOT_METRIC, Graduation, lay_ruler, photographed
from trainer.evaluation.rulers import busy_scene
from workstation.processing.rulers import find_ruler

RIDGES = pixels("clear-print")


def scene_with(graduation, ppi, shape=(800, 1000), tilt=0, seed=0):
    rng = np.random.default_rng([seed, ppi])
    scene = busy_scene(rng, shape, ppi, RIDGES)
    to_mm = lay_ruler(rng, scene, ppi, graduation, tilt) if graduation else None
    return photographed(rng, scene, ppi), to_mm


@pytest.mark.parametrize("kind", METRIC)
@pytest.mark.parametrize("ppi", [300, 470, 720])
def test_a_millimetre_ruler_gives_its_scale(kind, ppi):
    assert find_ruler(scene_with(METRIC[kind], ppi)[0]).scale.ppi == pytest.approx(ppi, rel=0.003)


def test_a_close_up_of_sixteen_bits():
    scene = cv2.cvtColor(scene_with(METRIC["millimetres"], 1000, (1000, 1200))[0], cv2.COLOR_RGB2GRAY)
    assert find_ruler(cv2.resize(scene, None, fx=4, fy=4) * np.uint16(12)).scale.ppi == pytest.approx(4000, rel=0.003)


def test_under_perspective_the_length_is_right_and_the_unevenness_is_told():
    scene, to_mm = scene_with(METRIC["millimetres"], 400, tilt=25, seed=1)
    ruler = find_ruler(scene)
    start, end = cv2.perspectiveTransform(np.array([[ruler.start, ruler.end]]), to_mm)[0]
    assert math.dist(start, end) == pytest.approx(ruler.millimetres, rel=0.003) and ruler.unevenness > 0.02


@pytest.mark.parametrize("kind", [*NOT_METRIC, "only ridges, printing and barcodes"])
def test_nothing_else_is_taken_for_millimetres(kind):
    assert [find_ruler(scene_with(NOT_METRIC.get(kind), ppi)[0]) for ppi in (310, 500)] == [None, None]


def test_long_tenths_of_an_inch_give_way_to_the_ridges_or_to_a_millimetre_ruler_beside_them():
    inches, _ = scene_with(Graduation(2.54, {10: 1.8, 5: 1.4, 1: 1}, (4, 4)), 300)
    assert find_ruler(inches).scale.ppi == pytest.approx(762, rel=0.01)  # nothing in the ruler itself tells
    assert find_ruler(inches, ridge_ppi=330) is None
    both = np.hstack([inches, scene_with(METRIC["millimetres"], 300, (800, 400))[0]])
    assert find_ruler(both).scale.ppi == pytest.approx(300, rel=0.003)


@pytest.mark.parametrize("shape", [(1, 1), (5, 4000), (32, 32), (200, 200, 3)])
def test_tiny_and_flat_images_have_none(shape):
    assert find_ruler(np.zeros(shape, np.uint8)) is None
