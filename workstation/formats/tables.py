"""Rows from a text table or a workbook, however it was saved."""

import csv
import re
import unicodedata
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import Any, TextIO

from workstation.core.errors import UnreadableFileError
from workstation.core.questions import Answer, Answers, QuestionError
from workstation.formats.workbooks import workbook_rows

MAX_BYTES = 4 * 10**9
_HEAD_ROWS = 60
_HEAD_CHARACTERS = 4_000_000
_SEPARATORS = "\t;|,"
_DECIMAL_COMMA = re.compile(r"[+-]?\d*,\d+([eE][+-]?\d+)?")
_SUMMARIES = (
    *("total", "totals", "grandtotal", "subtotal", "sum", "mean", "average", "avg", "median", "stdev", "stddev"),
    *("summe", "gesamt", "mittelwert", "durchschnitt", "moyenne", "somme", "gemiddelde", "totaal", "promedio"),
)
_SPLIT_NUMBER = re.compile(r"[+-]?\d+ \d+(\.\d+)?")
_MERGED_SHARE = 0.25
Row = Sequence[str]


@dataclass(frozen=True)
class Rows:
    """`head` is the first rows that hold anything, stripped; `rest` follows it, as it comes."""

    head: list[list[str]]
    rest: Iterator[Row]
    answers: Answers

    def after(self, head_row: int) -> Iterator[Row]:
        return chain(self.head[head_row + 1 :], self.rest)


def plain_name(cell: str) -> str:
    """A column's name without case, accents, spaces or punctuation."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKD", cell.casefold()))


def column_titles(header: Row) -> list[str]:
    """A different name for each column, by which an answer can refer to it. Commas would split an answer."""
    names = [" ".join(cell.replace(",", " ").split()) for cell in header]
    times = Counter(name.casefold() for name in names)
    return [
        name if name and times[name.casefold()] == 1 else f"{name} column {number}".strip()
        for number, name in enumerate(names, 1)
    ]


def column_choices(header: Row, rows: Sequence[Row], columns: Sequence[int]) -> dict[str, str]:
    """The choices of a question about columns: each title, with its first cells."""
    titles, choices = column_titles(header), {}
    for column in columns:
        cells = (row[column][:30] for row in rows if column < len(row) and row[column])
        choices[titles[column]] = f"{titles[column]}: {'; '.join(islice(cells, 3))} …"
    return choices


def blanks_repeat_the_row_above(what: str, blank: int, total: int, answers: Answers) -> bool:
    """Merged cells become blanks when a sheet is saved as text. A few blanks are just slips."""
    if blank == total or (blank < max(2, _MERGED_SHARE * total) and not answers.get("blanks")):
        return False
    text = f"{blank:,} of {total:,} rows name no {what}, as happens when merged cells are saved as text."
    choices = {"above": "An empty cell repeats the one above it", "skip": "Leave those rows out"}
    return answers.choose("blanks", text, choices) == "above"


def is_summary(name: str) -> bool:
    """Whether a row's or column's name says that it sums up the others."""
    return plain_name(name) in _SUMMARIES


def _separator(lines: Sequence[str]) -> str | None:
    """The one that cuts most lines into the same number of cells. None stands for runs of spaces."""

    def agreeing(rows: Any) -> int:
        return max(Counter(len(row) for row in rows if len(row) > 1).values(), default=0)

    support = {mark: agreeing(csv.reader(lines, delimiter=mark)) for mark in _SEPARATORS}
    words = [line.split() for line in lines]
    if all(len(line) > 2 and all(_DECIMAL_COMMA.fullmatch(w) for w in line if "," in w) for line in words[-3:]):
        support[","] = 0
    needed = max(*support.values(), agreeing(words), 1) / 2
    if separator := next((mark for mark in _SEPARATORS if support[mark] > needed), None):
        return separator
    # Rows with notes of different lengths agree on no number of cells.
    return next((mark for mark in _SEPARATORS if support[mark] and all(mark in line for line in lines)), None)


def _text_rows(file: TextIO) -> Iterator[Row]:
    lines = [line for line in file.read(_HEAD_CHARACTERS).splitlines()[: 3 * _HEAD_ROWS] if line.strip()]
    if any("\0" in line for line in lines):
        raise UnicodeError
    file.seek(0)
    separator = _separator(lines)
    if not separator:
        return map(str.split, file)
    # PFT and ELFT logs escape quotes with a backslash, which elsewhere belongs to Windows paths.
    escapes = bool(lines) and any(name in lines[0] for name in ('"rMessage"', '"candidate_identifier"'))
    return csv.reader(
        file,
        delimiter=separator,
        skipinitialspace=separator != "\t",
        escapechar="\\" if escapes else None,
        # Or an unclosed quotation mark swallows the rows after it. Padded columns would fail the same check.
        strict=not any('" ' in line for line in lines),
    )


@contextmanager
def _all_rows(answers: Answers) -> Iterator[Iterator[Row]]:
    if zipfile.is_zipfile(answers.table):
        with answers.table.open("rb") as binary:
            yield workbook_rows(binary, answers)
    else:
        with answers.table.open(encoding="utf-8-sig", newline="") as file:
            yield _text_rows(file)


@contextmanager
def open_table(path: Path, given: Sequence[Answer] = ()) -> Iterator[Rows]:
    """An error raised inside the block gets the file's name too."""
    answers = Answers(path, given)
    try:
        if path.stat().st_size > MAX_BYTES:
            raise UnreadableFileError(f"It is larger than the limit of {MAX_BYTES // 10**9} GB.")
        with _all_rows(answers) as rows:
            stripped = ([cell.strip() for cell in row] for row in rows)
            head = list(islice(filter(any, stripped), _HEAD_ROWS))
            if not head:
                raise UnreadableFileError("It is empty.")
            yield Rows(head, rows, answers)
    except QuestionError:
        raise
    except UnreadableFileError as error:
        error.args = (f"{path}: {error}",)
        raise
    except UnicodeError as error:
        raise UnreadableFileError(f"{path}: It is not UTF-8 text. Save it as 'CSV UTF-8' or as .xlsx.") from error
    except csv.Error as error:
        raise UnreadableFileError(f"{path}: It is not a table; a quotation mark may be unclosed.") from error
    except OSError as error:
        raise UnreadableFileError(f"{path}: {error.strerror}.") from error


def refuse_split_numbers(too_long: Iterable[Row], columns: Sequence[int]) -> None:
    """Leaving out the rows in which a comma or a space has cut a number in two would leave a biased rest."""
    split = [row for row in too_long if any(_SPLIT_NUMBER.fullmatch(" ".join(row[n : n + 2])) for n in columns)]
    if len(split) > 1:
        raise UnreadableFileError(
            f"Rows such as '{' | '.join(split[0])[:100]}' have more cells than the others, so a number seems to be"
            " cut in two at its comma or space. Save the table with semicolons or tabs between cells, or as .xlsx."
        )
