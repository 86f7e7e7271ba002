"""The court report, built from stored results."""

import secrets
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from PIL import Image as PillowImage
from reportlab.lib.units import mm
from reportlab.platypus import Flowable, Image, KeepTogether, Spacer

from workstation import __version__
from workstation.casework import trail
from workstation.casework.case import Case
from workstation.casework.marks import Mark
from workstation.casework.records import VALUES, review_reason
from workstation.casework.results import Results
from workstation.casework.verification import check_trail
from workstation.core import levels
from workstation.core.errors import CaseError, UnreadableFileError, UsageError
from workstation.core.model_info import ModelInfo
from workstation.core.output_kinds import PDF
from workstation.core.progress import Progress, counted, now, unwatched
from workstation.core.settings import load_settings
from workstation.report import typesetting as ts
from workstation.report.exports import deliver, output_from
from workstation.report.mark_page import mark_page

MOST_MARKS = 1000
METHOD = """\
A fingermark is the pattern of skin ridges that a finger leaves on a surface. Some marks are clear, and others are \
smudged or partial. This report says how good each mark is. It does not say whose mark it is.
The score, from 1 to 100, comes from a computer model: a program that has learned from many examples. The model does \
not give only one number. It gives a chance for every score, and the plot shows these chances. The score is their \
average. By the model's reckoning, nine in ten of the graders it learned from would give a score within the 90% \
interval. A wide interval means that it is less sure.
The quality map colours each part of the mark by the range of scores that this part speaks for most, from level 1 \
(lowest) to level 5 (highest). The contribution map shows which parts weighed most. Minutiae are places where a ridge \
ends or forks. The model can miss some and can find false ones.
The examiners' scores and decisions are their own. A score is called blind if the examiner gave it before the program \
had shown them the model's result or another examiner's record. Only an examiner decides whether a mark is of value.
The SHA-256 of a file is a long number computed from its content. Any change to the file gives a different number.
The method is pAFQA, published by Oblak, Haraksim, Beslay and Peer in Sensors, 2023."""


@dataclass(frozen=True)
class ReportOptions:
    page_size: str = "a4"
    reviewer: str = ""
    logo: str = ""
    with_audit_trail: bool = False
    palette: levels.Palette = levels.STANDARD


@dataclass(frozen=True)
class Report:
    id: str
    marks: list[int]
    pdf: bytes

    def save(self, case: Case, path: Path) -> None:
        deliver(case, output_from(case, path, PDF), self.pdf, "Report", {"report": self.id, "marks": self.marks})


def _logo(path: str) -> Flowable:
    try:
        with PillowImage.open(path) as logo:
            logo.load()
    except (OSError, PillowImage.DecompressionBombError) as error:
        raise UnreadableFileError(f"The logo {path} cannot be read as a picture.") from error
    return Image(path, 45 * mm, 18 * mm, kind="proportional", hAlign="RIGHT")


def _front(case: Case, report_id: str, options: ReportOptions) -> list[Flowable]:
    pairs = [
        ("Case", case.detail("number") or (case.path.name if case.path else "None: a single examination")),
        ("Exhibits", case.detail("exhibits")),
        ("Laboratory", case.detail("lab") or load_settings().lab),
        ("Examiner", case.examiner or "Not named"),
        ("Reviewer", options.reviewer),
        ("Date (UTC)", now()[:16].replace("T", " ")),
        ("Report id", report_id),
    ]
    notes = [ts.text("Case notes", ts.HEADING), *ts.flowing(case.detail("notes"))] if case.detail("notes") else []
    title = ts.grid(
        [[ts.text("Fingermark quality report", ts.TITLE), _logo(options.logo) if options.logo else ""]], [2.8, 1]
    )
    return [title, Spacer(0, 6), ts.facts(pairs), *notes]


def _signatures(case: Case, options: ReportOptions) -> Flowable:
    captions = f"Examiner's signature\n{case.examiner}", "", f"Reviewer's signature\n{options.reviewer}", "", "Date"
    lines = (("LINEABOVE", (column, 0), (column, 0), 0.6, ts.INK) for column in (0, 2, 4))
    return KeepTogether([Spacer(0, 16 * mm), ts.grid([captions], [7, 0.6, 7, 0.6, 3], *lines)])


def _method(models: Sequence[ModelInfo]) -> Iterator[Flowable]:
    yield ts.text("How to read this report", ts.HEADING)
    yield from ts.flowing(f"{METHOD}\n{ts.SPELLED_OUT}")
    for model in models:
        yield ts.text(f"Model: {model.name} {model.version}", ts.HEADING)
        code = ts.text(model.sha256, ts.CODE)
        yield ts.facts(
            [("SHA-256", code), ("Basis", model.basis), ("Trained on", model.data), ("Limits", model.limits)]
        )
    yield ts.facts([("Software", f"Fingermark Workstation {__version__}")])


def _audit_trail(case: Case, marks: Sequence[Mark], last: int, last_hash: str) -> Iterator[Flowable]:
    covered = {("case", 0), *(("mark", mark.id) for mark in marks), *(("image", mark.image_id) for mark in marks)}
    everything = len(marks) == len(case.marks())
    entries = [e for e in case.store.entries() if e.sequence <= last and (everything or (e.kind, e.number) in covered)]
    yield from ts.section("Audit trail")
    yield ts.text("Audit trail", ts.HEADING)
    extent = "All entries" if everything else "The entries about the case and the marks in this report"
    yield ts.facts([("Entries", f"{extent}, up to number {last}."), ("Last hash", ts.text(last_hash, ts.CODE))])
    yield from ts.ruled(
        trail.HEADER, [trail.entry_row(case, entry) for entry in entries], (1.1, 2.2, 2.2, 3.4, 3.5, 6.6)
    )


def build_report(
    results: Results, marks: Sequence[Mark], options: ReportOptions, progress: Progress = unwatched
) -> Report:
    case = results.case
    if case.is_read_only:
        raise CaseError("A report is an audit entry, and this case is read-only. Work on a writable copy.")
    if not 1 <= len(marks) <= MOST_MARKS:
        raise UsageError(f"A report takes from 1 to {MOST_MARKS:,} marks, not {len(marks):,}.")
    report_id = f"{now()[:10].replace('-', '')}-{secrets.token_hex(4).upper()}"
    story = _front(case, report_id, options)
    summary, pages, models = [], [], {}
    for listed in counted(marks, len(marks), "Assessing", progress):
        mark, assessment = results.ready(listed)
        records, machine = case.visible_records(mark), "No ridge detail" if assessment else "Withheld"
        if assessment:
            models[assessment.model.sha256] = assessment.model
            if assessment.summary:
                machine = "{:.0f} ({} to {})".format(assessment.summary.mean, *assessment.summary.interval)
        opinions = (
            f"{r.examiner}:"
            f" {', '.join(filter(None, [r.score and f'{r.score.score:g}', VALUES.get(r.value)])) or 'no score'}"
            for r in records
        )
        flag = "Review" if review_reason(records, assessment and assessment.quality) else ""
        summary.append([str(mark.id), mark.name, mark.exhibit, machine, "\n".join(opinions), flag])
        pages += [*ts.section(f"Mark {mark.id}"), *mark_page(results, mark, assessment, options.palette)]
    checked = check_trail(case.store)
    if checked.problems:
        raise CaseError(f"No report was made. {checked}")
    header = ("Mark", "Image", "Exhibit", "Model (90% interval)", "Examiners", "")
    story += [ts.text("Summary", ts.HEADING), *ts.ruled(header, summary, (1, 5, 2, 3.6, 5.4, 1.3))]
    story += [_signatures(case, options), Spacer(0, 4 * mm), *_method(list(models.values())), *pages]
    if options.with_audit_trail:
        story += _audit_trail(case, marks, checked.entries, checked.last_hash)
    total = len(story)
    footer = f"Report {report_id}" + (f" · Case {case.detail('number')[:50]}" if case.detail("number") else "")

    def on_page() -> None:
        progress("Making pages", max(total - len(story), 0), total)

    pdf = ts.build_pdf(story, f"Fingermark quality report {report_id}", footer, options.page_size, on_page)
    return Report(report_id, [mark.id for mark in marks], pdf)
