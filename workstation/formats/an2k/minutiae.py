"""Type-9 minutiae, in each of four conventions, brought to the image's pixels."""

from workstation.core.errors import UnreadableFileError
from workstation.core.minutia import Minutia, MinutiaType
from workstation.core.scale import MM_PER_INCH
from workstation.formats.an2k.records import Record

UNITS_PER_INCH = MM_PER_INCH * 100
EFS_TYPES: dict[str, MinutiaType] = {"E": "ending", "B": "bifurcation", "X": "other"}
_LETTER_TYPES: dict[str, MinutiaType] = {"A": "ending", "B": "bifurcation"}
_NUMBER_TYPES: dict[str, MinutiaType] = {"1": "ending", "2": "bifurcation"}
IN_PIXELS = "INCITS 378"  # the other conventions are in millimetres
_CONVENTIONS = {331: "Extended Feature Set", 137: IN_PIXELS, 12: "legacy", 23: "IAFIS"}


def read_minutiae(record: Record, height: int, ppi: float | None) -> tuple[list[Minutia], str]:
    """The minutiae, and the name of their convention. Where a record has several, the newest is read."""
    number = next((number for number in _CONVENTIONS if record.subfields(number)), 0)
    if not number:
        return [], ""
    if number != 137 and not ppi:
        raise UnreadableFileError("They are given in millimetres, and the image has no scale.")
    zoom = (ppi or 0) / UNITS_PER_INCH
    try:
        region = [*(record.subfields(300) or [[]])[0], "", "", "", ""] if number == 331 else [""] * 4
        left, top = (_whole(offset or "0") for offset in region[2:4])
        minutiae = []
        for items in record.subfields(number):
            items = [item.strip().upper() for item in items] + [""] * 4
            if number == 331:
                x, y, angle = map(_whole, items[:3])
                minutia = Minutia((x + left) * zoom, (y + top) * zoom, angle % 360, EFS_TYPES.get(items[3], "other"))
            elif number == 137:
                x, y, half_angle = map(_whole, items[1:4])
                minutia = Minutia(x, y, half_angle * 2 % 360, _NUMBER_TYPES.get(items[4], "other"))
            else:
                x = _whole(items[1][:4])
                y = _whole(items[1][4:8])
                angle = _whole(items[1][8:])
                row, angle = (height - y * zoom, angle + 180) if number == 12 else (y * zoom, angle)
                minutia = Minutia(x * zoom, row, angle % 360, _LETTER_TYPES.get(items[3], "other"))
            minutiae.append(minutia)
    except ValueError as error:
        raise UnreadableFileError(f"Field 9.{number:03} is damaged.") from error
    return minutiae, _CONVENTIONS[number]


def _whole(text: str) -> int:
    if len(text) > 9:
        raise ValueError(text)
    return int(text)
