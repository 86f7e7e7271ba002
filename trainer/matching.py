"""Writes a match log for a folder with MINDTCT and Bozorth3, for labs with no AFIS at hand."""

import multiprocessing
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np

from trainer import peers
from trainer.watcher import Watcher
from workstation.core.errors import WorkstationError
from workstation.core.files import Output
from workstation.core.image import resized, to_eight_bits, to_grey
from workstation.core.output_kinds import MATCH_LOG
from workstation.core.progress import counted
from workstation.core.scale import STANDARD_PPI, Scale
from workstation.core.threads import core_count
from workstation.formats.folders import find_images
from workstation.formats.images import ImageFile
from workstation.formats.match_logs.comparisons import Numbering
from workstation.formats.match_logs.mates import fingers_by_rule
from workstation.formats.sample_names import bare_name
from workstation.formats.spreadsheets import csv_bytes
from workstation.quality import engine
from workstation.quality.library import shipped_model

MATCHER = "bozorth3"
MOST_OTHERS = 500  # non-mates for each image, so that the work grows with the folder and not with its square
_LARGEST = 16_000_000
_references: list[np.ndarray] = []


def _extract(scale: Scale | None, path: str) -> np.ndarray | str:
    """The minutiae, or why there are none."""
    try:
        image = ImageFile.open(Path(path)).image()
        scale = (
            scale or Scale.from_believable_tag(image.tagged_ppi) or engine.assess(shipped_model(), image, None).scale
        )
    except WorkstationError as error:
        return f"{path}: {error}"
    zoom = STANDARD_PPI / scale.ppi if scale else 1
    if image.size[0] * image.size[1] * zoom**2 > _LARGEST:
        return f"{path}: It is too large for MINDTCT. Cut out its marks."
    return peers.mindtct(to_eight_bits(resized(to_grey(image.pixels), zoom)))


def _remember(points: list[np.ndarray]) -> None:
    _references[:] = points


def _compare(job: tuple[int, list[int]]) -> list[int]:
    return peers.bozorth3_many(_references[job[0]], [_references[other] for other in job[1]])


def _partners(fingers: np.ndarray) -> Iterator[tuple[int, list[int]]]:
    """Each pair once: all mates, and all others or a seeded sample of them."""
    rng, members = np.random.default_rng(0), dict[int, list[int]]()
    for sample, finger in enumerate(fingers.tolist()):
        members.setdefault(finger, []).append(sample)
    for probe, finger in enumerate(fingers.tolist()):
        later = len(fingers) - probe - 1
        others = probe + 1 + rng.choice(later, min(later, MOST_OTHERS), replace=False)
        yield probe, sorted({*others.tolist(), *(mate for mate in members[finger] if mate > probe)})


def match_points(points: Sequence[np.ndarray], fingers: np.ndarray) -> Iterator[tuple[int, list[int], list[int]]]:
    """Each probe, its references, and their scores."""
    jobs = list(_partners(fingers))
    pool = ProcessPoolExecutor(core_count(), multiprocessing.get_context("spawn"), _remember, (list(points),))
    try:
        yield from ((*job, scores) for job, scores in zip(jobs, pool.map(_compare, jobs), strict=True))
    finally:
        pool.shutdown(cancel_futures=True)


def match_folder(
    folder: Path, output: Path, scale: Scale | None, finger_rule: str, watcher: Watcher
) -> tuple[list[str], list[str]]:
    """Returns notes, and a message for each image that was left out."""
    paths = list(find_images([str(folder)]))
    with ProcessPoolExecutor(core_count(), multiprocessing.get_context("spawn")) as pool:
        found = list(
            counted(pool.map(partial(_extract, scale), paths), len(paths), "Finding minutiae", watcher.progress)
        )
    failures = [outcome for outcome in found if isinstance(outcome, str)]
    usable = {
        Path(path).relative_to(folder).as_posix(): points
        for path, points in zip(paths, found, strict=True)
        if not isinstance(points, str)
    }
    if len(usable) < 2:
        raise WorkstationError(" ".join([f"{folder} needs at least two readable images.", *failures[:3]]))
    named, rule = fingers_by_rule(list(map(bare_name, usable)), finger_rule)
    fingers = Numbering().of(named)
    # "./" keeps a name such as "=1.png" both inert in a spreadsheet and true.
    names = [name if name[0].isalnum() else f"./{name}" for name in usable]
    with Output(output, MATCH_LOG).replacing() as unfinished, unfinished.open("wb") as file:
        file.write(csv_bytes([("probe", "reference", "score", "mated", "matcher")], with_mark=False))
        for probe, others, scores in counted(
            match_points(list(usable.values()), fingers), len(names), "Matching", watcher.progress
        ):
            pairs = zip(others, scores, strict=True)
            rows = (
                (names[probe], names[other], score, int(fingers[probe] == fingers[other]), MATCHER)
                for other, score in pairs
            )
            file.write(csv_bytes(rows, with_mark=False))
    return [f"{len(names):,} images of {len(set(named)):,} fingers were compared.", rule], failures
