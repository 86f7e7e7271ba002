from pathlib import Path

import cv2
import numpy as np
import pytest

import workstation
from tests.helpers import pixels, save, written
from trainer.simulation.ridge_generator import generate_print
from workstation.core.image import MarkImage, resized, to_eight_bits
from workstation.core.maps import Box
from workstation.processing.adjustments import Adjustments
from workstation.processing.tone_steps import Levels
from workstation.quality.model import load_model

MARK, PRINT = pixels("powdered-mark"), pixels("clear-print")


def quality(image, ppi=500):
    return workstation.assess(image, ppi).quality


@pytest.mark.parametrize(("true_ppi", "tag"), [(380, None), (500, 72), (700, 96), (1000, 1), (1400, 300), (2300, None)])
def test_a_missing_or_absurd_tag_gives_way_to_an_estimate(true_ppi, tag, tmp_path):
    result = workstation.assess(save(tmp_path / "mark.tif", resized(MARK, true_ppi / 500), tag))
    assert result.scale.source == "estimated" and result.scale.ppi == pytest.approx(true_ppi, rel=0.25)
    assert result.quality == pytest.approx(quality(MARK), abs=5)


@pytest.mark.parametrize(("true_ppi", "tag"), [(1000, 500), (500, 1000), (2000, 1000), (500, 1200), (1500, 600)])
def test_a_tag_that_the_ridges_contradict_is_overruled_and_both_figures_are_given(true_ppi, tag, tmp_path):
    result = workstation.assess(save(tmp_path / "print.png", resized(PRINT, true_ppi / 500), tag))
    assert result.quality == pytest.approx(quality(PRINT), abs=3)
    assert result.scale.is_estimated and not result.scale.is_measured
    message = result.to_record()["message"]
    assert f"{tag} ppi" in message and f"{result.scale.ppi:.0f} ppi" in message


def test_a_plausible_tag_stands_and_so_does_any_scale_that_a_person_gave(tmp_path):
    plausible = workstation.assess(save(tmp_path / "a.png", MARK, 600)).scale
    given = workstation.assess(save(tmp_path / "b.png", resized(PRINT, 2), 1000), 500).scale
    assert (plausible.ppi, plausible.source, plausible.is_measured) == (600, "file", True)
    assert (given.ppi, given.source, given.is_measured) == (500, "user", True)


def test_a_camera_default_is_not_a_measurement_even_where_the_ridges_agree(tmp_path):
    scale = workstation.assess(save(tmp_path / "a.png", resized(PRINT, 0.7), 350)).scale
    assert (scale.ppi, scale.source, scale.is_measured) == (350, "file", False)


def test_a_filter_says_how_many_scales_it_estimated(fingermark, tmp_path):
    images = save(tmp_path / "a.png", PRINT), save(tmp_path / "b.png", PRINT, None)
    example = (Path(__file__).parents[1] / "stored" / "filter-format-1.json").read_text()
    stored_filter = written(tmp_path / "filter.json", example.replace("0" * 64, load_model().info.sha256))
    assert "estimated from the ridges for 1 of 2" in fingermark("pfqa", "apply", stored_filter, *images).err


def dark_scene(flaw):
    scene = (np.pad(PRINT, ((0, 0), (0, 300)), "edge") * 1.3 + 200).astype(np.uint16)
    if flaw == "hot pixels":
        scene[::61, ::47] = 65535
    elif flaw == "label":
        scene[:, -260:] = np.random.default_rng(0).normal(58000, 700, (len(scene), 260))
        scene[100:180, -200:-180] = 900
    return scene


@pytest.mark.parametrize("flaw", ["hot pixels", "label"])
def test_a_dark_deep_mark_is_scored_and_shown_whatever_shines_beside_it(flaw):
    scene = dark_scene(flaw)
    assert quality(scene) == pytest.approx(quality(PRINT), abs=2)
    assert to_eight_bits(scene)[:, : PRINT.shape[1]].std() > 0.6 * PRINT.std()


def test_depth_alone_does_not_change_a_score():
    assert quality(MARK * np.uint16(257)) == pytest.approx(quality(MARK), abs=0.1)
    assert quality(MARK * np.uint16(16)) == pytest.approx(quality(MARK), abs=0.1)


def test_the_network_sees_the_levels_that_the_viewer_shows():
    image, box = MarkImage(dark_scene("label")), Box(40, 40, 250, 300)
    levels = Adjustments((Levels(black=0.1, white=0.6, gamma=1.3),), for_network=True)
    on_screen = levels.eight_bits(image, box) / 255
    assert on_screen.std() > 0.2
    assert np.abs(levels.network_input(image, box) / 65535 - on_screen).max() < 0.002


def test_a_tiny_image_is_called_too_small(fingermark, tmp_path):
    assert "too small" in fingermark("assess", save(tmp_path / "tiny.png", PRINT[200:232, 200:232])).err
    assert "too small" not in workstation.assess(np.zeros((200, 200), np.uint8)).to_record()["message"]


@pytest.mark.parametrize("gap", [45, 100])
def test_fragments_of_different_fingers_do_not_add_up(gap):
    rng = np.random.default_rng(3)
    pieces = [np.rot90(generate_print(rng)["image"][170:280, 150:260], turns) for turns in range(4)]
    framed = [np.pad(piece, gap // 2, constant_values=242) for piece in pieces]
    result = workstation.assess(np.block([framed[:2], framed[2:]]), 500)
    assert len(result.regions) == 4
    assert result.quality == pytest.approx(max(map(quality, framed)), abs=6)


def test_a_mark_that_a_stroke_cuts_in_two_is_still_one():
    mark = generate_print(np.random.default_rng(3))["image"][90:270, 70:350].copy()
    mark[:, 60:90] = 242
    result = workstation.assess(mark, 500)
    assert cv2.connectedComponents((result.contribution > 0).view(np.uint8))[0] - 1 >= 2 and len(result.regions) == 1
