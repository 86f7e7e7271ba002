import cv2
import numpy as np
import pytest
import torch
from skimage.morphology import skeletonize

import workstation
from tests.helpers import pixels, sample
from trainer.evaluation.minutiae import minutia_accuracy, points_of
from trainer.points import as_points, values_at
from trainer.simulation import second_recipe
from trainer.simulation.marks import simulate_bare_surface
from trainer.simulation.ridge_generator import generate_print
from workstation.core.image import resized
from workstation.formats.images import ImageFile
from workstation.quality import ridge_field
from workstation.quality.library import shipped_model

MARK = pixels("powdered-mark")


def quality(image, ppi=500):
    return workstation.assess(image, ppi).quality


def test_the_scale_reads_naturally():
    fragment = np.pad(pixels("clear-print")[110:180, 140:210], 60, constant_values=215)
    assert quality(pixels("clear-print")) > 85 and quality(pixels("clear-print")) > quality(MARK) > quality(
        pixels("faint-fragment")
    )
    assert quality(fragment) < 20
    assert shipped_model().stat().st_size < 10_000_000


@pytest.mark.parametrize("shape", [(1, 1), (3, 900), (17, 17), (512, 512)])
def test_blank_and_noisy_images_have_no_ridge_detail(shape):
    for image in (np.zeros(shape, np.uint8), np.random.default_rng(0).integers(256, size=shape, dtype=np.uint8)):
        result = workstation.assess(image)
        assert (result.status, result.quality, result.minutiae, result.levels.any()) == (
            "no_ridge_detail",
            None,
            (),
            False,
        )


@pytest.mark.parametrize("ppi", [500, None])
@pytest.mark.parametrize(
    "simulate", [second_recipe.simulate_bare_surface, lambda *given: simulate_bare_surface(*given).image]
)
def test_bare_surfaces_are_refused(simulate, ppi):
    rng = np.random.default_rng(1)
    scores = [quality(simulate(rng, (320, 320)), ppi) for _ in range(30)]
    assert scores.count(None) >= 28 and max(filter(None, scores), default=0) < 20


def test_the_score_hardly_depends_on_how_the_mark_is_presented():
    changed = [np.rot90(MARK), MARK[:, ::-1], 255 - MARK, np.pad(MARK, (37, 210), constant_values=255)]
    scores = [*map(quality, changed), quality(resized(MARK, 2), 1000)]
    assert np.abs(np.array(scores) - quality(MARK)).mean() <= 3


def skeleton_endings(lines):
    """Each line's end, pointing back along it."""
    thin = skeletonize(lines).astype(np.uint8)
    for y, x in np.argwhere((cv2.boxFilter(thin, -1, (3, 3), normalize=False) == 2) & (thin > 0)):
        around = cv2.connectedComponents(np.pad(thin, 9)[y : y + 19, x : x + 19])[1]
        down, right = np.argwhere(around == around[9, 9]).mean(0) - 9
        yield x, y, np.degrees(np.arctan2(-down, right)) % 360


def test_minutiae_agree_with_those_of_the_true_skeleton():
    """A bifurcation is the end of a furrow. The image is not square, and is at 1000 ppi."""
    grown = generate_print(np.random.default_rng(1))
    ends = [
        (*point, is_ridge, 1) for is_ridge in (1, 0) for point in skeleton_endings((grown["ridges"] > 127) == is_ridge)
    ]
    true, found = as_points(ends), points_of(workstation.assess(resized(grown["image"], 2), 1000).minutiae)
    found[:, :2] /= 2
    inner = cv2.erode(grown["area"], np.ones((41, 41), np.uint8))
    accuracy = minutia_accuracy([[points[values_at(inner, points) > 0] for points in (found, true)]])
    assert accuracy["f1"] > 0.65 and accuracy["median_direction_error"] < 15 and accuracy["same_type"] > 0.75, accuracy


def test_a_core_and_a_delta_are_found():
    assert {point.type for point in workstation.assess(sample("clear-print")).singularities} == {"core", "delta"}


def test_marks_on_a_card_are_separate_regions():
    result = workstation.assess(sample("lift-card"))
    best, other = result.regions
    assert result.quality == best.quality > other.quality
    assert best.box.x + best.box.width < 560 < other.box.x
    assert not result.levels[580:].any()  # the ruler


def test_tiles_leave_no_seams(monkeypatch):
    card = np.tile(pixels("lift-card"), (2, 1))
    whole = workstation.assess(card, 500)
    monkeypatch.setattr(ridge_field, "TILE", 256)
    tiled = workstation.assess(card, 500)
    assert (tiled.levels != whole.levels).mean() < 1e-4
    assert [r.quality for r in tiled.regions] == pytest.approx([r.quality for r in whole.regions], abs=0.01)


def test_one_thread_and_many_agree():
    threads, many = torch.get_num_threads(), quality(MARK)
    torch.set_num_threads(1 if threads > 1 else 2)
    try:
        assert quality(MARK) == pytest.approx(many, abs=0.01)
    finally:
        torch.set_num_threads(threads)


def test_the_casework_mark(data):
    path = data / "formats/an2k/type-9-13-std.an2"
    result, examiner = workstation.assess(path), points_of(ImageFile.open(path).image().imported_minutiae)
    assert (values_at(result.levels, examiner) > 0).mean() > 0.7
    assert not result.levels[:, 590:].any()  # the handwriting
    assert minutia_accuracy([(points_of(result.minutiae), examiner)])["f1"] > 0.36
