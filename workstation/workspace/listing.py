"""The worklist's rows: which marks, in what order, and under which headings."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import groupby

from workstation.casework.case import Case
from workstation.casework.marks import Exhibit, Mark
from workstation.casework.verification import State
from workstation.formats.folders import natural_order

ORDERS = {"exhibit": "By exhibit", "added": "As added", "name": "By name", "best": "Best first", "worst": "Worst first"}


@dataclass(frozen=True)
class Choice:
    words: str
    admits: Callable[[Case, Mark], object]


def _in_state(state: State) -> Choice:
    return Choice(state.words, lambda _case, mark: mark.state is state)


def _is_ineffective(case: Case, mark: Mark) -> bool:
    verdict = case.results.verdict(mark)
    return verdict is not None and not verdict.effective


FILTERS = {
    "all": Choice("All marks", lambda _case, _mark: True),
    "unscored": Choice("Not scored by me", lambda _case, mark: not mark.analysis.score),
    "to_verify": Choice("For me to verify", lambda _case, mark: mark.awaits_my_verification),
    **{state.value: _in_state(state) for state in State},
    "comparisons": Choice("Comparisons for me to verify", lambda case, mark: case.known.awaits_my_verification(mark)),
    "unidentified": Choice("Not identified", lambda case, mark: not case.known.is_identified(mark)),
    "review": Choice("For review", lambda _case, mark: mark.review_reason),
    "ineffective": Choice("Ineffective", _is_ineffective),
}


@dataclass(frozen=True)
class Heading:
    exhibit: Exhibit | None
    marks: int

    @property
    def name(self) -> str:
        return f"Exhibit {self.exhibit.name}" if self.exhibit else "No exhibit"

    @property
    def summary(self) -> str:
        count = "1 mark" if self.marks == 1 else f"{self.marks:,} marks"
        return f"{count} · {self.exhibit.description}" if self.exhibit and self.exhibit.description else count


def _searched_text(mark: Mark) -> str:
    notes = (f"{one.notes} {one.substrate} {one.development}" for one in mark.analyses.values())
    return " ".join([mark.name, mark.exhibit_name, *notes]).casefold()


def _by_exhibit(case: Case, marks: list[Mark]) -> list[Heading | int]:
    exhibits = sorted(case.exhibits(), key=lambda exhibit: natural_order(exhibit.name))
    places = {exhibit.id: place for place, exhibit in enumerate(exhibits)}
    marks.sort(key=lambda mark: places[mark.exhibit.id] if mark.exhibit else len(places))
    rows: list[Heading | int] = []
    for exhibit, group in groupby(marks, lambda mark: mark.exhibit):
        ids = [mark.id for mark in group]
        rows += [Heading(exhibit, len(ids)), *ids]
    return rows


@dataclass(frozen=True)
class Listing:
    order: str = "exhibit"
    only: str = "all"
    search: str = ""

    def rows(self, case: Case) -> list[Heading | int]:
        """A mark's row is its id."""
        admits, wanted = FILTERS[self.only].admits, self.search.strip().casefold()
        marks = [mark for mark in case.marks() if admits(case, mark) and (not wanted or wanted in _searched_text(mark))]
        if self.order == "exhibit" and any(mark.exhibit for mark in marks):
            return _by_exhibit(case, marks)
        if self.order == "name":
            marks.sort(key=lambda mark: natural_order(mark.name))
        elif self.order in ("best", "worst"):
            sign = -1 if self.order == "best" else 1
            marks.sort(key=lambda mark: (not mark.result, sign * (mark.quality or 0)))
        return [mark.id for mark in marks]
