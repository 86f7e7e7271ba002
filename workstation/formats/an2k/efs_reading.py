"""Reads the Extended Feature Set's fields into the image's pixels."""

from collections.abc import Mapping
from typing import TypeVar

from workstation.core.clarity import Clarity, decode_runs
from workstation.core.description import MOST_PATTERNS, UPRIGHT, USUAL_UNCERTAINTY, Description
from workstation.core.features import Decision, Features, Origin, Person
from workstation.core.minutia import Minutia, Point, Singularity
from workstation.formats.an2k import efs_codes
from workstation.formats.an2k.efs_codes import UNITS_PER_INCH, Field
from workstation.formats.an2k.type_9 import FieldReader, known_positions, whole

_DIGITS_AS_LETTERS = str.maketrans("012345", "ABCDEF")
_CELL_SIZES = range(1, 100)
_MOST_CELLS = 2500**2  # the largest region, in the usual cells
_METHODS = ("AUTO", "REV", "EDIT", "MAN")
Name = TypeVar("Name")
Code = TypeVar("Code")


def _named(codes: Mapping[Name, Code], code: Code) -> Name:
    return {known: name for name, known in codes.items()}[code]


def _orientation(items: list[str]) -> tuple[float | None, int]:
    uncertainty = whole(items[1]) if items[1] else USUAL_UNCERTAINTY
    if not 0 <= uncertainty < efs_codes.UNKNOWN_ORIENTATION:
        return None, USUAL_UNCERTAINTY
    return (UPRIGHT + whole(items[0])) % 360, uncertainty


def _description(fields: FieldReader) -> Description:
    orientation = fields.first(Field.ORIENTATION, _orientation)
    is_absent = not orientation and Field.ORIENTATION in fields.read_fields
    up, uncertainty = orientation or (UPRIGHT if is_absent else None, USUAL_UNCERTAINTY)
    patterns = fields.optional(Field.PATTERN, lambda i: _named(efs_codes.PATTERN_CODES, (i[0].upper(), i[1].upper())))
    as_shown = Description(
        up=up,
        uncertainty=uncertainty,
        patterns=tuple(dict.fromkeys(patterns))[:MOST_PATTERNS],
        positions=known_positions(fields.optional(Field.POSITION, lambda items: whole(items[0]))),
        ridges=fields.first(Field.TONAL_REVERSAL, lambda i: _named(efs_codes.RIDGE_CODES, i[0].upper())) or "",
        mirrored=fields.first(Field.LATERAL_REVERSAL, lambda i: _named(efs_codes.MIRRORING_CODES, i[0].upper())) or "",
    )
    return as_shown.with_loops_as_shown()


def _decision(items: list[str]) -> Decision:
    value = _named(efs_codes.VALUE_CODES, items[0].upper())
    if not items[4]:
        raise ValueError("no time")
    return Decision(value, Person(*items[1:4]), time=items[4], is_complex=items[6].upper() == "COMPLEX")


def _origin(items: list[str]) -> Origin:
    field, method = items[0].upper().removeprefix("9."), items[1].upper()
    if method not in _METHODS:
        raise ValueError(method)
    return Origin(field, method, items[2], items[3], Person(*items[4:7]), items[7])


class _Places:
    """Reads what has a place, which is counted from the corner of the region of interest."""

    def __init__(self, fields: FieldReader, ppi: float) -> None:
        self._fields, self._pixels_per_unit = fields, ppi / UNITS_PER_INCH
        offsets = fields.required(Field.REGION, lambda items: (whole(items[2] or "0"), whole(items[3] or "0")))
        self._left, self._top = offsets[0] if offsets else (0, 0)

    def _point(self, x: str, y: str) -> Point:
        return (whole(x) + self._left) * self._pixels_per_unit, (whole(y) + self._top) * self._pixels_per_unit

    def region(self, items: list[str]) -> tuple[Point, ...]:
        width, height, polygon = items[0], items[1], items[4]
        corners = (polygon or f"0,0-{width},0-{width},{height}-0,{height}").split("-")
        if len(corners) < 3:
            raise ValueError(polygon)
        return tuple(self._point(*corner.partition(",")[::2]) for corner in corners)

    def minutia(self, items: list[str]) -> Minutia:
        kinds = {code: kind for kind, code in efs_codes.MINUTIA_CODES.items()}
        return Minutia(*self._point(*items[:2]), whole(items[2]) % 360, kinds.get(items[3].upper(), "other"))

    def core(self, items: list[str]) -> Singularity:
        return Singularity(*self._point(*items[:2]), "core", directions=_directions(items[2:3]))

    def delta(self, items: list[str]) -> Singularity:
        return Singularity(*self._point(*items[:2]), "delta", directions=_directions(items[2:5]))

    def clarity(self) -> Clarity | None:
        """A map may be shorter than its region."""
        form = self._fields.first(Field.CLARITY_FORMAT, lambda items: (whole(items[0]), items[1].upper()))
        if not form or form[0] not in _CELL_SIZES:
            return None
        cell, coding = form
        rows = [items[0].upper() for items in self._fields.subfields(Field.CLARITY)]
        try:
            runs = rows if coding == "RLE" else [row.translate(_DIGITS_AS_LETTERS) for row in rows]
            codes = decode_runs(runs, _MOST_CELLS)
        except ValueError:
            self._fields.read_fields.discard(Field.CLARITY)
            return None
        return Clarity.of(*self._point("0", "0"), cell * self._pixels_per_unit, codes)


def _directions(items: list[str]) -> tuple[int, ...]:
    """All, or none."""
    return tuple(whole(item) % 360 for item in items) if all(items) else ()


def read_efs(fields: FieldReader, ppi: float) -> Features:
    places = _Places(fields, ppi)
    return Features(
        minutiae=fields.required(Field.MINUTIAE, places.minutia),
        singularities=fields.optional(Field.CORES, places.core) + fields.optional(Field.DELTAS, places.delta),
        clarity=places.clarity(),
        description=_description(fields),
        region=fields.first(Field.REGION, places.region) or (),
        decision=fields.first(Field.DECISION, _decision),
        origins=fields.optional(Field.ORIGINS, _origin),
    )
