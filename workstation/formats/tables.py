"""Rows from a text table or a workbook, however it was saved, and the numbers in them."""

import csv
import re
import unicodedata
import zipfile
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import Any, TextIO

import numpy as np

from workstation.core.errors import UnreadableFileError

MAX_BYTES = 4 * 10**9
_HEAD_ROWS = 60
_HEAD_CHARACTERS = 4_000_000
_SEPARATORS = "\t;|,"
_DECIMAL_COMMA = re.compile(r"[+-]?\d*,\d+([eE][+-]?\d+)?")
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}([,.' ])\d{3}(\1\d{3})*(?!\1)([,.]\d+)?")
Row = Sequence[str]


@dataclass(frozen=True)
class Rows:
    """`head` is the first rows that hold anything, stripped; `rest` follows it, as it comes."""

    head: list[list[str]]
    rest: Iterator[Row]

    def after(self, head_row: int) -> Iterator[Row]:
        return chain(self.head[head_row + 1 :], self.rest)


def plain_name(cell: str) -> str:
    """A column's name without case, spaces or punctuation."""
    return re.sub(r"[\W_]+", "", cell.casefold())


def is_summary(name: str) -> bool:
    """Whether a row's or column's name says that it sums up the others."""
    return plain_name(name) in ("total", "totals", "grandtotal", "sum", "mean", "average", "median")


def to_number(cell: str) -> float:
    """NaN for what is no finite number."""
    text = unicodedata.normalize("NFKC", cell).strip().replace("−", "-")
    if (
        not _DECIMAL_COMMA.fullmatch(text)
        and (grouped := _GROUPED.fullmatch(text))
        and not re.fullmatch(r"[+-]?\d+\.\d+", text)
    ):
        text = text.replace(grouped[1], "")
    try:
        number = float(text.replace(",", "."))
    except ValueError:
        return np.nan
    return number if np.isfinite(number) else np.nan


def to_numbers(cells: Sequence[str]) -> np.ndarray:
    try:
        numbers = np.fromiter(map(float, cells), float, len(cells))
    except ValueError:
        with_comma = [cell.strip() for cell in cells if "," in cell]
        if with_comma and all(re.fullmatch(r"-?[1-9]\d{0,2},\d{3}", cell) for cell in with_comma):
            raise UnreadableFileError(
                f"'{with_comma[0]}' could be a decimal or a thousand. Save the numbers without separators."
            ) from None
        try:
            numbers = np.fromiter((float(cell.replace(",", ".")) for cell in cells), float, len(cells))
        except ValueError:
            numbers = np.fromiter(map(to_number, cells), float, len(cells))
    return np.where(np.isfinite(numbers), numbers, np.nan)


def _separator(lines: Sequence[str]) -> str | None:
    """The one that cuts most lines into the same number of cells. None stands for runs of spaces."""

    def agreeing(rows: Any) -> int:
        return max(Counter(len(row) for row in rows if len(row) > 1).values(), default=0)

    support = {mark: agreeing(csv.reader(lines, delimiter=mark)) for mark in _SEPARATORS}
    words = [line.split() for line in lines]
    if all(len(line) > 2 and all(_DECIMAL_COMMA.fullmatch(w) for w in line if "," in w) for line in words[-3:]):
        support[","] = 0
    needed = max(*support.values(), agreeing(words), 1) / 2
    return next((mark for mark in _SEPARATORS if support[mark] > needed), None)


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
        file, delimiter=separator, skipinitialspace=separator != "\t", escapechar="\\" if escapes else None
    )


@contextmanager
def _all_rows(path: Path) -> Iterator[Iterator[Row]]:
    if not zipfile.is_zipfile(path):
        with path.open(encoding="utf-8-sig", newline="") as file:
            yield _text_rows(file)
        return
    import openpyxl

    with path.open("rb") as binary:
        try:
            sheets = openpyxl.load_workbook(binary, read_only=True, data_only=True).worksheets
        except (KeyError, ValueError, SyntaxError, zipfile.BadZipFile, OSError) as error:
            raise UnreadableFileError("It is not an .xlsx workbook, or is damaged.") from error
        filled = [sheet for sheet in sheets if any(map(any, sheet.iter_rows(max_row=_HEAD_ROWS, values_only=True)))]
        if len(filled) > 1:
            raise UnreadableFileError("The workbook has several sheets with content. Save the one to use by itself.")
        rows = chain.from_iterable(sheet.iter_rows(values_only=True) for sheet in filled)
        yield (["" if cell is None else str(cell) for cell in row] for row in rows)


@contextmanager
def open_table(path: Path) -> Iterator[Rows]:
    """An error raised inside the block gets the file's name too."""
    try:
        if path.stat().st_size > MAX_BYTES:
            raise UnreadableFileError(f"It is larger than the limit of {MAX_BYTES // 10**9} GB.")
        with _all_rows(path) as rows:
            stripped = ([cell.strip() for cell in row] for row in rows)
            head = list(islice(filter(any, stripped), _HEAD_ROWS))
            if not head:
                raise UnreadableFileError("It is empty.")
            yield Rows(head, rows)
    except UnreadableFileError as error:
        error.args = (f"{path}: {error}",)
        raise
    except UnicodeError as error:
        raise UnreadableFileError(f"{path}: It is not UTF-8 text. Save it as 'CSV UTF-8' or as .xlsx.") from error
    except csv.Error as error:
        raise UnreadableFileError(f"{path}: It is not a table; a quotation mark may be unclosed.") from error
    except OSError as error:
        raise UnreadableFileError(f"{path}: {error.strerror}.") from error
