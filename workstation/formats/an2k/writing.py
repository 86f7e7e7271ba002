"""Writes marks as a transaction: for each, a Type-9 Extended Feature Set and its Type-13 image."""

import re
import secrets
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import imagecodecs
import numpy as np

from workstation.core.errors import WorkstationError
from workstation.core.minutia import Minutia, Singularity
from workstation.core.progress import now
from workstation.formats.an2k.minutiae import EFS_TYPES, UNITS_PER_INCH
from workstation.formats.an2k.records import Record, join_items, write_record

MOST_MARKS = 99
_LARGEST_REGION = 50_000
_LATENT = "4"
_VALUES = {"identification": "VALUE", "exclusion": "LIMITED", "none": "NOVALUE", "not_a_print": "NONPRINT"}
_LETTERS = {kind: letter for letter, kind in EFS_TYPES.items()}


@dataclass(frozen=True)
class Latent:
    """`method` is AUTO, EDIT or MAN. `value` is a person's decision, made at `value_time`, or empty."""

    pixels: np.ndarray
    ppi: float
    outline: Sequence[Sequence[float]] | None
    minutiae: Sequence[Minutia]
    method: str
    singularities: Sequence[Singularity] = ()
    algorithm: str = ""
    examiner: str = ""
    value: str = ""
    value_time: str = ""
    is_complex: bool = False
    comment: str = ""


def _stamp(time: str) -> str:
    return re.sub("[-:T]", "", time)


def _features(latent: Latent, idc: str, lab: str) -> Record:
    zoom = UNITS_PER_INCH / round(latent.ppi)  # as Type-13 states it, so that a reader comes back to the same pixel
    rows, columns = latent.pixels.shape[:2]
    corners = np.rint(np.array(latent.outline or [(0, 0), (columns, rows)]) * zoom).astype(int)
    offset, size = corners.min(0), np.ptp(corners, 0)
    if size.max() > _LARGEST_REGION or offset.max() > _LARGEST_REGION:
        raise WorkstationError("The Extended Feature Set reaches only 500 mm across an image. Outline the mark.")

    def place(point: Minutia | Singularity) -> list[int]:
        return np.clip(np.rint(np.array([point.x, point.y]) * zoom) - offset, 0, size - 1).astype(int).tolist()

    polygon = "-".join(f"{x},{y}" for x, y in corners - offset) if latent.outline else ""
    given_name, _, surname = latent.examiner.rpartition(" ")
    by_machine = ("Fingermark Workstation", latent.algorithm)
    by_person = ("", "", "") if latent.method == "AUTO" else (surname, given_name, lab)
    found = [(331, latent.method, *(("", "") if latent.method == "MAN" else by_machine), *by_person, _stamp(now()))]
    fields = {
        2: idc,
        3: _LATENT,
        4: "U",
        300: join_items([*size, *offset, polygon]),
        301: join_items([0, 180]),
        302: "0",
        331: join_items(*([*place(m), round(m.angle) % 360, _LETTERS[m.type]] for m in latent.minutiae)),
    }
    for number, kind in ((320, "core"), (321, "delta")):
        if points := [place(point) for point in latent.singularities if point.type == kind]:
            fields[number] = join_items(*points)
            found.append((number, "AUTO", *by_machine, "", "", "", _stamp(now())))
    fields[350] = join_items(*found[not latent.minutiae :])
    if latent.value:
        complexity = "COMPLEX" if latent.is_complex else ""
        who = surname, given_name or surname, lab
        fields[353] = join_items([_VALUES[latent.value], *who, _stamp(latent.value_time), "", complexity])
    return Record(9, fields)


def _image(latent: Latent, idc: str, lab: str) -> Record:
    pixels, ppi = latent.pixels, str(round(latent.ppi))
    channels = np.atleast_3d(pixels).shape[2]
    fields = {
        **{2: idc, 3: _LATENT, 4: join_items([lab]), 5: _stamp(now())[:8]},
        **{6: str(pixels.shape[1]), 7: str(pixels.shape[0]), 8: "1", 9: ppi, 10: ppi},
        **{11: "PNG", 12: str(pixels.itemsize * 8 * channels), 13: "0", 20: join_items([latent.comment[:126]])},
    }
    return Record(13, fields, bytes(imagecodecs.png_encode(pixels, level=3)))


def write_transaction(latents: Iterable[Latent], lab: str, case_number: str) -> bytes:
    lab = lab or "UNKNOWN"
    records = [Record(2, {2: "00", 10: join_items([case_number])})]
    for number, latent in enumerate(latents, 1):
        records += [part(latent, f"{number:02}", lab) for part in (_features, _image)]
    records.sort(key=lambda record: record.type)
    header = {
        **{2: "0500", 3: join_items((1, len(records)), *((record.type, record.fields[2]) for record in records))},
        # Type-1 is seven-bit text, so the lab's real name stands in the other records, which are UTF-8.
        **{4: "LFFS", 5: _stamp(now())[:8], 7: "UNKNOWN", 8: re.sub("[^ -~]", "?", lab), 9: secrets.token_hex(8)},
        **{11: "00.00", 12: "00.00", 15: join_items((3, "UTF-8"))},
    }
    return b"".join(map(write_record, [Record(1, header), *records]))
