"""Gives each sample of a raw log one number, however it is spelled, and drops the rows that name none."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from workstation.core.errors import UnreadableFileError
from workstation.core.questions import Answers
from workstation.formats.match_logs.comparisons import MISS, Columns, Numbering, RawLog
from workstation.formats.match_logs.words import means_nothing
from workstation.formats.sample_names import bare_name
from workstation.formats.tables import blanks_repeat_the_row_above, is_summary


@dataclass(frozen=True)
class TidyLog:
    """`numbers` is by bare name. `spelled` has each number's name as the log wrote it."""

    numbers: Numbering
    spelled: dict[int, str]
    matchers: Numbering
    columns: Columns
    unused: Counter[str]
    notes: list[str]
    answers: Answers

    def columns_of(self, matcher: int) -> Columns:
        if len(self.matchers) == 1:
            return self.columns
        rows = self.columns["matcher"] == matcher
        return {role: column[rows] for role, column in self.columns.items()}


def tidy(raw: RawLog, answers: Answers) -> TidyLog:
    numbers, matchers, columns = Numbering(), Numbering(), raw.columns
    same_sample = numbers.of(list(map(bare_name, raw.names)))
    spelled = dict(zip(same_sample.tolist(), map(str.strip, raw.names), strict=True))
    for role in ("probe", "reference"):
        columns[role] = same_sample[columns[role]]
    spellings: dict[str, str] = {}
    names = [spellings.setdefault(name.strip().casefold(), name.strip() or "matcher") for name in raw.matchers]
    columns["matcher"] = matchers.of(names)[columns["matcher"]]

    def rows_where(role: str, fits: Callable[[str], bool]) -> np.ndarray:
        return np.fromiter(map(fits, numbers), bool, len(numbers))[columns[role]]

    nameless = numbers.get("", -1)
    blank = columns["probe"] == nameless
    if blank.any() and blanks_repeat_the_row_above("probe", int(blank.sum()), len(blank), answers):
        columns["probe"] = columns["probe"][np.maximum.accumulate(np.where(blank, 0, np.arange(len(blank))))]
    totals = rows_where("probe", is_summary)
    dropped = totals | (columns["probe"] == nameless) | (columns["reference"] == nameless)
    raw.unused["a row of totals"] += int(totals.sum())
    raw.unused["a sample has no name"] += int(dropped.sum() - totals.sum())
    if dropped.all():
        raise UnreadableFileError("No row names both a probe and a reference.")
    if dropped.any():
        for role in columns:
            columns[role] = columns[role][~dropped]
    columns["score"][rows_where("reference", means_nothing) & ~np.isnan(columns["score"])] = MISS
    return TidyLog(numbers, spelled, matchers, columns, raw.unused, raw.notes, answers)
