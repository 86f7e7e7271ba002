"""`fingermark case`. None of these loads torch."""

from argparse import Namespace
from dataclasses import asdict
from typing import Any

from workstation.casework import verification
from workstation.casework.audit import Key
from workstation.casework.case import DETAILS, Case
from workstation.casework.marks import TEXT_FIELDS, Mark
from workstation.casework.originals import Originals, create_case
from workstation.cli import terminal
from workstation.core.findings import Table
from workstation.core.output_kinds import RECORDS
from workstation.formats.folders import find_images


def new(options: Namespace) -> None:
    create_case(
        options.case, options.examiner, not options.not_blind, **{name: getattr(options, name) for name in DETAILS}
    )


def take_in(originals: Originals, options: Namespace, paths: list[str]) -> tuple[list[Mark], int]:
    """The marks, and the exit status."""
    marks, status = [], 0
    with terminal.Terminal() as watcher:
        for outcome in originals.add_all(list(find_images(paths, terminal.say)), watcher.progress):
            if isinstance(outcome, str):
                status = terminal.report_failures([outcome])
            else:
                marks += outcome
    if options.scale and marks:
        originals.case.change(
            "Set resolution", {Key("image", mark.image_id, "scale"): asdict(options.scale) for mark in marks}
        )
    return marks, status


def add(options: Namespace) -> int:
    with Case(options.case, options.examiner) as case:
        marks, status = take_in(Originals(case), options, options.paths)
        terminal.show(Table("Marks", ["Id", "Image"], [[str(mark.id), mark.name] for mark in marks]).as_text())
    return status


def score(options: Namespace) -> None:
    with Case(options.case, options.examiner) as case:
        mark = case.find_mark(options.mark)
        case.score(mark, options.score, options.out_of, options.confidence)
        terminal.say(f"Saved for mark {mark.id}, {mark.name}: {case.mark(mark.id).record(case.examiner).score}.")


def reveal(options: Namespace) -> None:
    with Case(options.case, options.examiner) as case:
        case.reveal(case.find_mark(options.mark))


def _record(case: Case, mark: Mark) -> dict[str, Any]:
    """Asked for by no one in particular, it has every examiner's scores, but in a blind case nothing from the model."""
    records = case.visible_records(mark) if case.examiner else mark.records
    scores = [
        {**asdict(given), "score": given.score, "sigma": given.sigma, "current": given is record.score}
        for record in records
        for given in record.scores
    ]
    shown: dict[str, Any] = {
        "id": mark.id,
        "file": mark.source.file_name,
        "index": mark.source.index,
        "sha256": mark.source.sha256,
        "added_from": mark.source.file,
        "label": mark.label,
        "exhibit": mark.exhibit,
        "outline": mark.outline,
        "scores": sorted(scores, key=lambda given: given["time"]),
        "records": [{name: getattr(record, name) for name in ("examiner", *TEXT_FIELDS)} for record in records],
    }
    if mark.assessment and case.may_see(mark):
        shown["assessment"] = {name: mark.assessment[name] for name in ("quality", "model", "model_sha256", "time")}
    return shown


def show(options: Namespace) -> None:
    terminal.check_outputs((options.json, RECORDS), inputs=[options.case])
    with Case(options.case, options.examiner) as case, terminal.json_array(options.json) as add_record:
        rows = []
        for mark in case.marks():
            add_record(record := _record(case, mark))
            scores = ", ".join(
                f"{given['examiner']} {given['score']:g}" for given in record["scores"] if given["current"]
            )
            rows.append([str(mark.id), mark.name, scores])
        if options.json != "-":
            terminal.show(
                Table(f"Case {case.detail('number') or options.case.name}", ["Id", "Image", "Scores"], rows).as_text()
            )


def verify(options: Namespace) -> int:
    with Case(options.case) as case, terminal.Terminal() as watcher:
        result = verification.verify(case, watcher.progress)
    (terminal.say if result.problems else terminal.show)(str(result))
    return int(bool(result.problems))
