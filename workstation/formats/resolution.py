"""The places where files keep their resolution, and which of them to believe."""

import math
import re
import struct
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from workstation.core.scale import HIGHEST_CAMERA_TAG, HIGHEST_PPI, LOWEST_PPI, MM_PER_INCH

Ppi = tuple[float, float]  # across and down
PPI_PER_PIXEL_PER_CM = MM_PER_INCH / 10
# JFIF, ANSI/NIST-ITL and ISO/IEC 19794-4 number their units alike. Any other number means no unit.
PPI_PER_DENSITY_UNIT = {1: 1, 2: PPI_PER_PIXEL_PER_CM}
_PPI_PER_TIFF_UNIT = {2: 1, 3: PPI_PER_PIXEL_PER_CM, 4: MM_PER_INCH}
_X_RESOLUTION, _Y_RESOLUTION, _RESOLUTION_UNIT = 282, 283, 296
_MM_PER_LENGTH = {
    **dict.fromkeys(("µm", "μm", "um", "\\u00b5m", "&#181;m", "micron", "microns", "micrometer"), 0.001),
    **dict.fromkeys(("mm", "millimeter", "millimeters", "millimetre", "millimetres"), 1),
    **dict.fromkeys(("cm", "centimeter", "centimeters", "centimetre", "centimetres"), 10),
    **dict.fromkeys(("in", "inch", "inches"), MM_PER_INCH),
    **dict.fromkeys(("m", "meter", "metre"), 1000),
    "nm": 1e-6,
}
_NUMBER = r"[0-9]{1,12}(?:\.[0-9]{0,20})?(?:[eE][-+]?[0-9]{1,2})?"
_SAME = 0.02


@dataclass(frozen=True)
class Resolution:
    """`note` tells the user of figures that disagree."""

    ppi: Ppi | None = None
    note: str = ""

    def transposed(self) -> "Resolution":
        return replace(self, ppi=self.ppi[::-1]) if self.ppi else self


UNKNOWN = Resolution()


def is_deliberate(ppi: Ppi | None) -> bool:
    """Programs and cameras write 1, 72, 96 or 180 to 350 without having measured anything."""
    return ppi is not None and HIGHEST_CAMERA_TAG < max(ppi) <= HIGHEST_PPI


def agree(one: Ppi, other: Ppi) -> bool:
    return all(math.isclose(a, b, rel_tol=_SAME) for a, b in zip(one, other, strict=True))


def in_words(ppi: Ppi) -> str:
    across, down = map(round, ppi)
    return f"{across} ppi" if across == down else f"{across} × {down} ppi"


def choose(tags: Mapping[str, Ppi | None], *copies: Ppi | None) -> Resolution:
    """From a file's `tags`, by name. `copies`, such as XMP's, are often left stale by editors, and only fill a gap."""
    deliberate = {name: ppi for name, ppi in tags.items() if ppi and is_deliberate(ppi)}
    figures = list(deliberate.values())
    if not all(agree(figures[0], ppi) for ppi in figures):
        listed = " and ".join(f"{in_words(ppi)} in its {name}" for name, ppi in deliberate.items())
        return Resolution(note=f"The file gives {listed}. They disagree, so none was used.")
    given = [ppi for ppi in (*tags.values(), *copies) if ppi]
    usable = [ppi for ppi in given if LOWEST_PPI <= max(ppi) <= HIGHEST_PPI]
    return Resolution(next(iter([*filter(is_deliberate, given), *usable, *given]), None))


def scaled(across: Any, down: Any, ppi_per_unit: float | None = 1) -> Ppi | None:
    """None unless both are positive numbers in a known unit."""
    try:
        ppi = float(across) * (ppi_per_unit or 0), float(down) * (ppi_per_unit or 0)
    except (TypeError, ValueError, ZeroDivisionError):
        return None
    return ppi if all(0 < value < math.inf for value in ppi) else None


def _quotient(value: Any) -> Any:
    if isinstance(value, tuple) and len(value) == 2:
        return value[0] / value[1] if value[1] else None
    return value


def from_tags(tags: Mapping[int, Any], ppi_per_unit: float | None = None) -> Ppi | None:
    """TIFF's tags, which EXIF shares."""
    across = _quotient(tags.get(_X_RESOLUTION))
    down = _quotient(tags.get(_Y_RESOLUTION, across))
    return scaled(across, down, ppi_per_unit or _PPI_PER_TIFF_UNIT.get(tags.get(_RESOLUTION_UNIT, 2)))


def from_xmp(xmp: bytes | str | None) -> Ppi | None:
    text = xmp.decode("latin-1") if isinstance(xmp, bytes) else str(xmp)
    tags: dict[int, Any] = {}
    for code, name in (
        (_X_RESOLUTION, "XResolution"),
        (_Y_RESOLUTION, "YResolution"),
        (_RESOLUTION_UNIT, "ResolutionUnit"),
    ):
        if found := re.search(rf"""tiff:{name}\s*(?:=\s*["']|>)\s*({_NUMBER})(?:/({_NUMBER}))?""", text):
            tags[code] = _quotient((float(found[1]), float(found[2] or 1)))
    return from_tags(tags)


def from_photoshop(resources: bytes | None) -> Ppi | None:
    """Resource 1005 is in pixels an inch, whichever unit it asks to be shown in."""
    found = re.search(rb"8BIM\x03\xed\0\0\0\0\0\x10(.{4}).{4}(.{4})", resources or b"", re.DOTALL)
    return scaled(int.from_bytes(found[1]), int.from_bytes(found[2]), 2**-16) if found else None


def from_nist_comment(comment: bytes) -> Ppi | None:
    found = re.search(rb"NIST_COM.{0,1000}?\sPPI ([0-9]{1,5})", comment, re.DOTALL)
    return scaled(found[1], found[1]) if found else None


def from_jpeg_2000_box(header: bytes, name: bytes) -> Ppi | None:
    found = re.search(rb"\0\0\0\x12" + name + rb"(.{10})", header, re.DOTALL)
    if not found:
        return None
    down, down_divisor, across, across_divisor, down_power, across_power = struct.unpack(">4H2b", found[1])
    per_metre = (
        _quotient((across * 10.0**across_power, across_divisor)),
        _quotient((down * 10.0**down_power, down_divisor)),
    )
    return scaled(per_metre[0], per_metre[1], MM_PER_INCH / 1000)


def from_description(description: str, tags: Mapping[int, Any]) -> Ppi | None:
    """A calibration: ImageJ names the unit of the TIFF tags, and OME gives the size of a pixel."""
    if description.startswith("ImageJ="):
        unit = re.search(r"^unit=(.*)", description, re.MULTILINE)
        millimetres = _MM_PER_LENGTH.get(unit[1].strip().lower()) if unit else None
        return from_tags(tags, MM_PER_INCH / millimetres) if millimetres else None
    per_mm = []
    for axis in "XY":
        size = re.search(rf"""PhysicalSize{axis}=["']({_NUMBER})""", description)
        unit = re.search(rf"""PhysicalSize{axis}Unit=["']([^"']*)""", description)
        millimetres = _MM_PER_LENGTH.get(unit[1].lower() if unit else "µm", 0)
        per_mm.append(_quotient((1, float(size[1]) * millimetres)) if size else None)
    return scaled(per_mm[0], per_mm[1], MM_PER_INCH)
