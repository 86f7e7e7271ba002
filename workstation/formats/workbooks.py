"""The rows of an .xlsx workbook, as they look on screen."""

import re
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from typing import Any, BinaryIO

from workstation.core.errors import UnreadableFileError
from workstation.core.questions import Answers

_ROWS_TO_LOOK_AT = 60
_CHUNK_BYTES = 1 << 20
_MERGED_LIST = b"mergeCells"
_MERGED = re.compile(rb"""mergeCell\s+ref=["']([A-Z]+\d+:[A-Z]+\d+)""")
_THREE_DECIMALS = re.compile(r"-?\d{1,3}\.\d{3}")


def _text(cell: object) -> str:
    text = "" if cell is None else str(cell)
    if isinstance(cell, float) and _THREE_DECIMALS.fullmatch(text):
        return f"{text}0"  # a typed number is in no doubt, so it must not look like grouped thousands
    return text


def _merged_ranges(sheet: Any) -> list[str]:
    """openpyxl reads these only when it loads every cell at once, which a long log does not allow."""
    tail = bytearray()
    is_in_list = False
    with sheet._get_source() as source:
        for chunk in iter(partial(source.read, _CHUNK_BYTES), b""):
            if not is_in_list:
                del tail[: -len(_MERGED_LIST)]
            tail += chunk
            is_in_list = is_in_list or _MERGED_LIST in tail
    return [found.decode() for found in _MERGED.findall(tail)]


def _sheet_rows(sheet: Any) -> Iterator[list[str]]:
    """A cell that is merged downwards holds for each of its rows."""
    from openpyxl.utils import range_boundaries

    starting = defaultdict(list)
    for column, top, _, bottom in map(range_boundaries, _merged_ranges(sheet)):
        starting[top].append((column - 1, bottom))
    running: dict[int, tuple[str, int]] = {}
    for number, cells in enumerate(sheet.iter_rows(min_row=1, values_only=True), 1):
        row = list(map(_text, cells))
        for column, bottom in starting.pop(number, ()):
            if column < len(row):
                running[column] = row[column], bottom
        for column, (text, bottom) in running.items():
            if number <= bottom and any(row):
                row += [""] * (column + 1 - len(row))
                row[column] = text
        yield row


def _chosen_sheet(sheets: list[Any], answers: Answers) -> Any:
    """A sheet with nothing but lines of text is a cover or a note."""
    widths = {}
    for sheet in sheets:
        sheet.reset_dimensions()  # some programs state a wrong size, and rows past it would be lost
        rows = sheet.iter_rows(max_row=_ROWS_TO_LOOK_AT, values_only=True)
        widths[sheet] = max((len(row) - row.count(None) for row in rows), default=0)
    if not any(widths.values()):
        raise UnreadableFileError("It is empty.")
    tables = {sheet.title: sheet for sheet, width in widths.items() if width > 1}
    if len(tables) <= 1:
        return max(widths, key=widths.__getitem__)
    text = "The workbook has several sheets with tables. Which one is to be read?"
    return tables[answers.choose("sheet", text, {title: f"The sheet {title}" for title in tables})]


def workbook_rows(file: BinaryIO, answers: Answers) -> Iterator[list[str]]:
    import openpyxl

    try:
        sheets = openpyxl.load_workbook(file, read_only=True, data_only=True).worksheets
        yield from _sheet_rows(_chosen_sheet(sheets, answers))
    except (KeyError, ValueError, SyntaxError, zipfile.BadZipFile, zlib.error, OSError) as error:
        raise UnreadableFileError("It is not an .xlsx workbook, or is damaged.") from error
