"""Works out which column of a log is which."""

import json
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from workstation.core.errors import UnreadableFileError, UsageError
from workstation.core.files import write_whole
from workstation.core.paths import user_folder
from workstation.formats.match_logs.words import SPELLINGS, yes_or_no
from workstation.formats.numbers import is_number
from workstation.formats.tables import Row, Rows, column_choices, column_titles, plain_name

REQUIRED, OPTIONAL = ("probe", "reference", "score"), ("mated", "matcher", "position")
_ENOUGH_TO_TELL = 10
_NO_NAMES = (
    "It holds scores but no sample names, so no score can be tied to an image. Export the log with the names of"
    " probe and reference (for bozorth3, add -A outfmt=spg)."
)


class ColumnsNeededError(UnreadableFileError):
    """The header is a vendor's own."""

    header: Sequence[str] = ()


@dataclass(frozen=True)
class Layout:
    """`header_row` is the last row of the head that is no data. A matrix has no `columns`."""

    header_row: int
    width: int
    columns: Mapping[str, int]
    says_distance: bool | None = None
    rows_passed_over: int = 0


def _assignments_file() -> Path:
    return user_folder() / "log-columns.json"


def _assignments() -> dict[str, dict[str, str]]:
    try:
        return dict(json.loads(_assignments_file().read_bytes()))
    except (OSError, ValueError):
        return {}


def _signature(header: Sequence[str]) -> str:
    return " ".join(sorted(filter(None, map(plain_name, header))))


def remember_columns(header: Sequence[str], assigned: Mapping[str, str]) -> None:
    known = {**_assignments(), _signature(header): dict(assigned)}
    write_whole(_assignments_file(), json.dumps(known, indent=1).encode(), make_folder=True)


def _ask_for_score(rows: Rows, header: Row, body: Sequence[Row], columns: Sequence[int]) -> int:
    text = "Several columns could hold the matcher's score. Which one does?"
    return column_titles(header).index(rows.answers.choose("score", text, column_choices(header, body, columns)))


def _says_distance(name: str) -> bool | None:
    if name.startswith("dis"):
        return True
    return False if "similarity" in name else None


def _named_layout(rows: Rows, assigned: Mapping[str, str]) -> Layout | None:
    remembered = _assignments()
    for number, row in enumerate(rows.head):
        names = list(map(plain_name, row))
        chosen = {role: plain_name(name) for role, name in (assigned or remembered.get(_signature(row), {})).items()}
        spellings: dict[str, Sequence[str]] = dict(SPELLINGS)
        if chosen:
            spellings = {role: sorted(set(SPELLINGS[role]) - set(chosen.values())) for role in ("mated", "matcher")}
            spellings |= {role: [name] for role, name in chosen.items()}
        places = {
            role: [column for name in known for column, own in enumerate(names) if own == name]
            for role, known in spellings.items()
        }
        columns = {role: found[0] for role, found in places.items() if found}
        if all(role in columns for role in (*REQUIRED, *assigned)):
            if assigned:
                remember_columns(row, assigned)
            if len(places["score"]) > 1:
                columns["score"] = _ask_for_score(rows, row, rows.head[number + 1 :], sorted(places["score"]))
            if "result" in names and "position" not in columns and not chosen:
                columns.pop("return_code", None)  # only ELFT's "result" is known to be one
            return Layout(number, len(row), columns, _says_distance(names[columns["score"]]))
    if assigned:
        raise UsageError(f"No row of the log names the columns {', '.join(assigned.values())}.")
    return None


def _filled(row: Sequence[str]) -> int:
    return max(place for place, cell in enumerate(row, 1) if cell)


def _score_of_three(rows: Rows, body: Sequence[Row], numeric: Sequence[bool]) -> int:
    """Samples may be numbered, and Bozorth3 writes its score first."""
    columns = [column for column in range(3) if numeric[column]]
    fractional = [column for column in columns if not all(row[column].isdigit() for row in body)]
    if len(fractional) == 1:
        return fractional[0]
    different = [len({row[column] for row in body}) for column in range(3)]
    if len(columns) > 1 and numeric[0] and len(body) >= _ENOUGH_TO_TELL and different[0] > different[1]:
        return _ask_for_score(rows, [""] * 3, body, columns)
    return columns[-1]


def _unnamed_columns(rows: Rows, body: Sequence[Row], numeric: Sequence[bool]) -> dict[str, int]:
    width = len(numeric)
    if width == 3 and any(numeric):
        score = _score_of_three(rows, body, numeric)
        probe, reference = (column for column in range(3) if column != score)
        return {"probe": probe, "reference": reference, "score": score}
    if width == 4 and numeric[2] and not any(numeric[:2]) and all(yes_or_no(row[3]) is not None for row in body):
        return {"probe": 0, "reference": 1, "score": 2, "mated": 3}
    if width in (4, 5) and numeric[-1]:
        identities = {(row[width - 2], row[width - 3]) for row in body}
        if len(identities) == len(dict(identities)) and not (numeric[-2] and not any(numeric[:2])):  # bob
            return {"reference": 0, "probe_identity": width - 3, "probe": width - 2, "score": width - 1}
    raise UnreadableFileError(
        _NO_NAMES
        if all(numeric)
        else "It is no known form of match log. Add a header that names the columns probe, reference and score."
    )


def find_layout(rows: Rows, assigned: Mapping[str, str]) -> Layout:
    if named := _named_layout(rows, assigned):
        return named
    corner = next((number for number, row in enumerate(rows.head[:-1]) if _filled(row) > 2), None)
    if corner is not None and not rows.head[corner][0] and all(row[0] for row in rows.head[corner + 1 :]):
        return Layout(corner, len(rows.head[corner]), {})
    width = Counter(map(_filled, rows.head)).most_common(1)[0][0]
    if width < 3:
        raise UnreadableFileError(_NO_NAMES)
    start = next(number for number, row in enumerate(rows.head) if _filled(row) >= width)
    first = rows.head[start]
    body = [row for row in rows.head[start + 1 :] if _filled(row) == width] or [rows.head[start]]
    numeric = [sum(is_number(row[column]) for row in body) > len(body) / 2 for column in range(width)]
    shares_names = len({row[0] for row in body} & set(first[1:])) > len(body) / 2
    is_header = any(is_numeric and not is_number(cell) for is_numeric, cell in zip(numeric, first, strict=False))
    if all(numeric[1:]) and shares_names and len({row[0] for row in body}) == len(body) and (is_header or width > 5):
        return Layout(start, len(first), {})
    names = {cell for row in body for cell in row}
    if is_header and not any(map(is_number, first)) and names.isdisjoint(filter(None, first)):
        error = ColumnsNeededError(
            f"Its columns ({', '.join(first[:12])}) are not known. Assign them once,"
            " as in --columns probe=NAME,reference=NAME,score=NAME."
        )
        error.header = first
        raise error
    passed_over = sum(not names.isdisjoint(filter(None, row)) for row in rows.head[:start])
    return Layout(start - 1, width, _unnamed_columns(rows, body, numeric), rows_passed_over=passed_over)
