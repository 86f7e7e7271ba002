"""A log joined to its measured images."""

from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from trainer import peers
from trainer.evaluation.decisions import decision_threshold
from trainer.filtering.fusing import Measures
from trainer.filtering.ledger import Ledger
from trainer.filtering.searches import Searches
from trainer.watcher import Watcher
from workstation import __version__
from workstation.core.errors import UnreadableFileError, WorkstationError
from workstation.core.files import Output
from workstation.core.output_kinds import MEASURES
from workstation.core.progress import counted
from workstation.core.scale import Scale
from workstation.formats.images import only_image
from workstation.formats.match_logs.log import Comparisons, MatchLog
from workstation.formats.match_logs.pairing import pair_numbers
from workstation.formats.sample_names import ImageIndex
from workstation.pfqa.measuring import measure_image
from workstation.pfqa.rivals import classical_measures
from workstation.quality import engine
from workstation.quality.devices import on_all_cores

FEWEST_IMAGES = 4
SCALE_ESTIMATED = "scale estimated"
PLAIN = "Quality score (pAFQA)"
RIVALS = {"OCL": "OCL", "LCS": "LCS", "OFL": "OFL", "Gabor-Shen": "Gabor-Shen", "NFIQ 2": "NFIQ 2", PLAIN: "quality"}


@dataclass(frozen=True, eq=False)
class Study:
    paths: list[Path]
    groups: np.ndarray
    measures: Measures
    ledger: Ledger
    threshold: float  # in the log's own units
    searches: Searches
    rank: int | None
    repeats: int

    @property
    def hit_in_words(self) -> str:
        if self.rank:
            return (
                "the mate comes first in its list"
                if self.rank == 1
                else f"the mate is among the first {self.rank:,} of its list"
            )
        return f"the mate's score reaches the threshold of {self.threshold:g}"


def _measure(model: Path, scale: Scale | None, with_nfiq2: bool, path: Path) -> dict[str, float] | str:
    try:
        image = only_image(path)
    except UnreadableFileError as error:
        return f"{path}: {error}"
    assessment = engine.assess(model, image, scale)
    measures, grey = measure_image(image, assessment)
    measures[SCALE_ESTIMATED] = bool(assessment.scale and assessment.scale.is_estimated)
    if with_nfiq2:
        measures["NFIQ 2"] = peers.nfiq2_rank(grey)
    return measures | classical_measures(grey)


def measure_images(
    paths: list[Path], model: Path, scale: Scale | None, with_nfiq2: bool, cache: Path | None, watcher: Watcher
) -> tuple[list[Path], Measures, list[str]]:
    """The readable images, their measures, and messages about the rest. `cache` spares a second fit this work."""
    identity = np.array(
        repr(
            (
                __version__,
                model,
                model.stat().st_mtime_ns,
                scale,
                with_nfiq2,
                [(path, path.stat().st_mtime_ns) for path in paths],
            )
        )
    )
    if cache and cache.exists() and MEASURES.recognises(cache):
        with np.load(cache) as stored:
            if stored["identity"] == identity:
                return (
                    list(map(Path, stored["paths"])),
                    dict(zip(stored["names"].tolist(), stored["values"], strict=True)),
                    stored["failures"].tolist(),
                )
    readable, rows, names, failures = [], [], [], []
    outcomes = on_all_cores(lambda path: _measure(model, scale, with_nfiq2, path), paths)
    for outcome, path in zip(counted(outcomes, len(paths), "Measuring images", watcher.progress), paths, strict=True):
        if isinstance(outcome, str):
            failures.append(outcome)
        else:
            names = list(outcome)
            readable.append(path)
            rows.append(np.fromiter(outcome.values(), float))
    values = np.array(rows).T
    if cache:
        with Output(cache, MEASURES).replacing() as unfinished, unfinished.open("wb") as file:
            np.savez(
                file, identity=identity, paths=list(map(str, readable)), names=names, values=values, failures=failures
            )
    return readable, dict(zip(names, values, strict=True)), failures


def find_probes(log: MatchLog, matcher: str | None, folder: Path, unused: Counter[str]) -> dict[Path, int]:
    probes = np.unique(log.of_matcher(matcher).from_both_sides().probe).tolist()
    paths = ImageIndex(folder).find_all((log.names[probe] for probe in probes), log.answers)
    found: dict[Path, int] = {}
    for probe in probes:
        path = paths[log.names[probe]]
        if isinstance(path, str):
            unused[f"samples left out, since {path}"] += 1
        elif found.setdefault(path, probe) != probe:
            raise WorkstationError(f"'{log.names[found[path]]}' and '{log.names[probe]}' in the log both name {path}.")
    return found


def _each_once(pairs: Comparisons) -> Comparisons:
    """Of a comparison that is listed again, the best score stands."""
    numbers = pair_numbers(pairs.probe, pairs.reference)
    if np.diff(np.sort(numbers)).all():
        return pairs
    order = np.lexsort((-pairs.score, numbers))
    return pairs.where(np.sort(order[np.unique(numbers[order], return_index=True)[1]]))


def join(
    log: MatchLog,
    matcher: str | None,
    probes: dict[Path, int],
    paths: list[Path],
    measures: Measures,
    threshold: float | None,
    rank: int | None = None,
) -> Study:
    """Numbers the measured images first, and drops comparisons with a probe that has no image."""
    listed = log.of_matcher(matcher)
    once = _each_once(listed)
    pairs = once.from_both_sides()
    measured = np.array([probes[path] for path in paths], int)
    references = np.setdiff1d(pairs.reference, pairs.probe)
    if len(np.intersect1d(pairs.reference, pairs.probe)) and (pairs.probe == pairs.reference).any():
        # One name for a probe and its mate: the references are another set, and are not filtered.
        pairs = replace(pairs, reference=pairs.reference + len(log.names))
        references = np.arange(len(log.names)) + len(log.names)
    numbers = np.full(2 * len(log.names), -1, np.int32)
    numbers[np.concatenate([measured, references])] = np.arange(len(measured) + len(references))
    pairs = replace(pairs, probe=numbers[pairs.probe], reference=numbers[pairs.reference])
    # A sample with no image still takes a place in the others' lists.
    lists = pairs.where((pairs.probe >= 0) & ((pairs.reference >= 0) | ~pairs.mated))
    pairs = lists.where(lists.reference >= 0)
    if len(paths) < FEWEST_IMAGES or not pairs.mated.any():
        raise WorkstationError(
            f"A filter needs at least {FEWEST_IMAGES} of the log's images, with mated comparisons."
            f" {len(paths)} were found in the folder."
        )
    decision = decision_threshold(pairs, threshold)
    return Study(
        paths,
        log.fingers[measured],
        measures,
        Ledger.of(pairs, decision, len(paths)),
        -decision if pairs.were_distances else decision,
        Searches.of(lists, len(paths), decision, rank),
        rank,
        len(listed.score) - len(once.score),
    )
