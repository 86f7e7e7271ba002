from dataclasses import replace

import cv2
import numpy as np
import pytest

from tests.helpers import pixels
from trainer.simulation import colour
from workstation.core.errors import UsageError
from workstation.core.image import MarkImage, resized
from workstation.core.maps import Box
from workstation.core.scale import Scale
from workstation.processing import adjustments
from workstation.processing.adjustments import Adjustments
from workstation.processing.colour_steps import Channel, Mix
from workstation.processing.local_steps import Flatten, LocalContrast
from workstation.processing.patterns import RemovePatterns
from workstation.processing.picture import Picture
from workstation.processing.running import Runner
from workstation.processing.step_input import StepInput
from workstation.processing.tone_steps import Invert, Levels

PRINT = pixels("clear-print")[60:412, 80:400]
RESIDUE = 1 - PRINT / np.float32(255)
Y, X = np.indices(PRINT.shape)
PEAK, SCALE = (0.13, -0.21), Scale(500, "user")
LINES = np.sin(2 * np.pi * (X * PEAK[0] + Y * PEAK[1]))
RULED = (170 - RESIDUE * 40 + LINES * 50).astype(np.uint8)
ALL = RemovePatterns(100, (PEAK,)), Flatten(60), LocalContrast(40), Levels(0.1, 0.9, 1.4), Invert()


def run(image, *steps):
    return Adjustments(steps).eight_bits(MarkImage(image), Box(0, 0, *image.shape[1::-1]))


def likeness(grey, other=PRINT):
    details = [(one - cv2.blur(one, (15, 15))).ravel() for one in (np.float32(grey), np.float32(other))]
    return np.corrcoef(details)[0, 1]


def given(image, scale=SCALE):
    picture = Picture.of(MarkImage(image))
    return StepInput(picture, picture.box, scale)


def test_tonal_steps_are_the_stated_arithmetic_and_one_that_is_off_does_nothing():
    shades = np.array([[0, 51, 102, 153, 255]], np.uint8)
    assert run(shades, Levels(0.2, 0.6, 2)).tolist() == [[0, 0, 180, 255, 255]]
    assert run(shades, Invert(), Levels(gamma=2, is_on=False)).tolist() == [[255, 204, 153, 102, 0]]
    assert run(np.dstack([shades, shades // 3, shades]), Channel("green")).tolist() == [[0, 17, 34, 51, 85]]
    assert Adjustments((Invert(), Invert(is_on=False))).is_inverted and not Adjustments((Invert(),) * 2).is_inverted


@pytest.mark.parametrize("ppi", [500, 1000, 2700])
def test_the_spectrum_offers_a_pattern_and_removing_it_leaves_the_ridges(ppi):
    zoom = ppi / 500
    sample = given(image := resized(RULED, zoom), Scale(ppi, "user"))
    strongest = sample.spectrum.peaks()[0]
    assert np.multiply(strongest, zoom * np.sign(strongest[0])) == pytest.approx(PEAK, abs=0.001)
    assert sample.spectrum.peak_near(np.multiply(strongest, 1.03), 0.02 / zoom) == pytest.approx(strongest)
    assert sample.spectrum.peak_near((0, 0), 0) is None
    step = RemovePatterns(sample.in_pixels(5), (strongest,))
    assert likeness(RULED) < 0.4 and likeness(resized(run(image, step), 1 / zoom)) > 0.9
    assert "over 5.0 mm: lines 0.21 mm apart at 148°" in step.describe(sample.scale)


def test_removing_a_pattern_does_not_draw_it_where_it_never_was():
    half = (150 + LINES * 60 * (X < 160)).astype(np.uint8)
    cleaned = run(half, RemovePatterns(100, (PEAK,)))
    assert cleaned[:, 180:].std() < 0.5 and cleaned[20:-20, 20:130].std() < 2


@pytest.mark.parametrize("step", [Flatten(60), LocalContrast(40, 10)])
def test_local_steps_even_out_uneven_light(step):
    lit = (PRINT * np.linspace(0.25, 1, PRINT.shape[1])).astype(np.uint8)
    left, right = np.hsplit(run(lit, step)[100:250, 40:280], 2)
    assert abs(left.mean() - right.mean()) < 6 and left.std() == pytest.approx(right.std(), rel=0.15)
    assert likeness(run(lit, step)) > 0.9


@pytest.mark.parametrize("dye", ["ninhydrin", "indanedione", "black powder"])
@pytest.mark.parametrize("depth", [np.uint8(1), np.uint16(16)])
def test_two_colours_keep_the_ridges_dark_and_remove_the_printing(dye, depth):
    printing = (X // 25 + Y // 40) % 3 == 0
    density = 0.2 + RESIDUE[..., None] * np.float32(colour.DYES[dye]) + printing[..., None] * np.float32((2, 0.6, 0.2))
    rgb = colour.photograph(np.random.default_rng(0), np.exp(-density), 1) * depth
    inside, outside = (cv2.erode(one.view(np.uint8), np.ones((9, 9))) > 0 for one in (printing, ~printing))
    kept, removed = rgb[outside & (RESIDUE > 0.7)].mean(0), rgb[inside & (RESIDUE < 0.2)].mean(0)
    mixed = run(rgb, Mix.separating(kept, removed, rgb))
    assert np.corrcoef(mixed.ravel(), PRINT.ravel())[0, 1] > 0.8
    assert abs(np.corrcoef(mixed.ravel(), printing.ravel())[0, 1]) < 0.15
    with pytest.raises(UsageError, match="same"):
        Mix.separating(kept, kept, rgb)


def test_a_pixel_comes_out_the_same_from_any_box_any_tile_and_any_earlier_run(monkeypatch):
    image, box = MarkImage(RULED), Box(150, 170, 40, 30)
    whole = run(RULED, *ALL).astype(int)
    assert np.abs(Adjustments(ALL).eight_bits(image, box) - whole[box.slices]).max() <= 1
    runner = Runner(RULED, image.tones, slack=8)
    for steps in (ALL[:2], (ALL[0], Flatten(30), *ALL[2:]), ALL[1:], ALL):
        seen = runner.run(steps, box).rounded(np.uint8)
        assert np.abs(seen - run(RULED, *steps)[box.slices].astype(int)).max() <= 1
    monkeypatch.setattr(adjustments, "_TILE", 150)
    assert np.abs(run(RULED, *ALL) - whole).max() <= 1


def test_a_reduced_copy_previews_the_result_even_where_the_pattern_folds_over():
    fine = RemovePatterns(100, ((0.31, 0.05), (0.5, 0)))
    image = (170 - RESIDUE * 40 + np.sin(2 * np.pi * (X * 0.31 + Y * 0.05)) * 70).astype(np.uint8)
    small = MarkImage(resized(image, 0.5))
    preview = Runner(small.pixels, small.tones, 0.5).run([fine], Box(0, 0, *small.size)).rounded(np.uint8)
    assert np.abs(preview - resized(run(image, fine), 0.5).astype(int)).mean() < 1.5
    assert likeness(preview, resized(run(image, fine), 0.5)) > 0.9 > 0.6 > likeness(small.pixels, preview)


@pytest.mark.parametrize("shape", [(1, 1), (2, 300), (9, 7, 3), (64, 64, 3)])
@pytest.mark.parametrize("value", [np.uint8(0), np.uint16(40_000)])
def test_tiny_and_flat_images_stay_flat(shape, value):
    sample = given(image := np.full(shape, value))
    assert sample.spectrum.peaks() == ()
    for steps in (ALL, sample.plain_suggestion()):
        result = run(image, *steps)
        assert result.shape == shape[:2] and np.ptp(result) == 0


def test_a_colour_step_goes_first_and_words_use_millimetres_where_they_are_known():
    listed = Adjustments((Flatten(59),)).with_step(Channel("red")).with_step(Channel("blue")).with_step(Invert())
    assert replace(listed, for_network=True, mirror=True).describe(SCALE) == [
        "Blue channel (view and network)",
        "Background flattened over 3.0 mm (view and network)",
        "Inverted (view and network)",
        "Mirrored (view only)",
    ]
    assert "over 59 pixels (view only)" in listed.describe()[1]
