"""Tables and plots as plain data, which the terminal, the window and a PDF can each show."""

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

_TERMINAL_WIDTH = 110


@dataclass(frozen=True)
class Series:
    """A step series holds each y until the next x. `band` is a lower and an upper y for each x."""

    name: str
    x: Sequence[float]
    y: Sequence[float]
    style: Literal["line", "step", "dots", "guide"] = "line"
    band: tuple[Sequence[float], Sequence[float]] | None = None

    def outline(self) -> tuple[list[float], list[float]]:
        if self.style != "step":
            return list(self.x), list(self.y)
        return [x for x in self.x for _ in range(2)][1:], [y for y in self.y for _ in range(2)][:-1]


@dataclass(frozen=True)
class Chart:
    title: str
    x_label: str
    y_label: str
    series: Sequence[Series]
    explanation: str = ""

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Chart":
        return cls(**{**stored, "series": [Series(**one) for one in stored["series"]]})


@dataclass(frozen=True)
class Table:
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    explanation: str = ""

    def as_text(self) -> str:
        lines = [self.header, *self.rows]
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        ruled = ["  ".join(map(str.ljust, line, widths)).rstrip() for line in lines]
        return "\n".join(filter(None, [self.title, *ruled, textwrap.fill(self.explanation, _TERMINAL_WIDTH)]))


@dataclass(frozen=True)
class Findings:
    """What a long job has to show. `conclusion` is its one plain sentence, and `small_print` comes last."""

    title: str
    notes: Sequence[str] = ()
    tables: Sequence[Table] = ()
    charts: Sequence[Chart] = ()
    conclusion: str = ""
    small_print: Sequence[str] = ()

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Findings":
        charts = list(map(Chart.from_json, stored["charts"]))
        tables = [Table(**table) for table in stored["tables"]]
        return cls(stored["title"], stored["notes"], tables, charts, stored["conclusion"], stored["small_print"])

    def as_text(self) -> str:
        opening = "\n".join(filter(None, [self.title, self.conclusion, *self.notes]))
        parts = [opening, *(table.as_text() for table in self.tables), "\n".join(self.small_print)]
        return "\n\n".join(filter(None, parts)) + "\n"
