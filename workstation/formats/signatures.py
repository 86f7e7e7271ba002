"""Tells a file's kind by its first bytes, since endings are often wrong."""

import re

from workstation.core.errors import UnreadableFileError

HEAD_BYTES = 32
_SIGNATURES = {
    "PNG": rb"\x89PNG",
    "JPEG": rb"\xff\xd8\xff",
    "TIFF": rb"II[*+]\0|MM\0[*+]",
    "JPEG 2000": rb"\0\0\0\x0cjP|\xff\x4f\xff\x51",
    "WSQ": rb"\xff\xa0\xff",
    "BMP": rb"BM.{12}[\x0c\x28\x34\x38\x40\x6c\x7c]\0\0\0",
    "PGM": rb"P[1-6]\s",
}


def raster_kind(data: bytes) -> str:
    for kind, signature in _SIGNATURES.items():
        if re.match(signature, data, re.DOTALL):
            return kind
    if not data:
        raise UnreadableFileError("The file is empty.")
    raise UnreadableFileError(f"It is not an image of a known kind ({', '.join(_SIGNATURES)} or ANSI/NIST-ITL).")
