import cv2
import numpy as np
import pytest

import workstation
from tests.helpers import pixels
from workstation.core import symbols
from workstation.core.minutia import Singularity
from workstation.quality.library import FIRST_NAME

PRINT = pixels("clear-print")


def cores(result):
    return [point for point in result.singularities if point.type == "core"]


def wiped(centre, radius):
    return cv2.circle(PRINT.copy(), (round(centre.x), round(centre.y)), radius, int(PRINT[5, 5]), -1)


@pytest.fixture(scope="module")
def seen():
    (core,) = cores(workstation.assess(PRINT, 500))
    assert not core.inferred and "inferred" not in core.to_record()
    return core


def test_a_core_in_a_small_gap_is_inferred_but_no_minutia(seen):
    result = workstation.assess(wiped(seen, 36), 500)
    (core,) = cores(result)
    assert core.inferred and np.hypot(core.x - seen.x, core.y - seen.y) < 20
    assert core.to_record()["inferred"] and core.to_record() in result.to_record()["singularities"]
    gap = slice(int(seen.y) - 16, int(seen.y) + 17), slice(int(seen.x) - 16, int(seen.x) + 17)
    assert (result.levels[gap] == 1).all() and not result.contribution[gap].any()
    assert min(np.hypot(minutia.x - seen.x, minutia.y - seen.y) for minutia in result.minutiae) > 28


@pytest.mark.parametrize(("radius", "model"), [(90, None), (36, FIRST_NAME)])
def test_a_wide_gap_stays_empty_and_so_does_any_for_model_1(seen, radius, model):
    result = workstation.assess(wiped(seen, radius), 500, model=model)
    assert not cores(result) and result.levels[int(seen.y), int(seen.x)] == 0


@pytest.mark.parametrize("kind", ["core", "delta"])
def test_an_inferred_point_is_drawn_with_a_broken_line(kind):
    def length(inferred):
        lines = symbols.singularity_lines([Singularity(9, 9, kind, inferred)], 5)
        return sum(np.hypot(*np.diff(line, axis=0).T).sum() for line in lines)

    assert 0.4 < length(True) / length(False) < 0.7
