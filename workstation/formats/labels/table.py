"""From a label table's rows to scores from 1 to 100, with a count of all that is left out."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path

import numpy as np

from workstation.core.errors import UnreadableFileError
from workstation.core.questions import Answer, Answers
from workstation.formats.labels.columns import LabelColumns, find_columns
from workstation.formats.labels.names import role_of, stated_scale, without_remark
from workstation.formats.labels.scales import find_scales, is_on_scale, read_score, scale_words, to_hundred
from workstation.formats.numbers import is_number, to_number
from workstation.formats.sample_names import has_file_ending
from workstation.formats.tables import (
    Rows,
    blanks_repeat_the_row_above,
    column_titles,
    is_summary,
    open_table,
    plain_name,
    refuse_split_numbers,
)

MOST_ROWS = 1_000_000
_MOST_NAMED = 5
_DITTO = ("", '"', "''", "〃")


@dataclass(frozen=True, slots=True)
class Label:
    image: str
    examiner: str
    score: float
    sigma: float | None
    subject: str


@dataclass
class LabelTable:
    """Scores are from 1 to 100, whatever the table's own scale."""

    labels: list[Label] = field(default_factory=list)
    unused: Counter[str] = field(default_factory=Counter)
    notes: list[str] = field(default_factory=list)


def _filled(row: Sequence[str]) -> int:
    return sum(map(bool, row))


def _header_row(head: list[list[str]]) -> int:
    """The fullest row that names an image column, since a title may do so too; or else the row above the images."""
    first_image = next((n for n, row in enumerate(head) if any(map(has_file_ending, row))), len(head))
    named = [n for n, row in enumerate(head) if _filled(row) > 1 and "image" in map(role_of, row)]
    if above := [number for number in named if number < first_image]:
        named = [max(reversed(above), key=lambda number: _filled(head[number]))]
    if 0 < first_image < len(head):
        row = head[first_image - 1]
        is_header = _filled(row) >= max(2, _filled(head[first_image])) and not any(map(is_number, row))
        if is_header and not (named and _filled(head[named[0]]) >= _filled(row)):
            return first_image - 1
    if named:
        return named[0]
    raise UnreadableFileError(
        "No column is named 'image'. Expected 'image,examiner,score', or 'image' and a column for each examiner."
    )


def _header(head: list[list[str]]) -> tuple[int, list[str]]:
    """Its last row, and the columns' names. 'Examiner' may stand over 'Ann' and 'Bob' in a second row."""
    start = _header_row(head)
    upper = head[start]
    lower = head[start + 1] if start + 1 < len(head) else []
    has_no_image = not any(cell for name, cell in zip(upper, lower, strict=False) if role_of(name) == "image")
    is_data = any(is_number(cell) or has_file_ending(cell) for cell in lower)
    if has_no_image and not is_data and any(cell and not "".join(upper[n : n + 1]) for n, cell in enumerate(lower)):
        names = [cell or "".join(upper[column : column + 1]) for column, cell in enumerate(lower)]
        return start + 1, names + upper[len(lower) :]
    return start, upper


def _data_rows(source: Rows, start: int, header: list[str], unused: Counter[str]) -> list[list[str]]:
    rows, too_long = [], []
    for row in source.after(start):
        cells = [cell.strip() for cell in row]
        if any(cells[len(header) :]):
            too_long.append(cells)
        elif any(cells) and is_summary(next(filter(None, cells))):
            unused["a row of totals"] += 1
        elif "".join(cells).strip("-+=:") and cells != header:
            rows.append(cells + [""] * (len(header) - len(cells)))
        if len(rows) + len(too_long) > MOST_ROWS:
            raise UnreadableFileError(f"It has more than {MOST_ROWS:,} rows.")
    refuse_split_numbers(too_long, range(len(header)))
    unused["more cells than the header has"] += len(too_long)
    if not rows:
        raise UnreadableFileError("It has no row that fits its header.")
    return rows


def _fill_merged_cells(rows: list[list[str]], columns: LabelColumns, answers: Answers) -> None:
    """Only a table with an examiner to a row repeats its images."""
    if columns.examiner is None:
        return
    scored = [row for row in rows if row[columns.scores[0]]]
    for what, column in (("image", columns.image), ("examiner", columns.examiner)):
        blank = sum(row[column] in _DITTO for row in scored)
        repeats = blank and blanks_repeat_the_row_above(what, blank, len(scored), answers)
        above = ""
        for row in rows:
            if row[column] not in _DITTO:
                above = row[column]
            else:
                row[column] = above if repeats else ""


def _as_written(
    header: list[str], rows: list[list[str]], columns: LabelColumns, unused: Counter[str]
) -> Iterator[tuple[Label, int | None]]:
    """Each score on its own scale, and that scale if its cell or column states it."""
    spellings: dict[str, str] = {}
    score_in, scales = cache(read_score), list(map(stated_scale, header))
    titles = [without_remark(name) if scale else name for name, scale in zip(header, scales, strict=True)]
    for row in rows:
        image, examiner, sigma_cell, subject, folder = (
            "" if column is None else row[column]
            for column in (columns.image, columns.examiner, columns.sigma, columns.subject, columns.folder)
        )
        sigma = to_number(sigma_cell) if sigma_cell else None
        scored = [column for column in columns.scores if row[column]]
        if not scored:
            unused["no score is given"] += 1
        for column in scored:
            score, scale = score_in(row[column])
            if not image:
                unused["no image is named"] += 1
            elif columns.examiner is not None and not examiner:
                unused["no examiner is named"] += 1
            elif math.isnan(score):
                unused["the score is not a number"] += 1
            elif sigma is not None and not sigma > 0:
                unused["sigma is not a positive number"] += 1
            else:
                name = " ".join((examiner or titles[column] or f"column {column + 1}").split())
                name = spellings.setdefault(plain_name(name) or name, name)
                path = f"{folder}/{image}" if folder else image
                yield Label(path, name, score, sigma, subject), scale or scales[column]


def _bring_to_hundred(
    table: LabelTable, written: list[tuple[Label, int | None]], out_of: int | None, answers: Answers
) -> None:
    unstated = defaultdict(list)
    for label, stated in written:
        if not stated and 0 < label.score <= 100:
            unstated[label.examiner].append(label.score)
    scales = find_scales({name: np.array(scores) for name, scores in unstated.items()}, out_of, answers)
    usual = out_of or max(filter(None, scales.values()), default=100)
    used, outside = set(), []
    for label, stated in written:
        scale = stated or scales.get(label.examiner, usual)
        if not scale:
            table.unused[f"{label.examiner} was left out"] += 1
        elif is_on_scale(label.score, scale):
            score, sigma = to_hundred(label.score, label.sigma, scale)
            table.labels.append(label if scale == 100 else replace(label, score=score, sigma=sigma))
            used.add(scale)
        else:
            table.unused[f"the score is outside {scale_words(scale)}"] += 1
            outside.append(label)
    if used:
        table.notes.append(f"Scores were read as {' and '.join(map(scale_words, sorted(used)))}.")
    if outside:
        named = "; ".join(f"{label.score:g} for {label.image} by {label.examiner}" for label in outside[:_MOST_NAMED])
        more = f"; and {len(outside) - _MOST_NAMED:,} more" if len(outside) > _MOST_NAMED else ""
        table.notes.append(f"Warning: left out as off the scale: {named}{more}.")


def _describe(header: list[str], rows: list[list[str]], columns: LabelColumns) -> list[str]:
    titles = column_titles(header)
    read = {columns.image, columns.examiner, columns.sigma, columns.subject, columns.folder, *columns.scores}
    unread = [title for column, title in enumerate(titles) if column not in read and any(row[column] for row in rows)]
    return [f"Columns not used: {', '.join(unread)}."] if unread else []


def read_labels(path: Path, out_of: int | None = None, answers: Sequence[Answer] = ()) -> LabelTable:
    """`out_of` is 10 or 100. Without it, the scale is worked out from the scores, or asked for."""
    table = LabelTable()
    with open_table(path, answers) as source:
        start, header = _header(source.head)
        rows = _data_rows(source, start, header, table.unused)
        columns = find_columns(header, rows, source.answers)
        _fill_merged_cells(rows, columns, source.answers)
        _bring_to_hundred(table, list(_as_written(header, rows, columns, table.unused)), out_of, source.answers)
    table.notes += _describe(header, rows, columns)
    table.unused = +table.unused
    return table
