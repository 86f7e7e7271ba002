"""CSV that a spreadsheet opens correctly, with users' text staying text."""

import codecs
import csv
import io
from collections.abc import Iterable

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n")


def _inert(cell: object) -> object:
    starts_formula = isinstance(cell, str) and (cell[:1] in _FORMULA_STARTS or cell.lstrip()[:1] in _FORMULA_STARTS)
    return f"'{cell}" if starts_formula else cell


def csv_bytes(rows: Iterable[Iterable[object]], with_mark: bool = True) -> bytes:
    """The byte-order mark at the start makes Excel read the text as UTF-8."""
    text = io.StringIO()
    csv.writer(text).writerows(map(_inert, row) for row in rows)
    return codecs.BOM_UTF8 * with_mark + text.getvalue().encode(errors="backslashreplace")
