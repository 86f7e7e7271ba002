"""Searching and matching from image files, beside MINDTCT and Bozorth3 on as many cores."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import workstation
from benchmarks.timing import Inputs, Row, Usage, beside, command, once, python, seconds
from trainer import peers
from workstation.core.threads import core_count

# NIST's tools at their quickest: no network, no checks, and prints taken to be at 500 ppi.
_NIST = """
import multiprocessing, pathlib, sys
import cv2
from trainer import peers
def minutiae(path):
    return peers.mindtct(cv2.imread(str(path), cv2.IMREAD_GRAYSCALE))
with multiprocessing.Pool(int(sys.argv[1])) as pool:
    prints = pool.map(minutiae, sorted(pathlib.Path(sys.argv[2]).iterdir()), 8)
    if len(sys.argv) > 3:
        marks = pool.map(minutiae, sorted(pathlib.Path(sys.argv[3]).iterdir()))
        jobs = [(mark, prints[start : start + 50]) for mark in marks for start in range(0, len(prints), 50)]
    else:
        jobs = [(one, prints[number + 1 : number + 501]) for number, one in enumerate(prints)]
    pool.starmap(peers.bozorth3_many, jobs, 1)
"""


def _beside_nist(work: str, own: Usage, *folders: Path) -> Row:
    theirs = python(_NIST, core_count(), *folders).seconds if peers.has_nist() else None
    return work, str(own), beside(work, own.seconds, "MINDTCT and Bozorth3", theirs)[2]


def search(inputs: Inputs) -> Iterator[Row]:
    marks = inputs.marks(10)
    for count in (100 * inputs.times, 1000 * inputs.times):
        prints, cache = inputs.marks(count), inputs.folder / f"prints-{count}.cache"
        call = partial(command, "search", "--prints", prints, "--json", inputs.folder / "found.json", "--cache", cache)
        yield _beside_nist(f"Command: search 10 marks against {count:,} prints", call(marks), prints, marks)
        yield f"Command: one mark against those {count:,}, from the cache", str(call(inputs.marks(1))), ""
        gallery, mark = workstation.prepare_prints(prints, cache=cache), inputs.mark(7)
        own = seconds(partial(workstation.search, mark, gallery, ppi=500), 3)
        yield beside(f"API: one mark against {count:,} prepared prints", own)
    own = once(lambda: workstation.search(inputs.mark(7), inputs.marks(100), ppi=500))
    yield beside("API: one mark against 100 files", own)


def match(inputs: Inputs) -> Iterator[Row]:
    for count in (50 * inputs.times, 500 * inputs.times):
        own = command("match", inputs.marks(count), "-o", inputs.folder / "matched.csv")
        yield _beside_nist(f"Command: a match log of {count:,} images", own, inputs.marks(count))
