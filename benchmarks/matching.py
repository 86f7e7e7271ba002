"""The matcher alone, with templates ready, beside Bozorth3 with its minutiae ready. Both use one core."""

import copy
import time
import tracemalloc
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import cv2
import numpy as np

import workstation
from benchmarks.timing import Inputs, Row, beside, seconds
from trainer import peers
from workstation.matching import Template, compare, make_template, score_prints

_GALLERY = 10_000


def _processor_seconds(work: Callable[[], Any]) -> float:
    """Of all threads together, so that a second core cannot help."""
    started = time.process_time()
    work()
    return time.process_time() - started


def _prepared(images: list[np.ndarray]) -> list[Template]:
    return [make_template(workstation.assess(image, 500, device="cpu")) for image in images]


def _rate(name: str, marks: list[np.ndarray], prints: list[np.ndarray]) -> Row:
    probes, gallery = _prepared(marks), _prepared(prints) * (500 // len(prints))
    own = _processor_seconds(lambda: [score_prints(mark, gallery) for mark in probes]) / len(marks) / len(gallery)
    theirs = None
    if peers.has_nist():
        points, references = ([peers.mindtct(image) for image in images] for images in (marks, prints))
        peers.bozorth3_many(points[0], references)  # loads their templates
        spent = _processor_seconds(lambda: [peers.bozorth3_many(mark, references) for mark in points])
        theirs = spent / len(marks) / len(prints)
    return beside(f"API: a comparison in a search of 500, {name}", own, "Bozorth3", theirs)


def _large_search(name: str, mark: Template, prints: list[Template]) -> Row:
    tracemalloc.start()
    gallery = [copy.deepcopy(prints[number % len(prints)]) for number in range(_GALLERY)]
    score_prints(mark, gallery)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    work, own, _ = beside(
        f"API: one mark against {_GALLERY:,} {name}", _processor_seconds(lambda: score_prints(mark, gallery))
    )
    return work, f"{own}, {peak / 1e9:.2f} GB", ""


def matcher(inputs: Inputs) -> Iterator[Row]:
    """Marks are mirrored, since nearly all of a real gallery is other fingers."""
    marks = [cv2.flip(inputs.mark(number), 1) for number in range(10)]
    plain = [inputs.mark(number) for number in range(200) if number * 37 % 180 < 45][:20]
    # Four fingers' middles have the area and the minutiae of a rolled print.
    rolled = [
        np.block([[plain[n + step][76:436, 96:416] for step in row] for row in ((0, 1), (2, 3))]) for n in range(10)
    ]
    for name, prints in (("plain prints", plain), ("prints as large as rolled ones", rolled)):
        yield _rate(name, marks, prints)
        yield _large_search(name, _prepared(marks[2:3])[0], _prepared(prints))
    whole = workstation.assess(plain[0], 500, device="cpu")
    yield beside("API: a template from an assessment", seconds(partial(make_template, whole)))
    mark, known = _prepared([inputs.mark(2), inputs.mark(42)])
    yield beside("API: one pair alone, with its alignment and pairs", seconds(partial(compare, mark, known)))
