"""Colour photographs of marks on printed paper, beside the same photographs in grey."""

from collections.abc import Iterator
from functools import partial

import cv2
import numpy as np
from PIL import Image

import workstation
from benchmarks.timing import Inputs, Row, command, seconds, spoken
from trainer.simulation import colour
from trainer.simulation.fields import ramp
from workstation.core.image import to_grey


def _photograph(inputs: Inputs, number: int) -> np.ndarray:
    """1024 x 1024 at 1000 ppi."""
    residue = ramp(cv2.blur(inputs.mark(number), (2, 2)).astype(np.float32), 215, 70)
    development = colour.DEVELOPMENTS[number % len(colour.DEVELOPMENTS)]
    return colour.printed_and_plain(np.random.default_rng(number), residue, development, 1 + number % 2)[0]


def _beside_grey(work: str, in_colour: float, in_grey: float) -> Row:
    return work, spoken(in_colour), f"In grey: {spoken(in_grey)} (colour takes {in_colour / in_grey:.1f} times as long)"


def _assess_all(images: list[np.ndarray]) -> None:
    for image in images:
        workstation.assess(image, 1000, device="cpu")


def mixing(inputs: Inputs) -> Iterator[Row]:
    photographs = [_photograph(inputs, number) for number in range(24)]
    page = np.vstack([np.hstack(photographs[start : start + 6]) for start in range(0, 24, 6)])
    for work, images in (("1 megapixel", photographs), ("25 megapixels with 24 marks", [page])):
        times = (seconds(partial(_assess_all, shown), 3) / len(images) for shown in (images, [*map(to_grey, images)]))
        yield _beside_grey(f"API: a colour photograph of {work}", *times)
    count, durations = 120 * inputs.times, []
    for mode in ("RGB", "L"):
        (folder := inputs.folder / f"photographs-{mode}").mkdir()
        for number in range(count):
            picture = Image.fromarray(photographs[number % len(photographs)]).convert(mode)
            picture.save(folder / f"{number}.jpg", quality=95, dpi=(1000, 1000))
        durations.append(command("assess", folder).seconds)
    yield _beside_grey(f"Command: a folder of {count:,} colour JPEGs", *durations)
