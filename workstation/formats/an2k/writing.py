"""Writes marks as a transaction: for each, a Type-9 Extended Feature Set and its Type-13 image.

All its text is ASCII, and it has no field 1.015: NIST's own readers refuse anything else.
"""

import re
import secrets
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import imagecodecs
import numpy as np

from workstation.core.features import Features
from workstation.core.progress import now
from workstation.formats.an2k.efs_codes import UNKNOWN
from workstation.formats.an2k.efs_writing import efs_fields, position_field
from workstation.formats.an2k.profile import LONGEST_SOURCE, Profile
from workstation.formats.an2k.records import Record, in_ascii, join_items, write_record

MOST_MARKS = 99
_LATENT = "4"
_LONGEST_COMMENT = 126
# On ridges this is over three times as fast as the usual settings, and hardly larger.
_QUICK_PNG: dict[str, Any] = {
    "level": 1,
    "strategy": imagecodecs.PNG.STRATEGY.RLE,
    "filter": imagecodecs.PNG.FILTER.SUB,
}
_FEATURE_SEARCH, _IMAGE_SEARCH = "LFFS", "LFIS"


@dataclass(frozen=True, eq=False)
class Latent:
    """`pixels` are grey, of 8 bits, and `features` are in those pixels."""

    pixels: np.ndarray
    ppi: int
    features: Features
    comment: str = ""


def compact_time(time: str) -> str:
    """From ISO 8601 to `YYYYMMDDhhmmssZ`."""
    return re.sub("[-:T]", "", time)


def _image(latent: Latent, idc: str, source: str, date: str) -> Record:
    height, width = latent.pixels.shape
    fields = {
        2: idc,
        3: _LATENT,
        4: source,
        5: date,
        6: str(width),
        7: str(height),
        8: "1",  # pixels per inch
        9: str(latent.ppi),
        10: str(latent.ppi),
        11: "PNG",
        12: "8",
        13: position_field(latent.features.description),
        20: in_ascii(latent.comment)[:_LONGEST_COMMENT],
    }
    return Record(13, fields, bytes(imagecodecs.png_encode(latent.pixels, **_QUICK_PNG)))


def _descriptive_text(profile: Profile, origin: str, case_number: str) -> Record:
    case = join_items([profile.case_prefix or origin, case_number]) if case_number else ""
    return Record(2, {2: "00", 10: case, **profile.type_2_fields(case_number)})


def write_transaction(latents: Iterable[Latent], profile: Profile, lab: str = "", case_number: str = "") -> bytes:
    """The name of the `lab` stands in for the codes that the profile lacks."""
    origin = profile.origin or in_ascii(lab) or UNKNOWN
    source, date = profile.source or origin[:LONGEST_SOURCE].rstrip(), compact_time(now())[:8]
    records, has_points = [_descriptive_text(profile, origin, case_number)], False
    for number, latent in enumerate(latents, 1):
        idc = f"{number:02}"
        records.append(Record(9, {2: idc, 3: _LATENT, 4: "U", **efs_fields(latent.features, latent.ppi)}))
        records.append(_image(latent, idc, source, date))
        has_points |= bool(latent.features.points)
    records.sort(key=lambda record: record.type)
    header = {
        2: "0500",
        3: join_items((1, len(records)), *((record.type, record.fields[2]) for record in records)),
        4: _FEATURE_SEARCH if has_points else _IMAGE_SEARCH,
        5: date,
        7: profile.destination or UNKNOWN,
        8: origin,
        9: f"FMW{secrets.token_hex(8)}",  # by which we know our own file again
        11: "00.00",
        12: "00.00",
    }
    return b"".join(map(write_record, [Record(1, header), *records]))
