"""A plot as plain data, which the window and a PDF can both draw."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal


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


@dataclass(frozen=True)
class Table:
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]

    def as_text(self) -> str:
        lines = [self.header, *self.rows]
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        return "\n".join([self.title, *("  ".join(map(str.ljust, line, widths)).rstrip() for line in lines)])
