import csv
import io

import numpy as np
import pytest
from PIL import Image

import workstation
from tests.casework.steps import do, markup
from tests.helpers import pixels, sample, save
from workstation.casework import edits
from workstation.casework.case import Case
from workstation.core.image import resized
from workstation.core.scale import Scale
from workstation.formats import templates
from workstation.report import overlays


def test_templates_hold_the_machines_minutiae(fingermark, tmp_path):
    expected = [(round(m.x), round(m.y)) for m in workstation.assess(sample("lift-card")).minutiae]
    for kind in ("iso", "xyt"):
        fingermark("export", sample("lift-card"), "--format", kind, "-o", tmp_path / kind)
    for view in (
        *templates.read_record((tmp_path / "iso").read_bytes()),
        templates.read_xyt((tmp_path / "xyt").read_bytes(), 640),
    ):
        assert [(m.x, m.y) for m in view.minutiae] == expected


@pytest.mark.parametrize("kind", ["efs", "iso"])
def test_an_estimated_scale_is_never_exported(fingermark, kind, tmp_path):
    path = save(tmp_path / "untagged.png", pixels("clear-print"), None)
    assert (
        "estimate is never exported"
        in fingermark("export", path, "--format", kind, "-o", tmp_path / "out", status=1).err
    )
    assert not (tmp_path / "out").exists()
    fingermark("export", path, "--format", kind, "--ppi", 500, "-o", tmp_path / "out")


@pytest.mark.parametrize("as_tiff", [False, True])
def test_an_overlay_keeps_a_measured_resolution_only(as_tiff):
    measured, estimated = (
        Image.open(io.BytesIO(overlays.encoded(pixels("clear-print"), Scale(812, source), as_tiff)))
        for source in ("ruler", "estimated")
    )
    assert round(measured.info["dpi"][0]) == 812 and estimated.info.get("dpi", (1, 1)) == (1, 1)


def test_a_blind_case_withholds_results_from_exports(fingermark, case_path, tmp_path):
    fingermark("case", "score", case_path, 1, 80, "--examiner", "=cmd|x")
    fingermark("export", case_path, "--format", "csv", "--examiner", "=cmd|x", "-o", tmp_path / "out.csv")
    with (tmp_path / "out.csv").open(encoding="utf-8-sig") as file:
        rows = [(row["status"], bool(row["quality"]), row["examiner"], row["score"]) for row in csv.DictReader(file)]
    assert rows == [("ok", True, "'=cmd|x", "80"), ("withheld", False, "", ""), ("withheld", False, "", "")]
    assert (
        "blind"
        in fingermark(
            "export", case_path, "--format", "xyt", "--mark", 1, "--examiner", "Bo", "-o", tmp_path / "x", status=1
        ).err
    )
    fingermark("export", case_path, "--format", "iso", "-o", tmp_path / "x", status=2)


@pytest.mark.parametrize("kind", ["iso", "xyt"])
def test_a_mark_with_no_minutiae_gives_no_template(fingermark, kind, tmp_path):
    blank = save(tmp_path / "blank.png", np.full((300, 300), 200, np.uint8))
    assert "no minutiae" in fingermark("export", blank, "--format", kind, "-o", tmp_path / "out", status=1).err
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(("zoom", "tag"), [(2, 500), (0.6, 300)])
def test_a_blind_examiner_cannot_export_a_false_tag_or_a_cameras(fingermark, case_path, tmp_path, zoom, tag):
    fingermark("case", "add", case_path, save(tmp_path / "tagged.png", resized(pixels("clear-print"), zoom), tag))
    with Case(case_path, "Ann") as case:
        do(case, edits.Draw, 4, markup((100, 100, 0)))
    call = "export", case_path, "--format", "iso", "--mark", 4, "--examiner", "Ann", "-o", tmp_path / "out"
    assert "never exported" in fingermark(*call, status=1).err
    with Case(case_path, "Ann") as case:
        assert not case.mark(4).is_open
        do(case, edits.SetScale, 4, Scale(500 * zoom, "ruler"))
    fingermark(*call)
