"""The friction-ridge images of a transaction."""

import struct
from dataclasses import dataclass

import numpy as np

from workstation.core.errors import UnreadableFileError
from workstation.core.image import check_size
from workstation.core.scale import MM_PER_INCH
from workstation.formats.an2k.records import Record, read_records

_TAGGED_TYPES = (13, 14, 15)
_BINARY_HEADER = struct.Struct(">IBB6sBHHB")
_PPI_PER_UNIT = {1: 1, 2: MM_PER_INCH / 10}
_TYPE_4_PPI = 500
_WSQ = b"\xff\xa0"


@dataclass(frozen=True)
class EmbeddedImage:
    """`raw_bits` is the bits per pixel of uncompressed data, and 0 where `data` is an image file of its own."""

    data: bytes
    size: tuple[int, int]
    raw_bits: int
    ppi: tuple[float, float] | None
    minutia_records: list[Record]

    def raw_pixels(self) -> np.ndarray:
        width, height = self.size
        check_size(width, height)
        if not 8 <= self.raw_bits <= 16 and self.raw_bits not in (24, 48):
            raise UnreadableFileError(f"Uncompressed images of {self.raw_bits} bits a pixel are not supported.")
        shape = (height, width, 3) if self.raw_bits >= 24 else (height, width)
        sample = np.dtype(np.uint8 if self.raw_bits in (8, 24) else np.uint16)
        needed = int(np.prod(shape)) * sample.itemsize
        if len(self.data) != needed:
            raise UnreadableFileError(
                f"The image should have {needed} bytes for {width} × {height} pixels, but has {len(self.data)}."
            )
        return np.frombuffer(self.data, sample.newbyteorder(">")).reshape(shape).astype(sample)


def embedded_images(data: bytes) -> list[EmbeddedImage]:
    records = read_records(data)
    by_image: dict[float, list[Record]] = {}
    for record in records:
        if record.type == 9:
            by_image.setdefault(record.number(2), []).append(record)
    images = []
    for record in records:
        if record.type in _TAGGED_TYPES and record.binary:
            unit = _PPI_PER_UNIT.get(int(record.number(8)), 0)
            is_raw = record.fields.get(11, "").strip().upper() in ("NONE", "0")
            images.append(
                EmbeddedImage(
                    record.binary,
                    (int(record.number(6)), int(record.number(7))),
                    int(record.number(12) or 8) * is_raw,
                    (record.number(9) * unit, record.number(10) * unit) if unit * record.number(9) else None,
                    by_image.get(record.number(2), []),
                )
            )
        elif record.type in (4, 7) and len(record.binary) > _BINARY_HEADER.size:
            _, idc, _, _, native, width, height, compression = _BINARY_HEADER.unpack_from(record.binary)
            body = record.binary[_BINARY_HEADER.size :]
            # Agencies lay Type-7 out as they like. Only one that follows Type-4 can be read.
            if record.type == 4 or (body.startswith(_WSQ) if compression else len(body) == width * height):
                ppi = records[0].number(12) * MM_PER_INCH if native else _TYPE_4_PPI
                scale = (ppi, ppi) if ppi else None
                bits = 0 if compression else 8
                images.append(EmbeddedImage(body, (width, height), bits, scale, by_image.get(idc, [])))
    if not images:
        only = " It has only minutiae." if by_image else ""
        raise UnreadableFileError(f"The transaction holds no fingermark or fingerprint image.{only}")
    return images
