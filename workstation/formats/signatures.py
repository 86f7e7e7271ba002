"""Tells a file's kind by its first bytes, since endings are often wrong."""

import re

from workstation.core.errors import UnreadableFileError

HEAD_BYTES = 32_768  # XML may open with a long comment
# The first that fits is the kind. Most raw files look like TIFF, and are told from it by their tags.
_SIGNATURES = {
    "PNG": rb"\x89PNG",
    "JPEG": rb"\xff\xd8\xff",
    "TIFF": rb"II[*+]\0|MM\0[*+]",
    "JPEG 2000": rb"\0\0\0\x0cjP|\xff\x4f\xff\x51",
    "WSQ": rb"\xff\xa0\xff",
    "BMP": rb"BM.{12}[\x0c\x28\x34\x38\x40\x6c\x7c]\0\0\0",
    "PGM": rb"P[1-6]\s+[#0-9]",
    "GIF": rb"GIF8[79]a",
    "WebP": rb"RIFF.{4}WEBP",
    "Photoshop": rb"8BPS\0[\1\2]",
    "camera raw": rb".{4}ftypcrx |FUJIFILMCCD-RAW|IIR[OS]|MMOR|IIU\0|II.{4}HEAPCCDR|\0MRM|FOVb|IIII.waR",
    "AVIF": rb".{4}ftyp(avi[fs]|m[is]f1(.{4}){1,6}avif)",
    "HEIC": rb".{4}ftyp(he[iv][cxms]|m[is]f1)",
    "PDF": rb"\s*%PDF-",
}
_UNSUPPORTED = {
    "DICOM": rb".{128}DICM",
    "JPEG XL": rb"\xff\x0a|\0\0\0\x0cJXL ",
    "JPEG XR": rb"II\xbc",
    "OpenEXR": rb"v/1\x01",
    "Radiance HDR": rb"#\?(RADIANCE|RGBE)",
    "GIMP": rb"gimp xcf",
    "DjVu": rb"AT&TFORM",
    "FITS": rb"SIMPLE  = ",
    "PAM and PFM": rb"P[7Ff]\n",
    "PostScript": rb"%!PS|\xc5\xd0\xd3\xc6",
    "Sun raster": rb"\x59\xa6\x6a\x95",
    "NIST IHead": rb"288\0{5}",
}


class NoPictureError(UnreadableFileError):
    """A file that is no picture at all, as against a picture that cannot be read."""


def _first_fit(signatures: dict[str, bytes], data: bytes) -> str | None:
    return next((kind for kind, signature in signatures.items() if re.match(signature, data, re.DOTALL)), None)


def known_kind(data: bytes) -> str | None:
    return _first_fit(_SIGNATURES, data)


def raster_kind(data: bytes) -> str:
    if kind := known_kind(data):
        return kind
    if kind := _first_fit(_UNSUPPORTED, data):
        raise UnreadableFileError(f"{kind} files are not supported. Save the image as TIFF or PNG.")
    if not data:
        raise NoPictureError("The file is empty.")
    raise NoPictureError(
        f"It is not an image of a known kind ({', '.join(_SIGNATURES)}, ISO/IEC 19794-4 or ANSI/NIST-ITL),"
        " so it is not supported."
    )
