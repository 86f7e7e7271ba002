"""Minutia templates: ISO/IEC 19794-2:2005, INCITS 378 (2004 and 2007) and NBIS .xyt."""

import struct
from collections.abc import Sequence
from dataclasses import dataclass

from workstation.core.errors import UnreadableFileError, WorkstationError
from workstation.core.minutia import Minutia, MinutiaType
from workstation.core.scale import MM_PER_INCH

ENDINGS = (".iso", ".ist", ".fmr", ".ansi", ".378", ".xyt")
MAX_BYTES = 1_000_000
_MAGIC = b"FMR\0"
_TYPES: tuple[MinutiaType, ...] = ("other", "ending", "bifurcation", "other")
_MINUTIA = struct.Struct(">HHBB")
_ISO_DEGREES, _INCITS_DEGREES = 360 / 256, 2.0
_NBIS_DEGREES = 11.25
_ENOUGH_TO_TELL = 12
ISO_MINUTIAE = 255
_ISO_SIDE = 2**14


@dataclass(frozen=True)
class Template:
    """One finger view. `size` is that of the image that it was made from, where the format says."""

    kind: str
    minutiae: tuple[Minutia, ...]
    size: tuple[int, int] | None = None


def read_record(data: bytes) -> list[Template]:
    """Every view of an ISO or INCITS record. The two share a signature, and differ in how they store their length."""
    if not data.startswith(_MAGIC) or data[4:8] not in (b" 20\0", b"030\0"):
        raise UnreadableFileError("It is not an ISO/IEC 19794-2:2005 or INCITS 378 template.")
    try:
        short_length, long_length = struct.unpack_from(">HI", data, 8)
        if data[4:8] == b"030\0":
            return _read_views(data, "INCITS 378-2007", 20, 18, None)
        if short_length or long_length >> 16 < 24:
            header = 26 if short_length else 30
            return _read_views(data, "INCITS 378", header, header - 2, struct.unpack_from(">HH", data, header - 10))
        return _read_views(data, "ISO/IEC 19794-2", 24, 22, struct.unpack_from(">HH", data, 14))
    except (struct.error, IndexError) as error:
        raise UnreadableFileError("The template is cut off or damaged.") from error


def _read_views(data: bytes, kind: str, position: int, count_at: int, size: tuple[int, int] | None) -> list[Template]:
    degrees = _ISO_DEGREES if kind.startswith("ISO") else _INCITS_DEGREES
    views = []
    for _ in range(data[count_at]):
        view_size = size or struct.unpack_from(">HH", data, position + 8)
        position += 4 if size else 17
        minutiae = []
        for _ in range(data[position - 1]):
            x, y, angle, quality = _MINUTIA.unpack_from(data, position)
            confidence = quality / 100 if 0 < quality <= 100 else None
            minutiae.append(Minutia(x & 0x3FFF, y & 0x3FFF, angle * degrees % 360, _TYPES[x >> 14], confidence))
            position += _MINUTIA.size
        position += 2 + struct.unpack_from(">H", data, position)[0]
        views.append(Template(kind, tuple(minutiae), view_size))
    return views


def read_xyt(data: bytes, height: int) -> Template:
    """A file does not say which of NBIS's two forms it has, but only the default form has angles past 179."""
    rows = []
    for number, line in enumerate(data.decode("utf-8-sig", "replace").splitlines(), 1):
        if words := line.split():
            if len(words) not in (3, 4) or not all(w.isascii() and w.isdigit() and len(w) < 7 for w in words):
                raise UnreadableFileError(f"Line {number} is not 'x y angle quality' in whole numbers.")
            rows.append([*map(int, words), 0][:4])
    angles = [row[2] for row in rows]
    on_default_steps = all(abs(angle / _NBIS_DEGREES - round(angle / _NBIS_DEGREES)) < 0.07 for angle in angles)
    is_m1 = len(rows) >= _ENOUGH_TO_TELL and max(angles) < 180 and not on_default_steps
    return Template(
        f"NBIS .xyt, read in its {'-m1' if is_m1 else 'default'} form",
        tuple(
            Minutia(x, *((y, a * 2) if is_m1 else (height - y, (a + 180) % 360)), "other", min(q / 100, 1) or None)
            for x, y, a, q in rows
        ),
    )


def _percent(minutia: Minutia) -> int:
    return round((minutia.confidence or 0) * 100)


def write_iso(minutiae: Sequence[Minutia], size: tuple[int, int], ppi: float) -> bytes:
    """An ISO/IEC 19794-2:2005 record with one view of an unknown finger."""
    if len(minutiae) > ISO_MINUTIAE or max(size) > _ISO_SIDE:
        raise WorkstationError(
            f"An ISO template holds at most {ISO_MINUTIAE} minutiae, on an image of at most {_ISO_SIDE:,} pixels"
            " a side. Outline a smaller mark, or export the Extended Feature Set."
        )
    body = b"".join(
        _MINUTIA.pack(
            _TYPES.index(minutia.type) << 14 | max(round(minutia.x), 0),
            max(round(minutia.y), 0),
            round(minutia.angle / _ISO_DEGREES) % 256,
            _percent(minutia),
        )
        for minutia in minutiae
    )
    per_cm = round(ppi * 10 / MM_PER_INCH)
    header = struct.pack(">4s4sI2xHHHHBx", _MAGIC, b" 20\0", 30 + len(body), *size, per_cm, per_cm, 1)
    return header + bytes([0, 0, 0, len(minutiae)]) + body + bytes(2)


def write_xyt(minutiae: Sequence[Minutia], height: int) -> bytes:
    """NBIS's default form."""
    lines = (f"{round(m.x)} {height - round(m.y)} {round(m.angle + 180) % 360} {_percent(m)}\n" for m in minutiae)
    return "".join(lines).encode()
