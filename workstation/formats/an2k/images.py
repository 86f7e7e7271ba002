"""The friction-ridge images of a transaction, and a word on its other pictures."""

import re
import struct
from collections import Counter
from dataclasses import replace

from workstation.core.errors import UnreadableFileError
from workstation.core.scale import MM_PER_INCH
from workstation.formats.an2k.records import BINARY_HEADER, UNLISTED, Record, read_records
from workstation.formats.an2k.xml_records import is_xml_transaction, read_xml_records
from workstation.formats.editions import EDITION, FIRST_EDITION
from workstation.formats.embedded import LATENT_IMPRESSION_TYPES, Coding, EmbeddedImage, EmbeddedImages, Impression
from workstation.formats.resolution import PPI_PER_DENSITY_UNIT, scaled
from workstation.formats.signatures import known_kind

# Latent, finger, palm, user-defined, sole, and the photograph or scan that others were cut from.
_TAGGED_TYPES = (13, 14, 15, 16, 19, 20)
_BINARY_TYPES, _LOW_RESOLUTION_TYPES, _BILEVEL_TYPES = (3, 4, 5, 6, 7), (3, 5), (5, 6)
_OTHER_PICTURES = {
    8: "signature",
    10: "face or body photograph",
    17: "iris",
    21: "context",
    22: "non-photographic imagery",
    99: "CBEFF",
}
_STANDARD_PPI = 500
_NO_FINGER = 255
_INTERPOL_HEADER = struct.Struct(">28xHHx")
_LONGEST_TYPE_7_HEADER = 512


def embedded_images(data: bytes, edition: int = EDITION) -> EmbeddedImages:
    records = read_xml_records(data) if is_xml_transaction(data) else read_records(data)
    by_image: dict[float, list[Record]] = {}
    for record in records:
        if record.type == 9:
            by_image.setdefault(record.number(2), []).append(record)
    native_ppi = records[0].number(12) * MM_PER_INCH
    images, passed_over, without_image = [], Counter[str](), set(by_image)
    for record in records:
        if edition == FIRST_EDITION and not _is_in_first_edition(record):
            continue
        if record.type in _OTHER_PICTURES:
            passed_over[f"Type-{record.type} ({_OTHER_PICTURES[record.type]})"] += 1
        elif record.type == UNLISTED:
            passed_over["stretch of data that the list of records leaves out"] += 1
        elif record.type not in (*_TAGGED_TYPES, *_BINARY_TYPES):
            continue
        elif len(record.binary) <= (0 if record.fields else BINARY_HEADER.size):
            passed_over[f"Type-{record.type} without image data"] += 1
        else:
            image = _tagged_image(record) if record.fields else _binary_image(record, native_ppi)
            idc = record.number(2) if record.fields else record.binary[4]
            without_image.discard(idc)
            images.append(replace(image, minutia_records=by_image.get(idc, []), impression=_impression(record)))
    if images and without_image:
        passed_over["Type-9 (minutiae) without an image"] = sum(len(by_image[idc]) for idc in without_image)
    listed = ", ".join(f"{count} {what}" for what, count in passed_over.items())
    remark = f"Not assessed: {listed}." if listed else ""
    if not images:
        only = "It has only minutiae." if by_image and not remark else remark
        raise UnreadableFileError(f"The transaction holds no fingermark or fingerprint image. {only}".strip())
    return EmbeddedImages(images, remark)


def _is_in_first_edition(record: Record) -> bool:
    if record.type != 7 or len(record.binary) <= BINARY_HEADER.size:
        return record.type in (4, 13, 14, 15)
    *_, width, height, compression = BINARY_HEADER.unpack_from(record.binary)
    body = record.binary[BINARY_HEADER.size :]
    return body.startswith(b"\xff\xa0") if compression else len(body) == width * height


def _impression(record: Record) -> Impression:
    if record.fields:
        first = re.match(r"\s*([0-9]{1,2})", record.fields.get(13, ""))
        kind, position = record.number(3), int(first[1]) if first else 0
    else:
        kind, position = record.binary[5:7]
    if record.type == 7:  # whose header is the agency's own
        return Impression(is_latent=True)
    return Impression(0 if position == _NO_FINGER else position, record.type == 13 or kind in LATENT_IMPRESSION_TYPES)


def _tagged_image(record: Record) -> EmbeddedImage:
    size, bits = (int(record.number(6)), int(record.number(7))), int(record.number(12) or 8)
    ppi = scaled(record.number(9), record.number(10), PPI_PER_DENSITY_UNIT.get(int(record.number(8))))
    is_bare = record.fields.get(11, "").strip().upper() in ("NONE", "0", "")
    return _checked(EmbeddedImage(record.binary, "samples" if is_bare else "file", size, bits, ppi), record)


def _binary_image(record: Record, native_ppi: float) -> EmbeddedImage:
    _, _, _, _, is_native, width, height, compression = BINARY_HEADER.unpack_from(record.binary)
    body = record.binary[BINARY_HEADER.size :]
    ppi = (native_ppi if is_native else _STANDARD_PPI) / (2 if record.type in _LOW_RESOLUTION_TYPES else 1)
    coding: Coding = "file" if compression else "samples"
    bits = 8
    if record.type in _BILEVEL_TYPES and not (compression and known_kind(body)):
        coding, bits = "fax" if compression else "ink", 1
    elif record.type == 7 and not known_kind(body):
        bits = next((bits for bits in (8, 16, 24) if len(body) * 8 == width * height * bits), 0)
        if compression or not bits:
            return _agency_image(record.binary)
    is_assumed = record.type == 7 and not is_native
    return _checked(EmbeddedImage(body, coding, (width, height), bits, scaled(ppi, ppi), is_assumed), record)


def _agency_image(record: bytes) -> EmbeddedImage:
    """Agencies lay Type-7 out as they like. Image files are found behind any header, pixels behind Interpol's."""
    if len(record) > _INTERPOL_HEADER.size:
        width, height = _INTERPOL_HEADER.unpack_from(record)
        if len(record) - _INTERPOL_HEADER.size == width * height:
            return EmbeddedImage(record[_INTERPOL_HEADER.size :], "samples", (width, height))
    for start in range(5, _LONGEST_TYPE_7_HEADER):
        if known_kind(record[start : start + 32]) not in (None, "PGM"):  # whose signature is too short to search for
            return EmbeddedImage(record[start:])
    return EmbeddedImage(problem="This Type-7 record has an agency's own layout or coding, which is not supported.")


def _checked(image: EmbeddedImage, record: Record) -> EmbeddedImage:
    """Writers misname the coding, so the data has the last word."""
    is_file = bool(known_kind(image.data))
    if image.coding == "file" and not is_file:
        return EmbeddedImage(problem=f"The coding of the image in this Type-{record.type} record is not supported.")
    width, height = image.size
    if image.coding == "samples" and is_file and len(image.data) != width * height * ((image.bits + 7) // 8):
        return replace(image, coding="file")
    return image
