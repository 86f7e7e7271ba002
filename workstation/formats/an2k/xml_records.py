"""The XML encoding, read into the records and fields of the traditional one. Namespaces vary, and are ignored."""

import base64
import re
import struct
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from workstation.core.errors import UnreadableFileError
from workstation.formats.an2k.records import BINARY_HEADER, Record, join_items
from workstation.formats.signatures import HEAD_BYTES

_ROOT = re.compile(rb"<([\w.-]+:)?NISTBiometricInformationExchangePackage")
_IMAGE_FIELDS = {
    3: ("FingerprintImageImpressionCaptureCategoryCode",),
    6: ("ImageHorizontalLineLengthPixelQuantity",),
    7: ("ImageVerticalLineLengthPixelQuantity",),
    8: ("ImageScaleUnitsCode",),
    9: ("ImageHorizontalPixelDensityValue",),
    10: ("ImageVerticalPixelDensityValue",),
    11: ("ImageCompressionAlgorithmText", "ImageCompressionAlgorithmCode"),
    12: ("ImageBitsPerPixelQuantity",),
    13: ("FingerPositionCode", "FrictionRidgePositionCode", "PalmPositionCode"),
}
_ANGLE = "ImageLocationThetaAngleMeasure"
# For each field of Type-9, the element of one subfield and those of its items.
_MINUTIA_FIELDS = {
    300: (
        "FrictionRidgeImageRegionOfInterest",
        [f"ImageSegment{part}Measure" for part in ("Width", "Height", "HorizontalOffset", "VerticalOffset")],
    ),
    331: (
        "EFSMinutia",
        [
            "ImageLocationHorizontalCoordinateMeasure",
            "ImageLocationVerticalCoordinateMeasure",
            _ANGLE,
            "EFSMinutiaCategoryCode",
        ],
    ),
    137: (
        "INCITSMinutia",
        [
            "IdentificationID",
            "PositionHorizontalCoordinateValue",
            "PositionVerticalCoordinateValue",
            _ANGLE,
            "INCITSMinutiaCategoryCode",
        ],
    ),
}


def _head(data: bytes) -> bytes:
    return data[:HEAD_BYTES].replace(b"\0", b"")  # so that UTF-16 reads alike


def is_xml_transaction(data: bytes) -> bool:
    head = _head(data)
    return head.lstrip(b"\xef\xbb\xbf\xfe\xff \t\r\n").startswith(b"<") and bool(_ROOT.search(head))


def read_xml_records(data: bytes) -> list[Record]:
    if b"<!DOCTYPE" in _head(data):
        raise UnreadableFileError("A transaction with a document type declaration is not supported.")
    try:
        packages = [element for element in ElementTree.fromstring(data).iter() if _is_record(element)]
        records = sorted(map(_record, packages), key=lambda record: record.type != 1)
    except LookupError as error:
        raise UnreadableFileError("The XML transaction's character set is not supported.") from error
    except (ElementTree.ParseError, ValueError, struct.error) as error:
        raise UnreadableFileError("The XML transaction is damaged or cut off.") from error
    return records if records and records[0].type == 1 else [Record(1), *records]


def _is_record(element: Element) -> bool:
    return element.find("{*}RecordCategoryCode") is not None


def _text(element: Element, *names: str) -> str:
    """Of the first descendant that has one of these names."""
    texts = (element.findtext(f".//{{*}}{name}", "").strip() for name in names)
    return next(filter(None, texts), "")


def _record(package: Element) -> Record:
    kind = int(_text(package, "RecordCategoryCode"))
    if kind == 1:
        return Record(1, {12: _text(package, "NominalTransmittingResolutionValue")})
    fields = {2: _text(package, "ImageReferenceIdentification/{*}IdentificationID")}
    if kind == 9:
        for number, (name, items) in _MINUTIA_FIELDS.items():
            subfields = ([_text(element, item) for item in items] for element in package.iterfind(f".//{{*}}{name}"))
            fields[number] = join_items(*subfields)
        return Record(9, fields)
    fields |= {number: _text(package, *names) for number, names in _IMAGE_FIELDS.items()}
    image = base64.b64decode(_text(package, "BinaryBase64Object", "Base64BinaryObject"))
    record = Record(kind, fields, image)
    if kind not in (3, 4, 5, 6) or fields[9]:
        return record
    is_native, is_coded = _text(package, "CaptureResolutionCode") == "1", fields[11].upper() not in ("0", "NONE", "")
    idc, impression, width, height, finger = (int(record.number(number)) for number in (2, 3, 6, 7, 13))
    header = BINARY_HEADER.pack(0, idc, impression, bytes([finger]), is_native, width, height, is_coded)
    return Record(kind, binary=header + image)
