"""A log's rows as arrays, read in small batches so that ten million of them fit in memory."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import compress, count, islice
from operator import itemgetter

import numpy as np

from workstation.core.errors import UnreadableFileError
from workstation.formats.match_logs.layout import Layout
from workstation.formats.tables import Row, Rows, is_summary, to_numbers

MOST_COMPARISONS = 50_000_000
NO_CANDIDATE = "\0no candidate"
UNKNOWN = -1
_BATCH = 2000
_ANSWERS = {
    **dict.fromkeys(("1", "1.0", "true", "yes", "y", "genuine", "mated"), 1),
    **dict.fromkeys(("0", "0.0", "false", "no", "n", "impostor", "nonmated", "non-mated"), 0),
}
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


def finger_of_subject(subject: str, position: str) -> str:
    return f"{subject.strip()}_{position.strip().lstrip('0').zfill(2)}"


def _batches(rows: Iterator[Row], layout: Layout, header: Row, unused: Counter[str]) -> Iterator[list[Row]]:
    needed, score = max(layout.columns.values()) + 1, layout.columns["score"]
    while batch := list(islice(rows, _BATCH)):
        regular = [row for row in batch if len(row) == layout.width and row[score] and row != header]
        if len(regular) < len(batch):
            filled = [row for row in batch if "".join(row).strip("-+= \t") and row != header]
            regular = [row for row in filled if len(row) >= needed and not "".join(row[layout.width :]).strip()]
            unused["not a row of the table"] += len(filled) - len(regular)
        if regular:
            yield regular


def _pair_columns(
    rows: Rows, layout: Layout, names: Numbering, matchers: Numbering, unused: Counter[str]
) -> Iterator[Columns]:
    header = rows.head[layout.header_row] if layout.header_row >= 0 else ()
    for batch in _batches(rows.after(layout.header_row), layout, header, unused):
        if "attack" in layout.columns:
            genuine = [row for row in batch if not row[layout.columns["attack"]].strip()]
            unused["a presentation attack"] += len(batch) - len(genuine)
            batch = genuine
        cells = {role: list(map(itemgetter(column), batch)) for role, column in layout.columns.items()}
        columns = {"score": to_numbers(cells["score"])}
        failed = to_numbers(cells["return_code"]) != 0 if "return_code" in cells else np.zeros(len(batch), bool)
        if "position" in cells:
            empty = np.isnan(to_numbers(cells["position"]))
            columns["score"][empty] = -np.inf
            fingers = map(finger_of_subject, cells["reference"], cells["position"])
            cells["reference"] = [NO_CANDIDATE if none else finger for none, finger in zip(empty, fingers, strict=True)]
        columns["score"][failed] = np.nan
        if "probe_identity" in cells:
            pairs = zip(cells["probe_identity"], cells["reference"], strict=True)
            columns["mated"] = np.array([own.strip() == claimed.strip() for own, claimed in pairs], np.int8)
            cells["reference"] = [f"enrolled {name}" for name in cells["reference"]]
        elif "mated" in cells:
            answers = {cell: _ANSWERS.get(cell.strip().casefold(), UNKNOWN) for cell in set(cells["mated"])}
            columns["mated"] = np.fromiter(map(answers.__getitem__, cells["mated"]), np.int8, len(batch))
        columns["matcher"] = matchers.of(cells.get("matcher") or [""] * len(batch))
        yield {**columns, "probe": names.of(cells["probe"]), "reference": names.of(cells["reference"])}


def _matrix_columns(
    rows: Rows, layout: Layout, names: Numbering, matchers: Numbering, unused: Counter[str]
) -> Iterator[Columns]:
    header = rows.head[layout.header_row]
    references = names.of(header[1:])
    is_sample = np.array([not is_summary(name) for name in header[1:]])
    for row in rows.after(layout.header_row):
        if "".join(row[len(header) :]).strip():
            unused["not a row of the table"] += 1
        elif row and row[0].strip() and not is_summary(row[0]):
            cells = row[1 : len(header)]
            given = np.fromiter(map(bool, cells), bool, len(cells)) & is_sample[: len(cells)]
            size = int(given.sum())
            yield {
                "score": to_numbers(list(compress(cells, given))),
                "probe": np.full(size, names[row[0]], np.int32),
                "reference": references[: len(cells)][given],
                "matcher": np.full(size, matchers[""], np.int32),
            }


def read_comparisons(rows: Rows, layout: Layout) -> RawLog:
    names, matchers, total = Numbering(), Numbering(), 0
    unused: Counter[str] = Counter()
    parts = defaultdict(list)
    for columns in (_pair_columns if layout.columns else _matrix_columns)(rows, layout, names, matchers, unused):
        for role, column in columns.items():
            parts[role].append(column)
        if (total := total + len(columns["score"])) > MOST_COMPARISONS:
            raise UnreadableFileError(f"It has more than {MOST_COMPARISONS:,} comparisons.")
    if not total:
        raise UnreadableFileError("It holds no comparisons.")
    return RawLog(list(names), list(matchers), {role: np.concatenate(parts.pop(role)) for role in list(parts)}, unused)
