"""Tables and plots as plain data, which the terminal, the window and a PDF can each show."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal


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

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Chart":
        return cls(**{**stored, "series": [Series(**one) for one in stored["series"]]})


@dataclass(frozen=True)
class Table:
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]

    def as_text(self) -> str:
        lines = [self.header, *self.rows]
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        return "\n".join([self.title, *("  ".join(map(str.ljust, line, widths)).rstrip() for line in lines)])


@dataclass(frozen=True)
class Findings:
    """What a long job has to show."""

    title: str
    notes: Sequence[str] = ()
    tables: Sequence[Table] = ()
    charts: Sequence[Chart] = ()

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Findings":
        charts = list(map(Chart.from_json, stored["charts"]))
        return cls(stored["title"], stored["notes"], [Table(**table) for table in stored["tables"]], charts)

    def as_text(self) -> str:
        return "\n\n".join(["\n".join([self.title, *self.notes]), *(table.as_text() for table in self.tables)]) + "\n"
