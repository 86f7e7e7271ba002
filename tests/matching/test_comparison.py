import subprocess
import sys
from dataclasses import replace

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import workstation
from tests.helpers import pixels
from workstation.core.minutia import Minutia
from workstation.core.ridges import FULL, SPACING
from workstation.formats.images import ImageFile
from workstation.matching import LOWEST_SCORE, compare, make_template, score_prints, standing_out

SIDE = 320


def cut_from_the_print(degrees=0, zoom=1.0, mirrored=False, side=SIDE):
    """A part of the clear print, and the matrix that leads back to it."""
    whole = pixels("clear-print")
    centre = np.array(whole.shape[::-1]) / 2
    forth = cv2.getRotationMatrix2D(centre, degrees, zoom)
    forth[:, 2] += side / 2 - centre
    if mirrored:
        forth[0] = (0, 0, side - 1) - forth[0]
    return cv2.warpAffine(whole, forth, (side, side), borderValue=242), cv2.invertAffineTransform(forth)


def assert_aligned(comparison, back):
    assert len(comparison.pairs) >= 8
    own, theirs = (np.array([(one.x, one.y, 1) for one in side]) for side in zip(*comparison.pairs, strict=True))
    assert np.abs(own @ comparison.alignment.T - own @ back.T).max() < 3
    assert np.mean(np.hypot(*(own @ back.T - theirs[:, :2]).T) < 9) >= 0.9
    assert len(np.unique(theirs, axis=0)) == len(theirs)


@pytest.mark.parametrize(
    ("degrees", "zoom", "ppi", "inverted"),
    [(0, 1, 500, False), (137, 1, 500, True), (250, 0.8, 500, False), (75, 1.2, 500, False), (190, 1.6, 800, False)],
)
def test_a_mark_is_found_and_aligned_at_any_turn_tone_and_scale(known, strangers, degrees, zoom, ppi, inverted):
    image, back = cut_from_the_print(degrees, zoom, side=round(SIDE * zoom))
    mark = make_template(workstation.assess(255 - image if inverted else image, ppi))
    comparison = compare(mark, known)
    assert comparison.score > 60 > score_prints(mark, strangers).max()
    assert not comparison.mirrored
    assert_aligned(comparison, back)


def test_the_mirror_image_is_tried_only_on_request(known):
    image, back = cut_from_the_print(30, mirrored=True)
    mark = make_template(workstation.assess(image, 500))
    comparison = compare(mark, known, mirror=True)
    assert comparison.mirrored
    assert compare(mark, known).score < 30 < 60 < comparison.score == score_prints(mark, [known], mirror=True)[0]
    assert_aligned(comparison, back)


def test_pairs_follow_stretched_skin(known):
    whole = pixels("clear-print")
    y, x = np.indices(whole.shape, np.float32)
    source = np.dstack([x + 14 * np.sin(y / 70), y + 10 * np.cos(x / 80)])
    mark = make_template(workstation.assess(cv2.remap(whole, source, None, cv2.INTER_LINEAR, borderValue=242), 500))
    comparison = compare(mark, known)
    errors = [np.hypot(*(source[round(own.y), round(own.x)] - (its.x, its.y))) for own, its in comparison.pairs]
    assert comparison.score > 60
    assert np.less(errors, 9).sum() >= max(0.9 * len(errors), 0.6 * sum(mark.confidence > 0.5))


def test_fragments_find_their_fingers_and_other_fingers_seldom_stand_out(impressions, strangers):
    scores = np.array([[score_prints(make_template(one), strangers) for one in finger[1:4]] for finger in impressions])
    mates = np.eye(8, dtype=bool)[:, None].repeat(3, 1)
    assert (scores.argmax(2) == np.arange(8)[:, None]).mean() >= 0.95
    assert (scores[mates] > standing_out(8)).mean() >= 0.9
    assert (np.where(mates, LOWEST_SCORE, scores).max(2) > standing_out(8)).mean() <= 0.1


def test_a_score_does_not_depend_on_the_other_prints(impressions, blank):
    prints = [make_template(one) for finger in impressions[:4] for one in (*finger, blank)]
    mark = make_template(impressions[1][2])
    singly = [compare(mark, one).score for one in prints]
    assert score_prints(mark, prints) == pytest.approx(singly, abs=0.1)
    assert score_prints(mark, prints[::-1] * 12) == pytest.approx(singly[::-1] * 12, abs=0.1)
    assert score_prints(mark, []).shape == (0,)


def test_a_mark_is_found_in_a_print_with_hundreds_of_minutiae(fingers):
    others = [cv2.imread(str(path), cv2.IMREAD_GRAYSCALE) for path in sorted(fingers.glob("00[1-4]_*.png"))]
    sheet = np.block([others[row : row + 6] for row in range(0, 24, 6)])
    whole = pixels("clear-print")
    sheet[400 : 400 + whole.shape[0], 900 : 900 + whole.shape[1]] = whole
    image, back = cut_from_the_print(200, side=224)
    back[:, 2] += 900, 400
    large = make_template(workstation.assess(sheet, 500))
    assert len(large) > 200
    assert_aligned(compare(make_template(workstation.assess(image, 500)), large), back)


def test_swapping_every_type_changes_nothing(impressions):
    first, second = impressions[0][:2]
    swapped = replace(second.ridges, minutiae=second.ridges.minutiae * np.float32([1, 1, 1, 1, -1]))
    scores = [
        compare(make_template(one), make_template(first)).score for one in (second, replace(second, ridges=swapped))
    ]
    assert scores[0] == scores[1] > 60


def test_a_cut_out_is_aligned_in_the_pixels_of_its_original(known):
    image, back = cut_from_the_print(40)
    placed = workstation.assess(image, 500).placed(700, 90, (2000, 1000))
    back[:, 2] -= back[:, :2] @ (700, 90)
    comparison = compare(make_template(placed), known)
    assert_aligned(comparison, back)
    sure = {(one.x, one.y) for one in placed.minutiae}
    assert all((own.x, own.y) in sure for own, _ in comparison.pairs if own.confidence > 0.6)


def test_an_examiners_minutiae_stand_in_even_where_the_model_sees_nothing(clear_print, known, strangers, blank):
    marked = [Minutia(2 * one.x + 50, 2 * one.y, one.angle, "other") for one in clear_print.minutiae[:16]]
    unread = replace(blank, size=(1200, 1200), scale=replace(blank.scale, ppi=1000))
    mark = make_template(unread, marked)
    comparison = compare(mark, known)
    assert comparison.score > standing_out(9) > score_prints(mark, strangers).max()
    assert {own for own, _ in comparison.pairs} <= set(marked)
    assert_aligned(comparison, np.array([[0.5, 0, -25], [0, 0.5, 0]]))


def test_too_little_detail_says_why_and_scores_lowest(clear_print, known, blank):
    reasons = {
        "No ridge detail": make_template(blank),
        "this has 2": make_template(clear_print, clear_print.minutiae[:2]),
        "this has 0": make_template(clear_print, [Minutia(1e6, 1e6 + step, 0, "other") for step in range(5)]),
        "Assess the image again": make_template(replace(clear_print, ridges=None)),
        "resolution is unknown": make_template(replace(blank, scale=None), clear_print.minutiae),
    }
    for words, template in reasons.items():
        assert words in template.shortfall
        assert score_prints(template, [known])[0] == score_prints(known, [template])[0] == LOWEST_SCORE
        assert compare(template, known).alignment is None
    assert not known.shortfall


places = st.sampled_from([0, 0.5, 100, 199]) | st.floats(0, 199)
minutiae = st.builds(Minutia, places, places, st.sampled_from([0, 90, 180]) | st.floats(0, 360), st.just("ending"))


@pytest.mark.filterwarnings("error::RuntimeWarning")
@given(st.lists(minutiae, min_size=3, max_size=8))
def test_any_minutiae_however_degenerate_get_a_finite_score(known, blank, marked):
    odd = make_template(blank, marked)
    for first, second in ((odd, known), (known, odd), (odd, odd)):
        comparison = compare(first, second)
        assert comparison.score >= LOWEST_SCORE
        assert np.isfinite(comparison.alignment).all()
        assert first is second or comparison.score < 40


def test_spacing_is_measured_from_the_ridges(clear_print):
    def spacing(assessment):
        return np.median(assessment.ridges.cells[..., SPACING][assessment.ridges.cells.any(2)]) / FULL

    enlarged = workstation.assess(cv2.resize(pixels("clear-print"), None, fx=1.2, fy=1.2), 500)
    assert spacing(enlarged) - spacing(clear_print) == pytest.approx(np.log(1.2), abs=0.03)


def test_matching_needs_no_torch():
    script = "import sys, workstation.matching.weights as w; w.load_weights(); sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0


def test_the_casework_mark_finds_its_rolled_mate(data):
    path = data / "formats/an2k/type-9-13-9-14-m1.an2"
    others = sorted((data / "prints/nist_minex3").glob("*_1.png"))[:20]
    prints = [make_template(one) for one in (workstation.assess(path, index=1), *map(workstation.assess, others))]
    mark = workstation.assess(path)
    for marked in (None, ImageFile.open(path).image().imported_minutiae):
        scores = score_prints(make_template(mark, marked), prints)
        assert scores[0] > standing_out(len(prints)) > scores[1:].max()
