"""A case's scores as a spreadsheet: one row for each mark and examiner."""

from collections.abc import Iterator
from typing import Any

from workstation.casework.analysis import TEXT_FIELDS, Analysis, Stamp
from workstation.casework.case import Case
from workstation.casework.marks import Mark
from workstation.report.score_table import LATER_RESULT_COLUMNS, RESULT_COLUMNS, result_cells

_MARK = ("id", "file", "index", "label", "exhibit", "sha256")
_OPINION = ("examiner", "score", "sigma", "blind", "time", "value", *TEXT_FIELDS)
_HISTORY = ("first_score", "first_score_blind", "value_blind", "first_value", "first_value_blind", "markup_blind")
COLUMNS = (*_MARK, *RESULT_COLUMNS, "filter_verdict", *_OPINION, *LATER_RESULT_COLUMNS, *_HISTORY, "signed", "state")


def _blind(stamp: Stamp) -> int | None:
    return None if stamp.blind is None else int(stamp.blind)


def _model_cells(case: Case, mark: Mark) -> dict[str, Any]:
    if not mark.is_open:
        return {"status": "withheld"}
    mark, assessed = case.results.ready(mark)
    assert assessed.assessment
    cells = result_cells(assessed.assessment.to_record() | {"processing": assessed.processing})
    if verdict := case.results.verdict(mark):
        cells["filter_verdict"] = "effective" if verdict.effective else "ineffective"
    return cells


def _analysis_cells(analysis: Analysis) -> dict[str, Any]:
    cells: dict[str, Any] = {name: getattr(analysis, name) for name in ("examiner", "value", *TEXT_FIELDS)}
    if analysis.scores:
        first, last = analysis.scores[0], analysis.scores[-1]
        cells |= {"score": last.score, "sigma": round(last.sigma, 2), "blind": _blind(last.stamp)}
        cells |= {"time": last.stamp.time, "first_score": first.score, "first_score_blind": _blind(first.stamp)}
    if values := analysis.values:
        cells["value_blind"] = _blind(values[-1].stamp)
        cells |= {"first_value": values[0].content, "first_value_blind": _blind(values[0].stamp)}
    if analysis.markup:
        cells["markup_blind"] = _blind(analysis.markups[-1].stamp)
    if analysis.signature:
        cells["signed"] = analysis.signature.stamp.time
    return cells


def rows(case: Case, mark: Mark) -> Iterator[list[object]]:
    source = mark.source
    cells = _model_cells(case, mark) | {"state": mark.state.value}
    cells |= zip(_MARK, (mark.id, source.file, source.index, mark.label, mark.exhibit_name, source.sha256), strict=True)
    for own in list(map(_analysis_cells, mark.analyses.values())) or [{}]:
        yield list(map((cells | own).get, COLUMNS))
