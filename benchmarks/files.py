"""Reading one photograph of 12 million pixels, in each kind of file."""

import io
from collections.abc import Iterator
from functools import partial

import imagecodecs
import numpy as np
import tifffile
from PIL import Image

from benchmarks.timing import Inputs, Row, beside, seconds
from trainer.simulation.ridge_generator import generate_print
from workstation.formats.images import ImageFile

_HEIGHT, _WIDTH = 3000, 4000
_DNG_TAGS = [(50706, "B", 4, (1, 4, 0, 0), True), (33421, "H", 2, (2, 2), True), (33422, "B", 4, (0, 1, 1, 2), True)]


def _encodings(grey: np.ndarray) -> Iterator[tuple[str, bytes]]:
    for kind in ("PNG", "JPEG", "TIFF", "WEBP", "PDF"):
        Image.fromarray(grey).save(file := io.BytesIO(), kind)
        yield kind, file.getvalue()
    yield "lossless JPEG", bytes(imagecodecs.jpeg8_encode(grey, lossless=True))
    tifffile.imwrite(file := io.BytesIO(), grey * np.uint16(257), photometric="cfa", extratags=_DNG_TAGS)
    yield "DNG", file.getvalue()


def _read(data: bytes) -> None:
    ImageFile(data).image()


def files(_inputs: Inputs) -> Iterator[Row]:
    one = generate_print(np.random.default_rng(0))["image"]
    grey = np.pad(one, ((0, _HEIGHT - one.shape[0]), (0, _WIDTH - one.shape[1])), "wrap")
    for kind, data in _encodings(grey):
        yield beside(f"Read 12 million pixels, {kind}", seconds(partial(_read, data), 3))
