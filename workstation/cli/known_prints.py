"""`fingermark case add-prints`, `prints` and `search`."""

from argparse import Namespace
from collections.abc import Sequence
from typing import Any

from workstation.casework import edits
from workstation.casework.case import Case
from workstation.casework.known.intake import add_known
from workstation.casework.known.prints import KnownPrint
from workstation.casework.known.search import CAUTION, Search
from workstation.casework.marks import Mark
from workstation.cli import terminal
from workstation.core.errors import CaseError, UsageError
from workstation.core.findings import Table
from workstation.core.output_kinds import RECORDS
from workstation.formats.folders import find_images

Record = dict[str, Any]
_WITHHELD = "Analysis comes first. Sign yours and search again, or give --without-analysis."


def _list(prints: Sequence[KnownPrint]) -> None:
    rows = [[str(one.id), str(one.person), one.finger_name, one.quality_in_words, one.origin] for one in prints]
    terminal.show(Table("Known prints", ["Id", "Person", "Finger", "Quality", "Image"], rows).as_text())


def add(options: Namespace) -> int:
    paths, status = list(find_images(options.paths, terminal.say)), 0
    if options.finger and len(paths) > 1:
        raise UsageError("--finger is for a single print. Add the files one at a time.")
    with Case(options.case, options.examiner) as case:
        for path in paths:
            with terminal.Terminal() as watcher:
                added = add_known(
                    case, path, options.person, options.role, options.finger, options.scale, watcher.progress
                )
            for remark in added.remarks:
                terminal.say(remark)
            if added.prints:
                _list(added.prints)
            status |= terminal.report_failures(added.failures)
    return status


def _whose(known: KnownPrint) -> Record:
    return {"print": known.id, "person": known.person.name, "role": known.person.role, "finger": known.finger or None}


def _print(known: KnownPrint) -> Record:
    return {
        **_whose(known),
        "file": known.source.file_name,
        "index": known.source.index,
        "sha256": known.source.sha256,
        "box": known.box,
        "ppi": known.scale and known.scale.ppi,
        "quality": known.quality and round(known.quality, 3),
    }


def show(options: Namespace) -> None:
    terminal.check_outputs((options.json, RECORDS), inputs=[options.case])
    with Case(options.case) as case, terminal.json_array(options.json) as add_record:
        prints = case.known.prints()
        for known in prints:
            add_record(_print(known))
    if options.json != "-":
        _list(prints)


def _record(mark: Mark, found: Search | None, similar: Sequence[Mark]) -> Record:
    status = "withheld"
    if found:
        status = "not_searched" if found.shortfall else "ok"
    return {
        "mark": mark.id,
        "file": mark.source.file_name,
        "status": status,
        "message": str(found or _WITHHELD),
        "candidates": [
            {**_whose(one.known), "score": one.score, "stands_out": one.stands_out}
            for one in (found.candidates if found else ())
        ],
        "may_be_same_finger": [other.id for other in similar],
    }


def _show(mark: Mark, found: Search | None, similar: Sequence[Mark]) -> None:
    heading = f"Mark {mark.id}, {mark.name}. {found or _WITHHELD}"
    rows = [
        [str(rank), f"{one.score:.1f}", str(one.known.person), one.known.title, "stands out" if one.stands_out else ""]
        for rank, one in enumerate(found.candidates if found else (), 1)
    ]
    terminal.show(Table(heading, ["Rank", "Score", "Person", "Finger", ""], rows).as_text() if rows else heading)
    if similar:
        terminal.show(f"Marks that may be from the same finger: {', '.join(str(other.id) for other in similar)}.")
    terminal.show("")


def search(options: Namespace) -> None:
    terminal.check_outputs((options.json, RECORDS), inputs=[options.case])
    with Case(options.case, options.examiner) as case:
        marks = list(dict.fromkeys(map(case.find_mark, options.marks))) or case.marks()
        if not marks:
            raise CaseError("The case has no mark to search.")
        with terminal.Terminal() as watcher:
            case.searcher.search(marks, watcher.progress)
        if allowed := [mark for mark in marks if options.without_analysis or mark.analysis.signature]:
            case.apply(*(edits.OpenKnownPrints(mark, options.without_analysis) for mark in allowed))
        with terminal.json_array(options.json) as add_record:
            for mark in marks:
                found, similar = case.known.search(mark), case.known.marks_like(mark)
                add_record(_record(mark, found, similar))
                if options.json != "-":
                    _show(mark, found, similar)
    if options.json != "-":
        terminal.show(CAUTION)
