"""Gathers label tables, match logs and cases into one set of images, with a column of scores for each grader."""

import hashlib
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path

import numpy as np
from scipy.cluster.hierarchy import DisjointSet
from scipy.stats import rankdata

from workstation.casework.case import Case
from workstation.casework.training_scores import scored_marks
from workstation.core.image import MarkImage
from workstation.core.questions import Answer, Answers
from workstation.core.scale import Scale
from workstation.formats.images import only_image
from workstation.formats.labels import read_labels
from workstation.formats.match_logs.log import MISS, Comparisons, LogOptions, MatchLog, read_match_log
from workstation.formats.sample_names import ImageIndex, bare_name

MATCHER_SIGMA = 5.0


@dataclass(frozen=True)
class Sources:
    """Without `images`, a table's images are looked for in its own folder. `examiner` is who sees the findings."""

    labels: Sequence[Path] = ()
    logs: Sequence[Path] = ()
    cases: Sequence[Path] = ()
    images: Path | None = None
    scale: Scale | None = None
    out_of: int | None = None
    with_unblind: bool = False
    log_options: LogOptions = field(default_factory=LogOptions)
    answers: Sequence[Answer] = ()
    examiner: str = ""


def _whole(original: MarkImage) -> MarkImage:
    return original


@dataclass(eq=False)
class Sample:
    """`cut` takes what the network reads from the `original`, whose file has `sha256`. Examiners who process one `mark`
    differently each make a sample of it. `grades` has each grader's score and sigma, and `blind_scores` only people's.

    Samples that share any of their `ties` stay on one side of a split. One that `is_withheld` is still blind to
    whoever sees the findings, so it is counted and learned from, but none of its scores is shown.
    """

    name: str
    mark: Hashable
    sha256: str
    original: Callable[[], MarkImage]
    scale: Scale | None
    ties: set[Hashable]
    cut: Callable[[MarkImage], MarkImage] = _whole
    grades: dict[str, tuple[float, float]] = field(default_factory=dict)
    blind_scores: dict[str, float] = field(default_factory=dict)
    has_examiner: bool = False
    is_withheld: bool = False


def utilities(comparisons: Comparisons) -> dict[int, float]:
    """For each probe, from 1 to 100: the mean rank of its mated scores among all of them. A miss is 1."""
    mated = comparisons.where(comparisons.mated).from_both_sides()
    ranks = np.where(mated.score == MISS, 1, 1 + 99 * (rankdata(mated.score) - 0.5) / len(mated.score))
    counts, sums = np.bincount(mated.probe), np.bincount(mated.probe, ranks)
    return {int(probe): float(sums[probe] / counts[probe]) for probe in np.flatnonzero(counts)}


class Gathering(ExitStack):
    """Keeps its cases open until it is closed. `logs` pairs each log with the sample behind each of its probes."""

    def __init__(self, sources: Sources) -> None:
        super().__init__()
        self.unused: Counter[str] = Counter()
        self.notes: list[str] = []
        self.logs: list[tuple[MatchLog, dict[int, Sample]]] = []
        self._sources, self._index = sources, cache(ImageIndex)
        self._samples: dict[Hashable, Sample] = {}
        self._spellings: dict[str, str] = {}
        self._conflicts: set[tuple[Sample, str]] = set()
        for paths, add in (
            (sources.labels, self._add_labels),
            (sources.logs, self._add_log),
            (sources.cases, self._add_case),
        ):
            for path in paths:
                add(path)
        for sample, grader in self._conflicts:
            del sample.grades[grader]
            sample.blind_scores.pop(grader, None)
        self.samples = [sample for sample in self._samples.values() if sample.grades]
        self.samples.sort(key=lambda sample: sample.name)
        self._tie_by_name()

    def _file_samples(self, table: Path, names: Iterable[str]) -> dict[str, Sample | str]:
        """Each name's sample, or why there is none."""
        folder = self._sources.images or table.parent
        found = self._index(folder).find_all(names, Answers(table, self._sources.answers))
        return {
            name: path if isinstance(path, str) else self._file_sample(path, folder) for name, path in found.items()
        }

    def _file_sample(self, path: Path, folder: Path) -> Sample:
        if path not in self._samples:
            try:
                with path.open("rb") as file:
                    sha256 = hashlib.file_digest(file, "sha256").hexdigest()
            except OSError:
                sha256 = ""  # it is reported when it is loaded
            self._samples[path] = Sample(
                name=path.relative_to(folder).as_posix(),
                mark=path,
                sha256=sha256,
                original=partial(only_image, path),
                scale=self._sources.scale,
                ties={sha256 or path},
            )
        return self._samples[path]

    def _spelled(self, grader: str) -> str:
        return self._spellings.setdefault(grader.casefold(), grader)

    def _grade(self, sample: Sample, grader: str, score: float, sigma: float, source: Path) -> None:
        grader = self._spelled(grader)
        if grader not in sample.grades:
            sample.grades[grader] = score, sigma
        elif sample.grades[grader][0] == score:
            self.unused[f"{source.name}: a repeated score"] += 1
        else:
            self.unused[f"{source.name}: one grader gives an image different scores"] += 1 + (
                (sample, grader) not in self._conflicts
            )
            self._conflicts.add((sample, grader))

    def _take_in(self, path: Path, notes: Sequence[str], unused: Counter[str]) -> None:
        self.notes += [f"{path.name}: {note}" for note in notes]
        self.unused.update({f"{path.name}: {reason}": rows for reason, rows in unused.items()})

    def _add_labels(self, path: Path) -> None:
        table = read_labels(path, self._sources.out_of, self._sources.answers)
        self._take_in(path, table.notes, table.unused)
        samples = self._file_samples(path, (label.image for label in table.labels))
        for label in table.labels:
            sample = samples[label.image]
            if isinstance(sample, str):
                self.unused[f"{path.name}: {sample}"] += 1
                continue
            self._grade(sample, label.examiner, label.score, label.sigma or 1, path)
            sample.blind_scores[self._spelled(label.examiner)] = label.score
            sample.has_examiner = True
            if label.subject:
                sample.ties.add(("subject", label.subject.casefold()))

    def _add_log(self, path: Path) -> None:
        log, probes = read_match_log(path, self._sources.log_options), {}
        self._take_in(path, log.notes, log.unused)
        graded = {matcher: utilities(comparisons) for matcher, comparisons in log.matchers.items()}
        samples = self._file_samples(path, (log.names[probe] for found in graded.values() for probe in found))
        for matcher, found in graded.items():
            rows = np.bincount(log.matchers[matcher].probe, minlength=len(log.names))
            if unmated := int(rows.sum() - rows[list(found)].sum()):
                self.unused[f"{path.name}: the probe has no mate"] += unmated
            for probe, utility in found.items():
                sample = samples[log.names[probe]]
                if isinstance(sample, str):
                    self.unused[f"{path.name}: {sample}"] += max(int(rows[probe]), 1)
                    continue
                self._grade(sample, f"{matcher} ({path.name})", utility, MATCHER_SIGMA, path)
                sample.ties.add(("finger", path, log.fingers[probe]))
                probes[probe] = sample
        self.logs.append((log, probes))

    def _add_case(self, path: Path) -> None:
        case = self.enter_context(Case(path, self._sources.examiner))
        for scored in scored_marks(case):
            mark = scored.mark
            ties: set[Hashable] = {mark.source.sha256}
            if mark.exhibit:
                ties.add(("exhibit", path, mark.exhibit.id))
            made = Sample(
                name=mark.name,
                mark=(mark.source.sha256, mark.source.index, mark.box),
                sha256=mark.source.sha256,
                original=partial(case.originals.image, mark),
                scale=mark.set_scale,
                ties=ties,
                cut=mark.network_input,
                has_examiner=True,
            )
            sample = self._samples.setdefault((mark.source.sha256, mark.source.index, mark.inputs), made)
            sample.is_withheld |= scored.is_withheld
            if blind := [score for score in mark.analysis.scores if score.stamp.blind]:
                sample.blind_scores[self._spelled(mark.examiner)] = blind[-1].score
            if scores := mark.analysis.scores if self._sources.with_unblind else blind:
                self._grade(sample, mark.examiner, scores[-1].score, scores[-1].sigma, path)
            else:
                self.unused[f"{path.name}: the score was not blind"] += 1

    def _tie_by_name(self) -> None:
        """Where no subject is given, names such as 012-3_1 and 012-4_2 are taken to share one."""
        unknown = [s for s in self.samples if not any(isinstance(tie, tuple) and tie[0] == "subject" for tie in s.ties)]
        rules = (("[^/_-]*", "the first '-' or '_'"), ("[^/_]*", "the first '_'"), ("[^/]*(?=_)|[^/]*", "the last '_'"))
        for pattern, words in rules:
            names = [bare_name(sample.name.partition(" · ")[0]).rpartition("/") for sample in unknown]
            prefixes = [(folder, re.findall(pattern, name)[0]) for folder, _, name in names]
            sizes = Counter(prefixes)
            if 3 <= len(sizes) < len(unknown) and max(sizes.values()) <= 0.6 * len(unknown):
                for sample, prefix in zip(unknown, prefixes, strict=True):
                    sample.ties.add(("name", prefix))
                self.notes.append(f"Images whose names agree up to {words} are kept together as one subject.")
                return


def groups_of(samples: Sequence[Sample]) -> np.ndarray:
    joined, holders = DisjointSet(range(len(samples))), defaultdict(list)
    for row, sample in enumerate(samples):
        for tie in sample.ties:
            holders[tie].append(row)
            joined.merge(holders[tie][0], row)
    groups = np.zeros(len(samples), int)
    for number, members in enumerate(sorted(joined.subsets(), key=min)):
        groups[list(members)] = number
    return groups
