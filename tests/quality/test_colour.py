import cv2
import numpy as np
import pytest

import workstation
from tests.helpers import pixels, sample, save
from trainer.simulation import colour
from workstation.core.image import MarkImage, to_grey
from workstation.pfqa.measuring import at_standard_scale

PRINT = pixels("clear-print")[:352, :320]
RESIDUE = 1 - cv2.normalize(PRINT, None, 0, 1, cv2.NORM_MINMAX, cv2.CV_32F)
STRIPES = (np.sin(np.add.outer(np.arange(352) * 0.3, np.arange(320) * 0.5)) > 0).astype(np.float32)


def dyed(dye, ink, residue=RESIDUE):
    """A mark over security lines, at 500 ppi."""
    density = 0.2 + residue[..., None] * np.float32(dye) * 0.7 + STRIPES[..., None] * np.float32(ink) * 1.5
    return colour.photograph(np.random.default_rng(0), np.exp(-density), 2)


def quality(image):
    return workstation.assess(image, 1000).quality or 0


@pytest.mark.parametrize("development", colour.DEVELOPMENTS)
def test_a_mark_on_print_scores_as_on_plain_paper(development):
    rng = np.random.default_rng(1)
    pairs = [colour.printed_and_plain(rng, RESIDUE, development, inks) for inks in (1, 1, 2)]
    losses = [quality(to_grey(plain)) - quality(printed) for printed, plain in pairs]
    assert np.median(losses) < 4, losses


def test_the_mix_is_named_and_shows_the_ridges_where_grey_shows_none(fingermark, tmp_path):
    photograph = dyed(colour.DYES["ninhydrin"], (1, 0.3, 0.1))
    result = workstation.assess(photograph, 1000)
    assert quality(to_grey(photograph)) < 30 and result.quality > 80
    shown = at_standard_scale(MarkImage(photograph), result)
    assert np.corrcoef(shown.ravel(), PRINT.ravel())[0, 1] > 0.8
    path = save(tmp_path / "no-scale.png", photograph, None)
    mixed, grey = fingermark("assess", path, sample("clear-print"), "--json", "-").records
    assert mixed["quality"] == pytest.approx(result.quality, abs=3) and "green" in mixed["processing"][0]
    assert grey["processing"] == [] and 100 < grey["clear_area_mm2"] <= sum(grey["area_mm2"][3:])


@pytest.mark.parametrize("depth", [np.uint8(1), np.uint16(3)])
def test_ridges_as_light_as_their_ground_are_found(depth):
    red_on_green = (20, 90, 40) + RESIDUE[..., None] * (130, -65, -8)
    result = workstation.assess(red_on_green.astype(np.uint8) * depth, 500)
    assert result.quality == pytest.approx(workstation.assess(PRINT, 500).quality, abs=2)


def test_grey_stands_where_it_is_good():
    photograph = dyed(colour.DYES["amido black"], (0, 0, 0))
    result = workstation.assess(photograph, 1000)
    assert result.mix is None and result.quality == pytest.approx(quality(to_grey(photograph)), abs=0.5)


def test_each_mark_of_a_photograph_gets_its_own_mix():
    marks = [
        dyed(colour.DYES["ninhydrin"], (1, 0.3, 0.1)),
        dyed(colour.DYES["black powder"], (0, 0, 0)),
        dyed(colour.DYES["amido black"], (0.15, 1, 0.3)),
    ]
    card = np.hstack([np.pad(mark, ((0, 0), (90, 90), (0, 0)), constant_values=230) for mark in marks])
    regions = sorted(workstation.assess(card, 1000).regions, key=lambda region: region.box.x)
    assert [region.quality for region in regions] == pytest.approx(list(map(quality, marks)), abs=3)
    assert regions[0].mix.weights != regions[2].mix.weights


def test_bare_printed_pages_are_refused():
    rng = np.random.default_rng(2)
    pages = (colour.printed_page(rng, (256, 256), 1 + number % 3) for number in range(24))
    scores = [quality(colour.photograph(rng, page.light())) for page in pages]
    assert scores.count(0) >= 23 and max(scores) < 15


@pytest.mark.parametrize("shape", [(1, 1), (3, 900), (96, 96), (113, 130)])
def test_flat_and_noisy_colours_have_no_ridge_detail(shape):
    noise = np.random.default_rng(0).integers(256, size=(*shape, 3), dtype=np.uint8)
    for image in (noise, noise * (1, 0, 0) + (0, 0, 9), np.full_like(noise, (200, 30, 30))):
        assert workstation.assess(image.astype(np.uint8), 500).quality is None
