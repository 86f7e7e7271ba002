import cv2
import numpy as np
import pytest
from PIL import Image

from tests.casework.steps import LEFT, do, outline
from tests.helpers import pixels
from workstation.casework import edits
from workstation.casework.case import Case
from workstation.processing.adjustments import Adjustments
from workstation.processing.tone_steps import Invert


@pytest.mark.parametrize("ending", [".png", ".TIF"])
def test_each_examiner_exports_their_own_steps_on_the_marks_box(fingermark, case_path, tmp_path, ending):
    with Case(case_path, "Ann") as case:
        number = outline(case, 3, LEFT)
        do(case, edits.Adjust, number, Adjustments((Invert(),), mirror=True))
    part, path = pixels("lift-card")[60:571, 20:541], tmp_path / f"mark{ending}"
    for examiner, expected in (("Ann", 255 - part), ("Bo", part)):
        fingermark("export", case_path, "--format", "image", "--mark", number, "--examiner", examiner, "-o", path)
        with Image.open(path) as image:
            assert np.array_equal(image, expected) and image.info["dpi"] == pytest.approx((500, 500), abs=0.05)


@pytest.mark.parametrize("ending", [".png", ".tiff"])
def test_deep_colour_is_kept_and_only_a_measured_scale_is_written(fingermark, tmp_path, ending):
    deep = np.dstack([pixels("clear-print")] * 3) * np.uint16((250, 200, 101))
    cv2.imwrite(str(source := tmp_path / "deep.png"), deep)
    path = tmp_path / f"out{ending}"
    assert "no measured resolution" in fingermark("export", source, "--format", "image", "-o", path).err
    assert np.array_equal(cv2.imread(str(path), cv2.IMREAD_UNCHANGED), deep)
    assert fingermark("assess", path, "--json", "-").records[0]["ppi_source"] == "estimated"
    fingermark("export", source, "--format", "image", "--ppi", 512.5, "-o", path)
    assert fingermark("assess", path, "--json", "-").records[0]["ppi"] == pytest.approx(512.5, abs=0.6)


def test_a_lossy_name_or_several_marks_are_refused(fingermark, case_path, tmp_path):
    export = "export", case_path, "--format", "image", "-o"
    assert "JPEG" in fingermark(*export, tmp_path / "a.jpg", "--mark", 1, status=2).err
    assert "one mark" in fingermark(*export, tmp_path / "a.png", status=2).err
