"""Type-9 features, in each of four conventions, brought to the image's pixels."""

from collections.abc import Callable
from dataclasses import dataclass

from workstation.core.description import MOST_PATTERNS, Description
from workstation.core.errors import UnreadableFileError
from workstation.core.features import NO_FEATURES, Features
from workstation.core.minutia import Minutia, MinutiaType, Point, Singularity
from workstation.formats.an2k.efs_codes import PATTERN_CODES, UNITS_PER_INCH, Field
from workstation.formats.an2k.efs_reading import read_efs
from workstation.formats.an2k.records import Record
from workstation.formats.an2k.type_9 import FieldReader, known_positions, whole

EFS, INCITS, LEGACY, IAFIS = "Extended Feature Set", "INCITS 378", "legacy", "IAFIS"
# A record is in the first convention whose field it has. The Extended Feature Set needs no minutiae.
_CONVENTIONS = {Field.MINUTIAE: EFS, 137: INCITS, 12: LEGACY, 23: IAFIS, Field.REGION: EFS}
_EFS_FIELDS = range(300, 400)
_LETTER_TYPES: dict[str, MinutiaType] = {"A": "ending", "B": "bifurcation"}
_NUMBER_TYPES: dict[str, MinutiaType] = {"1": "ending", "2": "bifurcation"}
# The older conventions give a pattern by one code: its subclass, where it has one.
_PATTERNS = {subclass or general: name for name, (general, subclass) in PATTERN_CODES.items()} | {"WN": "whorl"}


@dataclass(frozen=True)
class Type9:
    """`passed_over` are fields of the Extended Feature Set that are damaged, or that we have no place for."""

    features: Features = NO_FEATURES
    convention: str = ""
    passed_over: tuple[int, ...] = ()


def _singularities(
    fields: FieldReader, cores: int, deltas: int, place: Callable[[list[str]], Point]
) -> tuple[Singularity, ...]:
    found = fields.optional(cores, lambda items: Singularity(*place(items), "core"))
    return found + fields.optional(deltas, lambda items: Singularity(*place(items), "delta"))


def _description(fields: FieldReader, positions: int, codes: list[str]) -> Description:
    patterns = dict.fromkeys(_PATTERNS[code] for code in map(str.upper, codes) if code in _PATTERNS)
    return Description(
        patterns=tuple(patterns)[:MOST_PATTERNS],
        positions=known_positions(fields.optional(positions, lambda items: whole(items[0]))),
    )


def _read_incits(fields: FieldReader) -> Features:
    def minutia(items: list[str]) -> Minutia:
        x, y, half_angle = map(whole, items[1:4])
        return Minutia(x, y, half_angle * 2 % 360, _NUMBER_TYPES.get(items[4], "other"))

    return Features(
        minutiae=fields.required(137, minutia),
        singularities=_singularities(fields, 139, 140, lambda items: (whole(items[0]), whole(items[1]))),
        description=_description(fields, 134, []),
    )


def _read_packed(fields: FieldReader, convention: str, height: int, ppi: float) -> Features:
    """Both write `XXXXYYYYTTT`. The legacy form counts up from the bottom, and points the other way."""
    is_legacy, pixels_per_unit = convention == LEGACY, ppi / UNITS_PER_INCH

    def place(items: list[str]) -> Point:
        x, y = whole(items[0][:4]) * pixels_per_unit, whole(items[0][4:8]) * pixels_per_unit
        return x, height - y if is_legacy else y

    def minutia(items: list[str]) -> Minutia:
        angle = whole(items[1][8:]) + (180 if is_legacy else 0)
        return Minutia(*place(items[1:]), angle % 360, _LETTER_TYPES.get(items[3].upper(), "other"))

    if is_legacy:
        from_table = [items[1] for items in fields.subfields(7) if items[0].upper() == "T"]
        minutiae, points = fields.required(12, minutia), _singularities(fields, 8, 9, place)
        return Features(minutiae, points, description=_description(fields, 6, from_table))
    minutiae, points = fields.required(23, minutia), _singularities(fields, 21, 22, place)
    return Features(minutiae, points, description=_description(fields, 14, [i[0] for i in fields.subfields(17)]))


def read_type_9(record: Record, height: int, ppi: float | None) -> Type9:
    convention = next((name for number, name in _CONVENTIONS.items() if record.subfields(number)), "")
    if not convention:
        return Type9()
    fields = FieldReader(record)
    if convention == INCITS:
        features = _read_incits(fields)
    elif not ppi:
        raise UnreadableFileError("They are given in millimetres, and the image has no scale.")
    elif convention == EFS:
        features = read_efs(fields, ppi)
    else:
        features = _read_packed(fields, convention, height, ppi)
    present = (number for number, text in record.fields.items() if number in _EFS_FIELDS and text)
    return Type9(features, convention, tuple(sorted(set(present) - fields.read_fields)))
