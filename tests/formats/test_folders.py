from pathlib import Path

from tests.formats import makers
from tests.formats.makers import GREY, encoded
from tests.helpers import sample, written
from workstation.formats.folders import find_images


def test_every_file_is_assessed_or_an_error_or_counted(fingermark, tmp_path):
    written(tmp_path / "a no ending", sample("clear-print").read_bytes())
    written(tmp_path / "b.heic", b"")
    written(tmp_path / "c.dat", bytes(128) + b"DICM")
    written(tmp_path / "d.pdf", b"%PDF-1.4 cut off")
    finger, face = makers.binary_record(4, GREY.tobytes()), makers.tagged_record(10, encoded(GREY, "JPEG"))
    written(tmp_path / "e.eft", makers.transaction(finger, face, makers.binary_record(7, bytes(9), 9)))
    written(tmp_path / "letter.pdf", makers.pdf([], "5 5 9 9 re f"))
    written(tmp_path / "notes.txt", "P1 was found on the door")
    written(tmp_path / "settings.xml", "<settings/>")
    written(tmp_path / ".DS_Store", "")
    outcome = fingermark("assess", tmp_path, "--json", "-", status=1)
    failed = [(Path(record["file"]).name[0], record["status"] == "error") for record in outcome.records]
    assert failed == [("a", False), ("b", True), ("c", True), ("d", True), ("e", False), ("e", True)]
    assert "Skipped 3 files that are not pictures: letter.pdf, notes.txt, settings.xml." in outcome.err
    assert "Skipped 1 hidden file or folder: .DS_Store." in outcome.err
    assert "e.eft: Not assessed: 1 Type-10" in outcome.err


def test_linked_folders_are_entered_once(tmp_path):
    for name in ("marks", "elsewhere"):
        (tmp_path / name).mkdir()
    written(tmp_path / "elsewhere/mark.png", b"")
    (tmp_path / "marks/link").symlink_to(tmp_path / "elsewhere")
    (tmp_path / "marks/loop").symlink_to(tmp_path / "marks")
    assert list(find_images([str(tmp_path / "marks")])) == [str(tmp_path / "marks/link/mark.png")]
