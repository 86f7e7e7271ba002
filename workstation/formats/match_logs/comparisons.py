"""A log's rows as arrays, read in small batches so that ten million of them fit in memory."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import compress, count, islice
from operator import itemgetter

import numpy as np

from workstation.core.errors import UnreadableFileError
from workstation.formats.match_logs.layout import Layout
from workstation.formats.match_logs.words import yes_or_no
from workstation.formats.numbers import NumberColumn, to_numbers
from workstation.formats.tables import Row, Rows, is_summary, refuse_split_numbers

MOST_COMPARISONS = 50_000_000
NO_CANDIDATE = "\0no candidate"
UNKNOWN = -1
MISS = -np.inf
_BATCH = 2000
Columns = dict[str, np.ndarray]


class Numbering(defaultdict[str, int]):
    def __init__(self) -> None:
        super().__init__(count().__next__)

    def of(self, cells: Sequence[str]) -> np.ndarray:
        return np.fromiter(map(self.__getitem__, cells), np.int32, len(cells))


@dataclass
class RawLog:
    """`columns` has probe, reference, score (NaN where it failed), matcher, and mated where the log says."""

    names: list[str]
    matchers: list[str]
    columns: Columns
    unused: Counter[str]
    notes: list[str]


@dataclass
class _Reading:
    names: Numbering = field(default_factory=Numbering)
    matchers: Numbering = field(default_factory=Numbering)
    scores: NumberColumn = field(default_factory=NumberColumn)
    unused: Counter[str] = field(default_factory=Counter)


def finger_of_subject(subject: str, position: str) -> str:
    return f"{subject.strip()}_{position.strip().removesuffix('.0').lstrip('0').zfill(2)}"


def _batches(rows: Iterator[Row], layout: Layout, header: Row, unused: Counter[str]) -> Iterator[list[Row]]:
    needed, score = max(layout.columns.values()) + 1, layout.columns["score"]
    too_long: list[Row] = []
    while batch := list(islice(rows, _BATCH)):
        regular = [row for row in batch if len(row) == layout.width and row[score] and row != header]
        if len(regular) < len(batch):
            filled = [row for row in batch if "".join(row).strip("-+= \t") and row != header]
            regular = [row for row in filled if len(row) >= needed and not "".join(row[layout.width :]).strip()]
            unused["not a row of the table"] += len(filled) - len(regular)
            too_long = too_long[-_BATCH:] + [row for row in filled if "".join(row[layout.width :]).strip()]
            refuse_split_numbers(too_long, [score])
        if regular:
            yield regular


def _pair_columns(rows: Rows, layout: Layout, reading: _Reading) -> Iterator[Columns]:
    names, unused = reading.names, reading.unused
    header = rows.head[layout.header_row] if layout.header_row >= 0 else ()
    for batch in _batches(rows.after(layout.header_row), layout, header, unused):
        if "attack" in layout.columns:
            genuine = [row for row in batch if not row[layout.columns["attack"]].strip()]
            unused["a presentation attack"] += len(batch) - len(genuine)
            batch = genuine
        cells = {role: list(map(itemgetter(column), batch)) for role, column in layout.columns.items()}
        columns = {"score": reading.scores.read(cells["score"])}
        failed = to_numbers(cells["return_code"]) != 0 if "return_code" in cells else np.zeros(len(batch), bool)
        if "position" in cells:
            empty = np.isnan(to_numbers(cells["position"]))
            columns["score"][empty] = MISS
            fingers = map(finger_of_subject, cells["reference"], cells["position"])
            cells["reference"] = [NO_CANDIDATE if none else finger for none, finger in zip(empty, fingers, strict=True)]
        columns["score"][failed] = np.nan
        if "probe_identity" in cells:
            pairs = zip(cells["probe_identity"], cells["reference"], strict=True)
            columns["mated"] = np.array([own.strip() == claimed.strip() for own, claimed in pairs], np.int8)
            cells["reference"] = [f"enrolled {name}" for name in cells["reference"]]
        elif "mated" in cells:
            answers = {cell: UNKNOWN if (said := yes_or_no(cell)) is None else said for cell in set(cells["mated"])}
            columns["mated"] = np.fromiter(map(answers.__getitem__, cells["mated"]), np.int8, len(batch))
        columns["matcher"] = reading.matchers.of(cells.get("matcher") or [""] * len(batch))
        yield {**columns, "probe": names.of(cells["probe"]), "reference": names.of(cells["reference"])}


def _matrix_columns(rows: Rows, layout: Layout, reading: _Reading) -> Iterator[Columns]:
    header = rows.head[layout.header_row]
    references = reading.names.of(header[1:])
    is_sample = np.array([not is_summary(name) for name in header[1:]])
    too_long: list[Row] = []
    for row in rows.after(layout.header_row):
        if not "".join(row).strip() or row == header:
            continue
        if "".join(row[len(header) :]).strip():
            reading.unused["not a row of the table"] += 1
            too_long = [*too_long[-1:], row]
            refuse_split_numbers(too_long, range(1, len(header)))
        elif not row[0].strip():
            reading.unused["a sample has no name"] += 1
        elif is_summary(row[0]):
            reading.unused["a row of totals"] += 1
        else:
            cells = row[1 : len(header)]
            given = np.fromiter(map(bool, cells), bool, len(cells)) & is_sample[: len(cells)]
            size = int(given.sum())
            yield {
                "score": reading.scores.read(list(compress(cells, given))),
                "probe": np.full(size, reading.names[row[0]], np.int32),
                "reference": references[: len(cells)][given],
                "matcher": np.full(size, reading.matchers[""], np.int32),
            }


def read_comparisons(rows: Rows, layout: Layout) -> RawLog:
    reading, total = _Reading(), 0
    reading.unused["not a row of the table"] += layout.rows_passed_over
    parts = defaultdict(list)
    for batch in (_pair_columns if layout.columns else _matrix_columns)(rows, layout, reading):
        for role, column in batch.items():
            parts[role].append(column)
        if (total := total + len(batch["score"])) > MOST_COMPARISONS:
            raise UnreadableFileError(f"It has more than {MOST_COMPARISONS:,} comparisons.")
    if not total:
        raise UnreadableFileError("It holds no comparisons.")
    columns = {role: np.concatenate(parts.pop(role)) for role in list(parts)}
    notes = reading.scores.settle(columns["score"], rows.answers)
    return RawLog(list(reading.names), list(reading.matchers), columns, reading.unused, notes)
