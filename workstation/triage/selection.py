"""The backlog as a table: its columns, and which marks are listed in what order."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from workstation.casework.analysis import VALUES
from workstation.formats.folders import natural_order
from workstation.pfqa.chance import chance_in_words
from workstation.triage.backlog import Backlog
from workstation.triage.entries import VALUES_DIFFER, Entry

VALUE_WORDS = {**VALUES, VALUES_DIFFER: "Examiners differ"}


def advice_in_words(backlog: Backlog, entry: Entry) -> str:
    if advice := backlog.advice(entry):
        return advice.capitalize()
    return "Withheld" if entry.status == "withheld" else "Could not be read"


def _score(entry: Entry) -> str:
    if entry.quality is None:
        return "No ridges" if entry.is_ranked else ""
    return f"{entry.quality:.1f}"


def _chance(entry: Entry) -> str:
    if entry.hit_probability is None or entry.hit_interval is None:
        return ""
    return chance_in_words(entry.hit_probability, *entry.hit_interval)


@dataclass(frozen=True)
class Column:
    """Without a `number` it sorts by its words."""

    words: Callable[[Entry], str]
    number: Callable[[Entry], float | None] | None = None

    def key(self, entry: Entry) -> Any:
        return self.number(entry) or 0 if self.number else natural_order(self.words(entry))


ADVICE, CHANCE = "Advice", "Chance of a hit"
_COLUMNS = {
    CHANCE: Column(_chance, lambda entry: entry.hit_probability),
    "Score": Column(_score, lambda entry: entry.quality),
    "Mark": Column(lambda entry: entry.name),
    "Case or folder": Column(lambda entry: entry.place),
    "Exhibit": Column(lambda entry: entry.exhibit),
    "Value": Column(lambda entry: VALUE_WORDS.get(entry.value, "")),
    "State": Column(lambda entry: entry.state.words if entry.state else ""),
}


def headings(backlog: Backlog) -> list[str]:
    return [ADVICE, *(name for name in _COLUMNS if name != CHANCE or backlog.basis == "chance")]


def cells(backlog: Backlog, entry: Entry) -> list[str]:
    return [advice_in_words(backlog, entry), *(_COLUMNS[name].words(entry) for name in headings(backlog)[1:])]


@dataclass(frozen=True)
class Selection:
    """None admits all. `advice` may also be a status. The chance is in percent, and `text` is sought in the names."""

    advice: str | None = None
    value: str | None = None
    state: str | None = None
    exhibit: str | None = None
    score: tuple[int, int] = (0, 100)
    chance: tuple[int, int] = (0, 100)
    text: str = ""
    order: str = ADVICE
    descending: bool = False

    def _admits(self, backlog: Backlog, entry: Entry) -> bool:
        wanted = self.text.strip().casefold()
        spans = (self.score, entry.quality or 0), (self.chance, entry.percent)
        return (
            (self.advice is None or self.advice == (backlog.advice(entry) or entry.status))
            and self.value in (None, entry.value)
            and self.state in (None, entry.state)
            and self.exhibit in (None, entry.exhibit)
            and all(span == (0, 100) or (entry.is_ranked and span[0] <= figure <= span[1]) for span, figure in spans)
            and (not wanted or wanted in f"{entry.name} {entry.place} {entry.exhibit}".casefold())
        )

    def rows(self, backlog: Backlog) -> list[Entry]:
        """Whichever way a column is sorted, its empty cells come last."""
        rows = [entry for entry in backlog.in_order() if self._admits(backlog, entry)]
        if self.order == ADVICE:
            return sorted(rows[::-1] if self.descending else rows, key=lambda entry: not entry.is_ranked)
        column = _COLUMNS[self.order]
        rows.sort(key=column.key, reverse=self.descending)
        return sorted(rows, key=lambda entry: not column.words(entry))
