"""The container: a transaction is records, a record is fields, a field is subfields of items."""

import re
import struct
from collections.abc import Iterable
from dataclasses import dataclass, field

from anyascii import anyascii

from workstation.core.errors import UnreadableFileError

FS, GS, RS, US = b"\x1c", b"\x1d", "\x1e", "\x1f"
IMAGE_FIELD = 999
UNLISTED = 0  # stands for the type of whatever follows the last listed record
# Length, IDC, impression, fingers, whether the resolution is the native one, width, height, compression.
BINARY_HEADER = struct.Struct(">IBB6sBHHB")
_BINARY_TYPES = range(3, 9)
_LENGTH = re.compile(rb"(\d{1,2})\.0*1:(\d{1,12})[\x1c\x1d]")
_TAG = re.compile(rb"\d{1,2}\.(\d{1,9}):")
# Some writers put a short text field numbered 999 before the image.
_TEXT_THEN_TAG = re.compile(rb"[\x20-\x7e]{0,200}\x1d\d{1,2}\.\d{1,9}:")


@dataclass(frozen=True)
class Record:
    """`binary` is a tagged record's image field, or the whole of an untagged record."""

    type: int
    fields: dict[int, str] = field(default_factory=dict)
    binary: bytes = b""

    def subfields(self, number: int) -> list[list[str]]:
        return [subfield.split(US) for subfield in self.fields.get(number, "").split(RS) if subfield]

    def number(self, number: int) -> float:
        """A field's value, or 0 where it is missing or no plain number."""
        text = self.fields.get(number, "").strip()
        return float(text) if re.fullmatch(r"[0-9]{1,9}(\.[0-9]{1,9})?", text) else 0


def is_transaction(data: bytes) -> bool:
    start = _LENGTH.match(data)
    return start is not None and int(start[1]) == 1


def read_records(data: bytes) -> list[Record]:
    first, position = _read_record(data, 0, 1)
    records = [first]
    for listed in first.subfields(3)[1:]:
        if not re.fullmatch(r"[0-9]{1,3}", listed[0].strip()):
            raise UnreadableFileError("The transaction's list of records (field 1.003) is damaged.")
        record, position = _read_record(data, position, int(listed[0]))
        records.append(record)
    if len(data[position:].strip(b"\0\x1a\x1c\r\n ")) > BINARY_HEADER.size:
        records.append(Record(UNLISTED))
    return records


def _read_record(data: bytes, start: int, kind: int) -> tuple[Record, int]:
    if kind in _BINARY_TYPES:
        length, least = int.from_bytes(data[start : start + 4]), 5
    else:
        head = _LENGTH.match(data, start)
        length, least = (int(head[2]), len(head[0])) if head and int(head[1]) == kind else (0, 1)
    end = start + length
    if max(end, start + 5) > len(data):
        raise UnreadableFileError(f"The transaction is cut off in a Type-{kind} record.")
    if length < least:
        raise UnreadableFileError(f"The transaction is damaged: a Type-{kind} record has no valid length.")
    if kind in _BINARY_TYPES:
        return Record(kind, binary=data[start:end]), end
    return Record(kind, *_read_fields(data, start, end - 1)), end


def _read_fields(data: bytes, position: int, end: int) -> tuple[dict[int, str], bytes]:
    fields: dict[int, str] = {}
    while position < end:
        tag = _TAG.match(data, position, end)
        if tag and int(tag[1]) == IMAGE_FIELD and not _TEXT_THEN_TAG.match(data, tag.end(), end):
            return fields, data[tag.end() : end]
        stop = data.find(GS, position, end)
        stop = end if stop < 0 else stop
        if tag:
            fields.setdefault(int(tag[1]), data[tag.end() : stop].decode(errors="replace"))
        position = stop + 1
    return fields, b""


def in_ascii(text: str) -> str:
    """Control characters become spaces, since a separator inside an item would end it."""
    return re.sub("[^ -~]", " ", anyascii(text)).strip()


def join_items(*subfields: Iterable[object]) -> str:
    """A field's text."""
    return RS.join(US.join(in_ascii(str(item)) for item in items).rstrip(US) for items in subfields)


def write_record(record: Record) -> bytes:
    fields = [f"{record.type}.{number:03}:{text}".encode() for number, text in sorted(record.fields.items()) if text]
    if record.binary:
        fields.append(f"{record.type}.{IMAGE_FIELD}:".encode() + record.binary)
    head, body = f"{record.type}.001:".encode(), GS + GS.join(fields) + FS
    bare = length = len(head) + len(body)
    while length != bare + len(str(length)):  # the length counts its own digits
        length = bare + len(str(length))
    return head + str(length).encode() + body
