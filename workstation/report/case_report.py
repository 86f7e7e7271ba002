"""The court report, built from stored results."""

import secrets
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from PIL import Image as PillowImage
from reportlab.lib.units import mm
from reportlab.platypus import Flowable, Image, Spacer

from workstation import __version__
from workstation.casework import trail
from workstation.casework.case import Case
from workstation.casework.integrity import Integrity
from workstation.casework.marks import Mark
from workstation.casework.verification import State
from workstation.core import levels
from workstation.core.assessment import Assessment
from workstation.core.errors import CaseError, UnreadableFileError, UsageError
from workstation.core.model_info import ModelInfo
from workstation.core.output_kinds import PDF
from workstation.core.progress import Progress, counted, now, unwatched
from workstation.core.settings import load_settings
from workstation.drawing.scene import scene_of
from workstation.quality.validations import limits_of
from workstation.report import opinions
from workstation.report import typesetting as ts
from workstation.report.comparison_page import comparison_pages
from workstation.report.mark_page import mark_page
from workstation.report.outputs import output_from

MOST_MARKS = 1000
METHOD = """\
A fingermark is the pattern of skin ridges that a finger leaves on a surface. Some marks are clear, and others are \
smudged or partial. This report says how good each mark is. Quality does not say whose mark it is. Where an \
examiner has compared a mark with a person's prints, their conclusion has its own page, after the mark's.
The score, from 1 to 100, comes from a computer model: a program that has learned from many examples. The model does \
not give only one number. It gives a chance for every score, and the plot shows these chances. The score is their \
average. By the model's reckoning, nine in ten of the graders it learned from would give a score within the 90% \
interval. A wide interval means that it is less sure.
The quality map colours each part of the mark by the range of scores that this part speaks for most, from level 1 \
(lowest) to level 5 (highest). The contribution map shows which parts weighed most. Minutiae are places where a ridge \
ends or forks. The model can miss some and can find false ones.
The examiners' scores and decisions are their own. Only an examiner decides whether a mark is of value. A score, a \
decision or a markup is called blind if it was recorded before this case had shown that examiner the model's result \
or anyone else's work, and if the same picture had not been given a quick look on their computer account. What was \
seen elsewhere cannot be known. The model's check of the scale, and where it finds separate marks on a card, are not \
withheld. "On a shared account" means that the results had been shown on that account under another name.
The SHA-256 of a file is a long number computed from its content. Any change to the file gives a different number.
The method is pAFQA, published by Oblak, Haraksim, Beslay and Peer in Sensors, 2023."""


@dataclass(frozen=True)
class ReportOptions:
    page_size: str = "a4"
    logo: str = ""
    with_audit_trail: bool = False
    palette: levels.Palette = levels.STANDARD


@dataclass(frozen=True)
class Report:
    id: str
    marks: list[int]
    pdf: bytes

    def save(self, case: Case, path: Path) -> None:
        case.deliver(output_from(case, path, PDF), self.pdf, "Report", self.marks, report=self.id)


def _logo(path: str) -> Flowable:
    try:
        with PillowImage.open(path) as logo:
            logo.load()
    except (OSError, PillowImage.DecompressionBombError) as error:
        raise UnreadableFileError(f"The logo {path} cannot be read as a picture.") from error
    return Image(path, 45 * mm, 18 * mm, kind="proportional", hAlign="RIGHT")


def _reviewers(case: Case, marks: Sequence[Mark]) -> Counter[str]:
    """Those who have verified, and how many of the marks. Nobody reviews their own report."""
    verified = [mark for mark in marks if mark.state is State.VERIFIED and mark.verifications]
    names = Counter(mark.verifications[-1].examiner for mark in verified)
    del names[case.examiner]
    return names


def _front(case: Case, marks: Sequence[Mark], report_id: str, logo: str) -> list[Flowable]:
    details = case.details
    exhibits = [details.exhibits, *dict.fromkeys(str(mark.exhibit) for mark in marks if mark.exhibit)]
    reviewers = [
        f"{name}, who verified {count} of {len(marks)} marks" for name, count in _reviewers(case, marks).items()
    ]
    pairs = [
        ("Case", details.number or (case.path.name if case.path else "None: a single examination")),
        ("Exhibits", "; ".join(filter(None, exhibits))),
        ("Laboratory", details.lab or load_settings().lab),
        ("Examiner", case.examiner or "Not named"),
        ("Reviewer", "\n".join(reviewers) or "None: no other examiner has signed a verification of these marks."),
        ("Date (UTC)", now()[:16].replace("T", " ")),
        ("Report id", report_id),
    ]
    notes = [ts.text("Case notes", ts.HEADING), *ts.flowing(details.notes)] if details.notes else []
    title = ts.grid([[ts.text("Fingermark quality report", ts.TITLE), _logo(logo) if logo else ""]], [2.8, 1])
    return [title, Spacer(0, 6), ts.facts(pairs), *notes]


def _summary_row(mark: Mark, assessment: Assessment | None) -> list[str]:
    machine = "No ridge detail" if assessment else "Withheld"
    if assessment and assessment.summary:
        machine = "{:.0f} ({} to {})".format(assessment.summary.mean, *assessment.summary.interval)
    state = mark.state.words
    if mark.state is State.VERIFIED and any(one.outcome == "conflict" for one in mark.verifications):
        state += " after a conflict"
    if mark.review_reason:
        state += "\nFor review"
    examiners = "\n".join(map(opinions.in_brief, mark.analyses.values()))
    return [str(mark.id), mark.name, mark.exhibit_name, machine, examiners, state]


def _signatures(case: Case, marks: Sequence[Mark]) -> Iterator[Flowable]:
    signers = [("Examiner", case.examiner), *(("Reviewer", name) for name in _reviewers(case, marks))]
    return (ts.signature_line(role, name) for role, name in signers)


def _method(models: Sequence[ModelInfo]) -> Iterator[Flowable]:
    yield ts.text("How to read this report", ts.HEADING)
    yield from ts.flowing(f"{METHOD}\n{ts.SPELLED_OUT}")
    for model in models:
        yield ts.text(f"Model: {model.name} {model.version}", ts.HEADING)
        code = ts.text(model.sha256, ts.CODE)
        yield ts.facts(
            [("SHA-256", code), ("Basis", model.basis), ("Trained on", model.data), ("Limits", limits_of(model))]
        )
    yield ts.facts([("Software", f"Fingermark Workstation {__version__}")])


def _audit_trail(case: Case, marks: Sequence[Mark], checked: Integrity) -> Iterator[Flowable]:
    lines, extent = [line for line in case.trail() if line.sequence <= checked.entries], "All entries"
    if len(marks) < len(case.marks()):
        mark_ids, image_ids = {mark.id for mark in marks}, {mark.image_id for mark in marks}
        lines = [line for line in lines if line.is_about_the_case or line.is_about(mark_ids, image_ids)]
        extent = "The entries about the case and the marks in this report"
    yield from ts.section("Audit trail")
    yield ts.text("Audit trail", ts.HEADING)
    last_hash = ts.text(checked.last_hash, ts.CODE)
    yield ts.facts([("Entries", f"{extent}, up to number {checked.entries}."), ("Last hash", last_hash)])
    yield from ts.ruled(trail.HEADER, [line.cells() for line in lines], (1.1, 2.2, 2.2, 3.4, 3.5, 6.6))


def build_report(case: Case, listed: Sequence[Mark], options: ReportOptions, progress: Progress = unwatched) -> Report:
    if case.is_read_only:
        raise CaseError("A report is an audit entry, and this case is read-only. Work on a writable copy.")
    if not 1 <= len(listed) <= MOST_MARKS:
        raise UsageError(f"A report takes from 1 to {MOST_MARKS:,} marks, not {len(listed):,}.")
    if options.logo:
        _logo(options.logo)  # so that a wrong path is told before the work
    marks, summary, pages, models = [], [], [], {}
    for mark, assessed in map(case.results.ready, counted(listed, len(listed), "Assessing", progress)):
        marks.append(mark)
        summary.append(_summary_row(mark, assessed.assessment))
        scene = scene_of(case, mark, assessed, options.palette)
        page = mark_page(mark, assessed, case.results.verdict(mark), scene)
        pages += [*ts.section(f"Mark {mark.id}"), *page, *comparison_pages(case, mark, scene)]
        if assessed.assessment:
            models[assessed.assessment.model.sha256] = assessed.assessment.model
    checked = case.check_trail()
    if checked.problems:
        raise CaseError(f"No report was made. {checked}")
    report_id = f"{now()[:10].replace('-', '')}-{secrets.token_hex(4).upper()}"
    header = ("Mark", "Image", "Exhibit", "Model (90% interval)", "Examiners", "State")
    story = _front(case, marks, report_id, options.logo)
    story += [ts.text("Summary", ts.HEADING), *ts.ruled(header, summary, (1, 4.2, 1.7, 3.6, 5.6, 2.2))]
    story += [*_signatures(case, marks), Spacer(0, 4 * mm), *_method(list(models.values())), *pages]
    if options.with_audit_trail:
        story += _audit_trail(case, marks, checked)
    total, number = len(story), case.details.number
    footer = f"Report {report_id} · Case {number[:50]}" if number else f"Report {report_id}"

    def on_page() -> None:
        progress("Making pages", max(total - len(story), 0), total)

    pdf = ts.build_pdf(story, f"Fingermark quality report {report_id}", footer, options.page_size, on_page)
    return Report(report_id, [mark.id for mark in marks], pdf)
