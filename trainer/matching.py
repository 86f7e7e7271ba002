"""Writes a match log for a folder, for labs with no AFIS at hand."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from trainer import peers
from trainer.watcher import Watcher
from workstation.core.assessment import Assessment
from workstation.core.child_process import call_in_spare_process
from workstation.core.errors import UnreadableFileError, WorkstationError
from workstation.core.files import Output
from workstation.core.image import MarkImage
from workstation.core.output_kinds import MATCH_LOG
from workstation.core.progress import counted
from workstation.core.questions import Answer, Answers
from workstation.core.scale import Scale
from workstation.core.threads import in_parallel
from workstation.formats.folders import find_images
from workstation.formats.images import only_image
from workstation.formats.match_logs.comparisons import Numbering
from workstation.formats.match_logs.log import check_own_log
from workstation.formats.match_logs.mates import fingers_by_rule
from workstation.formats.match_logs.pairing import answered_rule
from workstation.formats.sample_names import bare_name
from workstation.formats.spreadsheets import csv_bytes
from workstation.matching import make_template, score_prints
from workstation.pfqa.measuring import at_standard_scale
from workstation.quality.assess import assess_image
from workstation.quality.devices import on_all_cores
from workstation.searching.reading import matcher_model

MOST_OTHERS = 500  # non-mates for each image, so that the work grows with the folder and not with its square
_LARGEST_FOR_MINDTCT = 16_000_000  # pixels


@dataclass(frozen=True)
class Matcher:
    """`extract` makes an image's template, and `score` compares one with several. Any thread may call them."""

    extract: Callable[[MarkImage, Assessment], Any]
    score: Callable[[Any, Sequence[Any]], Sequence[float]]


def _mindtct(image: MarkImage, assessment: Assessment) -> np.ndarray:
    grey = at_standard_scale(image, assessment)
    if grey.size > _LARGEST_FOR_MINDTCT:
        raise UnreadableFileError("It is too large for MINDTCT. Cut out its marks.")
    return call_in_spare_process(peers.mindtct, grey)


MATCHERS = {
    "native": Matcher(
        extract=lambda _image, assessment: make_template(assessment),
        score=lambda probe, references: score_prints(probe, references).tolist(),
    ),
    "bozorth3": Matcher(
        extract=_mindtct,
        score=lambda probe, references: call_in_spare_process(peers.bozorth3_many, probe, references),
    ),
}


@dataclass(frozen=True)
class _Extracted:
    template: Any = None
    is_estimated: bool = False
    failure: str = ""


def _extract_all(paths: Sequence[str], matcher: Matcher, scale: Scale | None, watcher: Watcher) -> list[_Extracted]:
    model = matcher_model()

    def extract(path: str) -> _Extracted:
        try:
            image = only_image(Path(path))
            assessment = assess_image(model, image, scale)
            is_estimated = bool(assessment.scale and assessment.scale.is_estimated)
            return _Extracted(matcher.extract(image, assessment), is_estimated)
        except WorkstationError as error:
            return _Extracted(failure=f"{path}: {error}")

    return list(counted(on_all_cores(extract, paths), len(paths), "Finding minutiae", watcher.progress))


def _partners(fingers: np.ndarray) -> Iterator[tuple[int, list[int]]]:
    """Each pair once: all mates, and all others or a seeded sample of them."""
    rng, members = np.random.default_rng(0), dict[int, list[int]]()
    for sample, finger in enumerate(fingers.tolist()):
        members.setdefault(finger, []).append(sample)
    for probe, finger in enumerate(fingers.tolist()):
        later = len(fingers) - probe - 1
        others = probe + 1 + rng.choice(later, min(later, MOST_OTHERS), replace=False)
        yield probe, sorted({*others.tolist(), *(mate for mate in members[finger] if mate > probe)})


def match_folder(
    folder: Path,
    output: Path,
    scale: Scale | None,
    finger_rule: str,
    watcher: Watcher,
    matcher_name: str,
    answers: Sequence[Answer] = (),
) -> tuple[list[str], list[str]]:
    """Returns notes, and a message for each image that was left out."""
    if matcher_name == "bozorth3":
        peers.require_nist("Bozorth3")
    matcher, passed_over = MATCHERS[matcher_name], list[str]()
    paths = list(find_images([str(folder)], passed_over.append))
    found = _extract_all(paths, matcher, scale, watcher)
    failures = [one.failure for one in found if one.failure]
    usable = [
        Path(path).relative_to(folder).as_posix() for path, one in zip(paths, found, strict=True) if not one.failure
    ]
    templates = [one.template for one in found if not one.failure]
    if len(usable) < 2:
        raise WorkstationError(" ".join([f"{folder} needs at least two readable images.", *failures[:3]]))
    about_folder = Answers(folder, answers)
    named, rule = fingers_by_rule(list(map(bare_name, usable)), answered_rule(about_folder) or finger_rule)
    fingers = Numbering().of(named)
    # "./" keeps a name such as "=1.png" both inert in a spreadsheet and true.
    names = [name if name[0].isalnum() else f"./{name}" for name in usable]

    def rows_of(job: tuple[int, list[int]]) -> bytes:
        probe, others = job
        scores = matcher.score(templates[probe], [templates[other] for other in others])
        rows = (
            (names[probe], names[other], score, int(fingers[probe] == fingers[other]), matcher_name)
            for other, score in zip(others, scores, strict=True)
        )
        return csv_bytes(rows, with_mark=False)

    with Output(output, MATCH_LOG).replacing() as unfinished, unfinished.open("wb") as file:
        file.write(csv_bytes([("probe", "reference", "score", "mated", "matcher")], with_mark=False))
        file.writelines(counted(in_parallel(rows_of, _partners(fingers)), len(names), "Matching", watcher.progress))
        file.flush()
        check_own_log(unfinished, rule, about_folder)
    notes = [f"{len(names):,} images of {len(set(named)):,} fingers were compared.", rule, *passed_over]
    if estimated := sum(one.is_estimated for one in found):
        notes.append(f"The resolution of {estimated:,} of them was estimated from their ridges.")
    return notes, failures
