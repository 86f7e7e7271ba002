"""A search file from one mark in a colour photograph of 24 million pixels."""

import io
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from PIL import Image

from benchmarks.timing import Inputs, Row, beside, command, seconds
from workstation.casework.case import Case
from workstation.core.image import resized
from workstation.formats.an2k.profile import Profile
from workstation.report.search_crop import FINE_PPI
from workstation.report.search_file import build_search_file

_PPI, _SIZE, _CORNER = 1500, (4000, 6000), (1100, 2600)
_SIDE = 512 * _PPI // 500


def _photograph(inputs: Inputs) -> Path:
    grey = np.random.default_rng(0).integers(216, 229, _SIZE, np.uint8)
    grey[_CORNER[0] : _CORNER[0] + _SIDE, _CORNER[1] : _CORNER[1] + _SIDE] = resized(inputs.mark(0), _PPI / 500)
    path = inputs.folder / "photograph.jpg"
    Image.fromarray(np.dstack([grey, grey - grey // 12, grey - grey // 6])).save(path, quality=92, dpi=(_PPI, _PPI))
    return path


def _crop_with_pillow(image: Image.Image) -> None:
    top, left = _CORNER
    grey = image.crop((left, top, left + _SIDE, top + _SIDE)).convert("L")
    grey.resize((_SIDE * FINE_PPI // _PPI,) * 2).save(io.BytesIO(), "PNG")


def export(inputs: Inputs) -> Iterator[Row]:
    photograph, case_path, out = _photograph(inputs), inputs.folder / "export.fmcase", inputs.folder / "search.lffs"
    usage = command("export", photograph, "--format", "efs", "-o", out)
    yield f"Command: search file of {out.stat().st_size / 1e6:.1f} MB from a bare 24-megapixel JPEG", str(usage), ""
    command("case", "new", case_path, "--not-blind")
    command("case", "add", case_path, photograph)
    call = "export", case_path, "--format", "efs", "-o", out
    command(*call)
    yield "Command: the same, once assessed in a case", str(command(*call)), ""
    with Case(case_path) as case, Image.open(photograph) as image:
        own = seconds(lambda: build_search_file(case, case.marks(), "machine", Profile()))
        theirs = seconds(lambda: _crop_with_pillow(image))
    yield beside("The same with the image open, as in the dialog", own, "Pillow, for the crop alone", theirs)
