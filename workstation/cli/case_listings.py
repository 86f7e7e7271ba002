"""`fingermark case show` and `compare`."""

from argparse import Namespace
from typing import Any

from workstation.casework import verification
from workstation.casework.analysis import TEXT_FIELDS, Analysis, Score, Stamp
from workstation.casework.case import Case
from workstation.casework.differences import differences
from workstation.casework.known.comparison import Comparison, Conclusion
from workstation.casework.marks import Mark
from workstation.cli import terminal
from workstation.core.errors import CaseError
from workstation.core.findings import Table
from workstation.core.output_kinds import RECORDS

Record = dict[str, Any]
_SCORE_KEYS = ("given", "out_of", "confidence", "score", "sigma")


def _stamp(stamp: Stamp) -> Record:
    return {"blind": stamp.blind, "time": stamp.time, "account": stamp.account or None}


def _score(examiner: str, stamp: Stamp, score: Score | None, is_current: bool) -> Record:
    figures = {key: getattr(score, key) if score else None for key in _SCORE_KEYS}
    return {"examiner": examiner, **figures, **_stamp(stamp), "current": is_current}


def _scores(mark: Mark, with_withheld: bool) -> list[Record]:
    """Oldest first. A withheld one says only who gave it, and when."""
    given = []
    for examiner, stamps in mark.score_stamps.items():
        analysis = mark.analyses.get(examiner)
        for place, stamp in enumerate(stamps if analysis or with_withheld else ()):
            score = analysis.scores[place] if analysis else None
            given.append(((stamp.entry, stamp.time), _score(examiner, stamp, score, place == len(stamps) - 1)))
    return [record for _, record in sorted(given, key=lambda pair: pair[0])]


def _analysis(analysis: Analysis) -> Record:
    return {
        **{name: getattr(analysis, name) for name in ("examiner", "value", *TEXT_FIELDS)},
        "values": [{"value": one.content, **_stamp(one.stamp)} for one in analysis.values],
        "markups": [{"minutiae": len(one.content.minutiae), **_stamp(one.stamp)} for one in analysis.markups],
        "signed": analysis.signature and analysis.signature.stamp.time,
    }


def _conclusion(conclusion: Conclusion) -> Record:
    return {
        "examiner": conclusion.examiner,
        "outcome": conclusion.outcome,
        "prints": [conclusion.shown.id] if conclusion.outcome == "identification" else list(conclusion.prints),
        "pairs": len(conclusion.sheet.pairs),
        "notes": conclusion.notes,
        **_stamp(conclusion.stamp),
        "withdrawn": conclusion.withdrawn and conclusion.withdrawn.time,
    }


def _verification(one: verification.Verification) -> Record:
    return {"examiner": one.examiner, "outcome": one.outcome, "note": one.note, "time": one.stamp.time}


def _comparison(comparison: Comparison) -> Record:
    return {
        "person": comparison.person.name,
        "state": comparison.state.value,
        "conclusions": [_conclusion(one) for history in comparison.conclusions.values() for one in history],
        "verifications": list(map(_verification, comparison.verifications)),
    }


def _record(case: Case, mark: Mark) -> Record:
    record: Record = {
        "id": mark.id,
        "file": mark.source.file_name,
        "index": mark.source.index,
        "sha256": mark.source.sha256,
        "added_from": mark.source.file,
        "label": mark.label,
        "exhibit": mark.exhibit_name,
        "outline": mark.outline,
        "ppi": mark.set_scale and mark.set_scale.ppi,
        "state": mark.state.value,
        "scores": _scores(mark, with_withheld=not case.examiner),
        "records": list(map(_analysis, mark.analyses.values())),
        "verifications": list(map(_verification, mark.verifications)),
        "comparisons": list(map(_comparison, case.known.comparisons(mark))),
    }
    if mark.result:
        record["assessment"] = {
            name: getattr(mark.result, name) for name in ("quality", "model", "model_sha256", "time")
        }
    return record


def _scores_in_words(scores: list[Record]) -> str:
    """Each examiner's, from their first to the one that stands."""
    given: dict[str, list[str]] = {}
    for score in scores:
        given.setdefault(score["examiner"], []).append(
            "(withheld)" if score["score"] is None else f"{score['score']:g}"
        )
    return ", ".join(f"{examiner} {' then '.join(figures)}" for examiner, figures in given.items())


def show(options: Namespace) -> None:
    terminal.check_outputs((options.json, RECORDS), inputs=[options.case])
    with Case(options.case, options.examiner) as case:
        if options.unblind:
            case.unblind()
        rows = []
        with terminal.json_array(options.json) as add_record:
            for mark in case.marks():
                add_record(record := _record(case, mark))
                rows.append(
                    [str(mark.id), mark.name, mark.exhibit_name, mark.state.words, _scores_in_words(record["scores"])]
                )
        if options.json != "-":
            title = f"Case {case.details.number or options.case.name}"
            terminal.show(Table(title, ["Id", "Image", "Exhibit", "State", "Scores"], rows).as_text())


def compare(options: Namespace) -> None:
    with Case(options.case, options.examiner) as case:
        mark = case.find_mark(options.mark)
        if not mark.is_open:
            raise CaseError(f"Mark {mark.id} is still blind to you. Sign your own analysis, or reveal it, first.")
        if len(mark.analyses) < 2:
            raise CaseError(f"Mark {mark.id} does not have two analyses.")
        first = mark.analyses[mark.first_signer or next(iter(mark.analyses))]
        scale = case.results.load(mark).scale
        for second in (analysis for analysis in mark.analyses.values() if analysis is not first):
            terminal.show(f"Mark {mark.id}, {mark.name}: {first.examiner} and {second.examiner}")
            for row in differences(first, second, scale).rows:
                terminal.show(f"{row.subject} (differs)" if row.differs else row.subject)
                for name, text in ((first.examiner, row.first), (second.examiner, row.second)):
                    terminal.show(f"  {name}: {'. '.join(text.splitlines()) or 'none'}")
        for one in mark.verifications:
            terminal.show(f"{verification.in_words(one, mark.analyses)} {one.note}".strip())
