"""The backlog's entries for a case, as one examiner may see it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from workstation.casework.case import Case
from workstation.casework.marks import Mark, Result
from workstation.core.errors import WorkstationError
from workstation.core.threads import in_parallel
from workstation.pfqa.filter import Filter, Verdict
from workstation.triage.entries import VALUES_DIFFER, Entry

Spread = Callable[[Callable[[Mark], Entry], Sequence[Mark]], Iterator[Entry]]


def _value(mark: Mark) -> str:
    if mark.analysis.value:
        return mark.analysis.value
    others = {analysis.value for analysis in mark.analyses.values()} - {""}
    return VALUES_DIFFER if len(others) > 1 else next(iter(others), "")


@dataclass(frozen=True)
class CaseReader:
    """A mark with no result is assessed, as is one whose result is not by `wanted_model`, if that hash is given."""

    case: Case
    path: str
    fitted: Filter | None
    wanted_model: str

    def _is_due(self, mark: Mark) -> bool:
        if not mark.result:
            return mark.is_open
        return self.wanted_model not in ("", mark.result.model_sha256) and not self.case.is_read_only

    def _needs_network(self, mark: Mark) -> bool:
        is_by_another = self.fitted and mark.result and mark.result.model_sha256 != self.fitted.model_sha256
        return self._is_due(mark) or bool(is_by_another)

    def _verdict(self, mark: Mark, result: Result) -> Verdict | None:
        if not self.fitted:
            return None
        if self.fitted.reads_only_quality and result.model_sha256 == self.fitted.model_sha256:
            # Quicker than unpacking the assessment. Any ridge area will do, but none.
            return self.fitted.verdict(dict.fromkeys(("quality", "ridge area"), result.quality or 0))
        return self.case.results.judge(mark, self.fitted)

    def _figures(self, entry: Entry, mark: Mark) -> Entry:
        if self._is_due(mark):
            mark = self.case.results.assess_again(mark)
        result = mark.result
        assert result
        return entry.assessed(result.quality, result.model, result.model_sha256, self._verdict(mark, result))

    def _entry(self, mark: Mark) -> Entry:
        entry = Entry(
            mark.source.file,
            mark.name,
            "withheld",
            mark.source.index,
            mark.source.sha256,
            case=self.path,
            case_name=self.case.details.number or Path(self.path).stem,
            mark=mark.id,
            exhibit=mark.exhibit_name,
            value=_value(mark),
            state=mark.state,
        )
        try:
            return self._figures(entry, mark) if mark.is_open else entry
        except WorkstationError as error:
            return replace(entry, status="error", message=f"{self.path}, mark {mark.id}: {error}")

    def each(self, marks: Sequence[Mark], spread: Spread) -> Iterator[Entry]:
        """Stored results spare the network's slow import. Where the score is all that is read, threads only cost."""
        if any(map(self._needs_network, marks)):
            return spread(self._entry, marks)
        is_light = not self.fitted or self.fitted.reads_only_quality
        return map(self._entry, marks) if is_light else in_parallel(self._entry, marks)
