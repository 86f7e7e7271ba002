"""What an output may replace, and what it never does."""

import os
import shutil

import pytest
from PIL import Image

from tests.helpers import pixels, sample, save, written
from workstation.core import output_kinds as kinds
from workstation.core.errors import UsageError
from workstation.core.files import Output
from workstation.quality import library
from workstation.report import overlays

MARK = sample("faint-fragment")
WRITERS = {
    "json": ["assess", MARK, "--json"],
    "csv": ["assess", MARK, "--csv"],
    "candidates": ["search", MARK, "--prints", MARK, "--csv"],
    "report": ["report", MARK, "-o"],
    "efs": ["export", MARK, "--format", "efs", "-o"],
    "iso": ["export", MARK, "--format", "iso", "-o"],
    "xyt": ["export", MARK, "--format", "xyt", "-o"],
    "scores": ["export", MARK, "--format", "csv", "-o"],
    "model": ["models", "export", library.SHIPPED_NAME, "-o"],
}
# Their inputs do not exist, so they pass only if the output is refused before any work.
SLOW_WRITERS = [
    ["train", "--labels", "none", "-o"],
    ["validate", "--labels", "none", "-o"],
    ["validate", "--labels", "none", "--json"],
    ["pfqa", "fit", "--log", "none", "--images", "none", "-o"],
    ["pfqa", "fit", "--log", "none", "--images", "none", "-o", "filter", "--cache"],
    ["match", "none", "-o"],
    ["search", "none", "--prints", "none", "--cache"],
    ["case", "show", "none", "--json"],
    ["models", "list", "--json"],
    ["selftest", "-o"],
]


def refused(fingermark, call, path):
    before = path.read_bytes()
    assert "never overwritten" in fingermark(*call, path, status=2).err
    assert path.read_bytes() == before


def test_no_command_replaces_other_peoples_files(fingermark, case_path, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Image.open(MARK).save(tmp_path / "scan.pdf")
    theirs = [
        case_path,
        tmp_path / "scan.pdf",
        save(tmp_path / "mark.png", pixels("clear-print")),
        written(tmp_path / "overlay.png", overlays.encoded(pixels("clear-print"), None)),
        written(tmp_path / "labels.csv", "file,index,quality\nmark.png,0,5\n"),
        written(tmp_path / "afis.csv", b"probe,reference,score,mated,matcher\r\na,b,1,1,afis\r\n"),
        written(tmp_path / "list.json", '[{"file": "mark.png", "score": 5}]'),
        written(tmp_path / "mark.xyt", "10 20 31 90\n"),
        written(tmp_path / "mindtct.xyt", "10 20 34 90\n10 30 11 90\n10 40 45 90\n10 50 23 90\n"),
        written(tmp_path / "theirs.iso", b"FMR\0 20\0\0\0\0\x1e\0\0\1\0\1\0\0\xc5\0\xc5\1\0\2\0\x50\0\0\0"),
        written(tmp_path / "theirs.an2", b"1.001:50\x1d1.002:0500\x1d1.004:LFFS\x1d1.007:DAI000000\x1c"),
    ]
    for call in [*WRITERS.values(), *SLOW_WRITERS]:
        for path in theirs:
            refused(fingermark, call, path)


def test_a_command_replaces_its_own_output_and_no_other_kind(fingermark, tmp_path):
    for name, call in WRITERS.items():
        path = written(tmp_path / name, b"")
        fingermark(*call, path)
        os.utime(path, (0, 0))
        fingermark(*call, path)
        assert path.stat().st_mtime > 0 and path.stat().st_size
        for other in WRITERS.keys() - {name}:
            refused(fingermark, WRITERS[other], path)


def test_an_output_that_someone_worked_on_is_kept(fingermark, tmp_path):
    fingermark(*WRITERS["csv"], table := tmp_path / "a.csv")
    written(table, table.read_bytes().replace(b"\r\n", b",my score\r\n", 1))
    refused(fingermark, WRITERS["csv"], table)
    fingermark(*WRITERS["report"], report := tmp_path / "a.pdf")
    written(report, report.read_bytes() + b"9 0 obj <</Type /Sig>> endobj\n%%EOF\n")
    refused(fingermark, WRITERS["report"], report)


@pytest.mark.parametrize("kind", ["iso", "xyt"])
def test_our_template_is_replaced_beside_its_image_or_without_its_receipt(fingermark, tmp_path, home, kind):
    call = ["export", shutil.copy(MARK, tmp_path / "mark.png"), "--format", kind, "-o"]
    beside = tmp_path / f"mark.{kind}"
    fingermark(*call, beside)
    fingermark(*call, beside)
    shutil.rmtree(home / "written")
    refused(fingermark, call, beside)
    fingermark(*call, shutil.copy(beside, tmp_path / f"elsewhere.{kind}"))


@pytest.mark.parametrize("link", [os.link, os.symlink])
def test_an_input_is_known_under_another_name(fingermark, tmp_path, link):
    fingermark(*WRITERS["efs"], ours := tmp_path / "ours.lffs")
    link(ours, tmp_path / "alias")
    refused(fingermark, ["export", ours, "--format", "efs", "-o"], tmp_path / "alias")


def test_installed_models_and_the_one_trained_from_are_kept(fingermark, tmp_path, home):
    start = tmp_path / "start"
    library.export(library.SHIPPED_NAME, start)
    refused(fingermark, ["train", "--labels", "none", "--from", start, "-o"], start)
    library.keep_by_hash(start)
    [kept] = (home / "models/kept").iterdir()
    for installed in (kept, library.shipped_model()):
        refused(fingermark, ["train", "--labels", "none", "-o"], installed)
        refused(fingermark, ["models", "export", start, "-o"], installed)


def test_maps_replace_only_maps(fingermark, tmp_path):
    call = ["assess", MARK, "--maps", tmp_path]
    fingermark(*call)
    for path in tmp_path.iterdir():  # as release 0.1.0 wrote them, without the program's name
        with Image.open(path) as picture:
            picture.copy().save(path)
        assert not kinds.PICTURE.recognises(path)
    fingermark(*call)
    assert all(map(kinds.PICTURE.recognises, tmp_path.iterdir()))
    theirs = save(tmp_path / "faint-fragment.overlay.png", pixels("faint-fragment"))
    before = theirs.read_bytes()
    assert "never overwritten" in fingermark(*call, status=2).err
    assert theirs.read_bytes() == before


def test_maps_beside_their_images_are_replaced_unless_they_are_named_as_inputs(fingermark, tmp_path):
    shutil.copy(MARK, tmp_path / "mark.png")
    for _ in range(2):
        assert len(fingermark("assess", tmp_path, "--maps", tmp_path, "--json", "-").records) == 1
    assert len(list(tmp_path.iterdir())) == 4
    fingermark("assess", tmp_path / "mark.png", tmp_path / "mark.overlay.png", "--maps", tmp_path)
    assert (tmp_path / "mark-2.overlay.png").exists()


def test_a_tiff_of_ours_is_recognised(tmp_path):
    assert kinds.PICTURE.recognises(written(tmp_path / "a", overlays.encoded(pixels("clear-print"), None, True)))
    assert not kinds.PICTURE.recognises(save(tmp_path / "b.tif", pixels("clear-print")))


def test_a_file_that_appears_during_the_work_is_kept(tmp_path):
    path = tmp_path / "out"
    with pytest.raises(UsageError), Output(path, kinds.RECORDS).replacing() as unfinished:
        unfinished.write_text("[]")
        path.write_text("notes")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["notes"]
