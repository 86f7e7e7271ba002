"""Label tables: examiners' scores, one to a row or one column for each examiner."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from workstation.core.distribution import from_tenths
from workstation.core.errors import UnreadableFileError
from workstation.formats.tables import is_summary, open_table, plain_name, to_number

MOST_ROWS = 1_000_000
_ROLES = {
    "image": ("image", "file", "filename", "imagename", "imagefile", "mark", "sample"),
    "examiner": ("examiner", "grader", "rater", "expert"),
    "score": ("score", "quality"),
    "sigma": ("sigma",),
    "subject": ("subject", "subjectid", "person", "donor"),
}
_NOT_EXAMINERS = ("", "id", "no", "nr", "index", "row", "ppi", "dpi", "finger", "mos", "sd", "age")
_ENOUGH_TO_TELL = 10


@dataclass(frozen=True)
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


def _roles(row: Sequence[str]) -> dict[str, int]:
    names = list(map(plain_name, row))
    places = {role: [names.index(name) for name in spellings if name in names] for role, spellings in _ROLES.items()}
    return {role: found[0] for role, found in places.items() if found}


def _examiner_columns(header: Sequence[str], roles: dict[str, int], rows: list[list[str]]) -> list[int]:
    """In a wide table, those that mostly hold scores."""
    columns = []
    for column, name in enumerate(header):
        numbers = np.array([to_number(row[column]) for row in rows if row[column]])
        is_free = column not in roles.values() and plain_name(name) not in _NOT_EXAMINERS and not is_summary(name)
        if is_free and ((numbers >= 0) & (numbers <= 100)).sum() > len(numbers) / 2:
            columns.append(column)
    return columns


def read_labels(path: Path, out_of: int | None = None) -> LabelTable:
    """`out_of` is 10 or 100. Without it, scores that never pass 10 are taken to be out of 10."""
    table = LabelTable()
    with open_table(path) as source:
        start = next(
            (n for n, row in enumerate(source.head) if "image" in _roles(row) and sum(map(bool, row)) > 1), None
        )
        if start is None:
            raise UnreadableFileError(
                "No column is named 'image'. Expected 'image,examiner,score',"
                " or 'image' and a column for each examiner."
            )
        header, rows = source.head[start], []
        for row in source.after(start):
            cells = [cell.strip() for cell in row]
            if any(cells[len(header) :]):
                table.unused["more cells than the header has"] += 1
            elif any(cells) and cells != header and not is_summary(next(filter(None, cells))):
                rows.append(cells + [""] * (len(header) - len(cells)))
            if len(rows) > MOST_ROWS:
                raise UnreadableFileError(f"It has more than {MOST_ROWS:,} rows.")
        roles = _roles(header)
        columns = [roles["score"]] if "score" in roles else _examiner_columns(header, roles, rows)
        if not columns or ("examiner" in roles and "score" not in roles):
            raise UnreadableFileError("No column of scores was found. Name it 'score'.")
        spellings: dict[str, str] = {}
        for row in rows:
            cell = defaultdict(str, {role: row[column] for role, column in roles.items()})
            for column in columns:
                name = " ".join((cell["examiner"] or header[column]).split())
                score = to_number(row[column])
                sigma = to_number(cell["sigma"]) if cell["sigma"] else None
                if not row[column] and "score" not in roles:
                    continue
                if not cell["image"]:
                    table.unused["no image is named"] += 1
                elif np.isnan(score):
                    table.unused["the score is not a number"] += 1
                elif not 1 <= score <= (out_of or 100):
                    table.unused[f"the score is outside 1 to {out_of or 100}"] += 1
                elif sigma is not None and not sigma > 0:
                    table.unused["sigma is not a positive number"] += 1
                else:
                    examiner = spellings.setdefault(name.casefold(), name)
                    table.labels.append(Label(cell["image"], examiner, score, sigma, cell["subject"]))
        _bring_to_hundred(table, out_of)
    return table


def _bring_to_hundred(table: LabelTable, out_of: int | None) -> None:
    scores = defaultdict(list)
    for label in table.labels:
        scores[label.examiner].append(label.score)
    if not out_of and any(label.score > 10 for label in table.labels):
        if doubtful := [
            name
            for name, given in scores.items()
            if len(given) >= _ENOUGH_TO_TELL and np.mean(np.array(given) <= 10) >= 0.9
        ]:
            raise UnreadableFileError(
                f"{doubtful[0]} seems to score out of 10, but some scores are higher. Correct them,"
                " put each scale in a table of its own, or state the scale (--out-of)."
            )
        out_of = 100
    table.notes.append(f"Scores were read as 1 to {out_of or 10}.")
    for row, label in enumerate(table.labels if out_of != 100 else ()):
        score, sigma = from_tenths(label.score)
        table.labels[row] = replace(label, score=score, sigma=label.sigma * 10 if label.sigma else sigma)
