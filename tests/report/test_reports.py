import hashlib
import re

import numpy as np
import pypdfium2
import pytest

import workstation
from tests.casework.steps import do
from tests.helpers import pdf_pages, pixels, sample, save
from workstation.casework import edits
from workstation.casework.case import Case
from workstation.core.errors import CancelledError, CaseError, WorkstationError
from workstation.core.files import Output
from workstation.core.output_kinds import PDF
from workstation.report.case_report import ReportOptions, build_report

AWKWARD = "Zoë Ωμέγα Кириллица <b>bold</b> $x^2$ R&D &amp; 中"


def test_a_report_on_one_image(fingermark, tmp_path):
    path, result = sample("powdered-mark"), workstation.assess(sample("powdered-mark"))
    fingermark(
        "report",
        path,
        "--examiner",
        "Ann",
        "--page-size",
        "Letter",
        "--logo",
        sample("clear-print"),
        "-o",
        out := tmp_path / "r",
    )
    front, page = pdf_pages(out)
    assert all(
        words in front
        for words in (
            result.model.sha256,
            "not been validated on casework",
            workstation.__version__,
            "Page 1 of 2",
            "Examiner's signature Ann",
        )
    )
    assert all(
        words in page
        for words in (
            hashlib.sha256(path.read_bytes()).hexdigest(),
            f"{result.quality:.0f} of 100",
            "500 ppi, from the file",
            "not the Extended Feature Set's",
        )
    )
    with pypdfium2.PdfDocument(out.read_bytes()) as document:
        assert document[1].get_size() == (612, 792)
        original = next(document[1].get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE]))
        assert np.array_equal(np.atleast_3d(original.get_bitmap().to_numpy())[..., 0], pixels("powdered-mark"))
    assert all(b"+DejaVu" in font for font in re.findall(rb"/BaseFont (\S+)", out.read_bytes()))


def test_users_text_prints_as_typed_and_long_notes_flow(fingermark, case_path, tmp_path):
    with Case(case_path, "Ann") as case:
        do(case, edits.GiveScore, 1, 20)
        notes = " ".join([AWKWARD, *(f"word{number}" for number in range(4000)), "x" * 3000, "END"])
        do(case, edits.Write, 1, notes)
    fingermark("report", case_path, "--examiner", "Ann", "--mark", 1, "--audit-trail", "-o", tmp_path / "r.pdf")
    text = " ".join(pages := pdf_pages(tmp_path / "r.pdf"))
    with_notes = [page for page in pages if re.search(r"word\d", page)]
    assert all("· Mark 1 Page" in page or "· Audit trail Page" in page for page in with_notes)
    assert sum("· Mark 1 Page" in page for page in pages) > 2 and "· Mark" not in pages[0]
    assert AWKWARD.replace("中", "[U+4E2D]") in text and "Flagged for review" in text
    assert [int(number) for number in re.findall(r"word(\d+)", text)] == [*range(4000)] * 2  # the page, then the trail
    with Case(case_path) as case:
        *_, before, last = case.trail()
    assert before.hash in text and last.cells()[2].startswith("Ann, account") and last.cells()[3].startswith("Report")
    assert hashlib.sha256((tmp_path / "r.pdf").read_bytes()).hexdigest() in last.cells()[-1]


def test_a_blind_report_shows_only_what_this_examiner_may_see(fingermark, case_path, tmp_path):
    fingermark("case", "score", case_path, 1, 88, "--examiner", "Ann")
    for examiner, withheld in (
        (["--examiner", "Ann"], [False, True, True]),
        (["--examiner", "Bo"], [True] * 3),
        ([], [True] * 3),
    ):
        assert "withheld" in fingermark("report", case_path, *examiner, "-o", tmp_path / "r.pdf").err
        pages = [page for page in pdf_pages(tmp_path / "r.pdf") if "Machine output" in page]
        assert ["Withheld" in page for page in pages] == withheld == [" of 100" not in page for page in pages]


def test_a_report_is_built_from_stored_results(fingermark, case_path, tmp_path, monkeypatch):
    fingermark("case", "reveal", case_path, 2, "--examiner", "Ann")
    texts = []
    for _ in range(2):
        fingermark("report", case_path, "--examiner", "Ann", "--mark", 2, "-o", tmp_path / "r.pdf")
        texts.append(re.sub(r"Report \S+", "", pdf_pages(tmp_path / "r.pdf")[-1]))
        monkeypatch.setattr("workstation.quality.engine.assess", None)
    assert texts[0] == texts[1] and "90% interval" in texts[0]


@pytest.mark.parametrize(
    "image", [np.full((300, 300), 200, np.uint8), np.tile(pixels("clear-print")[:, 150:350], (9, 1))]
)
def test_a_bare_surface_and_a_tall_image_each_fit_one_page(fingermark, image, tmp_path):
    fingermark("report", save(tmp_path / "image.png", image), "-o", tmp_path / "r.pdf")
    _, page = pdf_pages(tmp_path / "r.pdf")
    assert ("No ridge detail" in page) == (image.std() == 0)


def test_a_failed_or_cancelled_report_replaces_nothing(fingermark, case_path, tmp_path):
    fingermark("report", case_path, "--mark", 2, "-o", old := tmp_path / "r.pdf")
    before = old.read_bytes()
    fingermark("report", case_path, "--logo", old, "-o", old, status=1)

    def cancel(title, _done, _total):
        if title == "Making pages":
            raise CancelledError

    with Case(case_path) as case, pytest.raises(CancelledError):
        build_report(case, case.marks(), ReportOptions(), cancel)
    assert old.read_bytes() == before and len(list(tmp_path.iterdir())) == 2


def test_a_report_and_its_audit_entry_come_about_together_or_not_at_all(case_path, tmp_path, monkeypatch):
    def refuse(*_paths):
        raise PermissionError(13, "The file is open in another program")

    output = Output(tmp_path / "r.pdf", PDF)
    with Case(case_path, "Ann") as case:
        entries = len(case.trail())
        with monkeypatch.context() as patch, pytest.raises(WorkstationError, match="open in another program"):
            patch.setattr("pathlib.Path.replace", refuse)
            case.deliver(output, b"%PDF", "Report", [1])
        case._store.query("PRAGMA busy_timeout = 20")
        with Case(case_path) as reader, reader._store.reading(), pytest.raises(CaseError, match="Another window"):
            reader._store.query("SELECT * FROM chain_end")  # which keeps the entry from being committed
            case.deliver(output, b"%PDF", "Report", [1])
        assert len(case.trail()) == entries and [path.name for path in tmp_path.iterdir()] == ["case"]
