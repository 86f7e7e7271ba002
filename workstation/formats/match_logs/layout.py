"""Works out which column of a log is which."""

import json
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from workstation.core.errors import UnreadableFileError, UsageError
from workstation.core.files import write_whole
from workstation.core.paths import user_folder
from workstation.formats.tables import Rows, plain_name, to_number

REQUIRED, OPTIONAL = ("probe", "reference", "score"), ("mated", "matcher", "position")
_SPELLINGS = {
    "probe": ("probe", "probename", "probeid", "verificationname", "identifier", "probekey", "query", "latent"),
    "reference": (
        *("reference", "referencename", "referenceid", "enrollmentname", "candidateidentifier", "candidate"),
        *("gallery", "sample", "template", "biorefsubjectid", "biorefreferenceid"),
    ),
    "score": ("score", "similarity", "candidatesimilarity", "distance", "dissimilarity"),
    "mated": ("mated", "genuine", "ismate", "mate"),
    "matcher": ("matcher",),
    "position": ("candidatefrgp",),
    "return_code": ("rv", "rcode", "result"),
    "probe_identity": ("probesubjectid", "probereferenceid"),
    "attack": ("probeattacktype",),
}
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
    says_distance: bool = False


def _is_number(cell: str) -> bool:
    return not np.isnan(to_number(cell))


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


def _named_layout(rows: Rows, assigned: Mapping[str, str]) -> Layout | None:
    remembered = _assignments()
    for number, row in enumerate(rows.head):
        names = list(map(plain_name, row))
        chosen = assigned or remembered.get(_signature(row))
        spellings = {role: (plain_name(name),) for role, name in chosen.items()} if chosen else _SPELLINGS
        places = {role: [names.index(name) for name in known if name in names] for role, known in spellings.items()}
        columns = {role: found[0] for role, found in places.items() if found}
        if all(role in columns for role in (*REQUIRED, *assigned)):
            if assigned:
                remember_columns(row, assigned)
            if "result" in names and "position" not in columns and not chosen:
                columns.pop("return_code", None)  # only ELFT's "result" is known to be one
            return Layout(number, len(row), columns, names[columns["score"]].startswith("dis"))
    if assigned:
        raise UsageError(f"No row of the log names the columns {', '.join(assigned.values())}.")
    return None


def _filled(row: Sequence[str]) -> int:
    return max(place for place, cell in enumerate(row, 1) if cell)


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
    numeric = [sum(_is_number(row[column]) for row in body) > len(body) / 2 for column in range(width)]
    shares_names = len({row[0] for row in body} & set(first[1:])) > len(body) / 2
    is_header = any(is_numeric and not _is_number(cell) for is_numeric, cell in zip(numeric, first, strict=False))
    if all(numeric[1:]) and shares_names and len({row[0] for row in body}) == len(body) and (is_header or width > 5):
        return Layout(start, len(first), {})
    if is_header and not any(map(_is_number, first)):
        error = ColumnsNeededError(
            f"Its columns ({', '.join(first[:12])}) are not known. Assign them once,"
            " as in --columns probe=NAME,reference=NAME,score=NAME."
        )
        error.header = first
        raise error
    if width == 3 and any(numeric):
        score = 2 - numeric[::-1].index(True)
        probe, reference = (column for column in range(3) if column != score)
        return Layout(start - 1, width, {"probe": probe, "reference": reference, "score": score})
    if width == 4 and numeric[2] and not any(numeric[:2]) and {row[3] for row in body} <= {"0", "1"}:
        return Layout(start - 1, width, {"probe": 0, "reference": 1, "score": 2, "mated": 3})
    if width in (4, 5) and numeric[-1]:  # bob
        return Layout(
            start - 1, width, {"reference": 0, "probe_identity": width - 3, "probe": width - 2, "score": width - 1}
        )
    raise UnreadableFileError(
        _NO_NAMES
        if all(numeric)
        else "It is no known form of match log. Expected the columns probe, reference and score."
    )
