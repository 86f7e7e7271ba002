"""The gathered images that can be read, with Equation 4's targets, and what a user should know about them."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

import numpy as np

from trainer.evaluation.statistics import Estimate, agreement
from trainer.lab.sources import Gathering, Sample, groups_of
from trainer.watcher import Watcher
from workstation.core.distribution import SCORES, target_distribution
from workstation.core.errors import CaseError, UnreadableFileError
from workstation.core.findings import Chart, Findings, Series, Table
from workstation.core.progress import counted
from workstation.core.scale import Scale, estimates_in_words
from workstation.quality.devices import on_all_cores

T = TypeVar("T")
_FEWEST_HIDDEN = 5


def _spread_of(scores: np.ndarray) -> list[str]:
    if not len(scores):
        return ["withheld", "", "", ""]
    return [f"{value:.1f}" for value in (scores.mean(), scores.std(), scores.min(), scores.max())]


@dataclass(frozen=True, eq=False)
class Labelled:
    samples: Sequence[Sample]

    @cached_property
    def graders(self) -> list[str]:
        return sorted({grader for sample in self.samples for grader in sample.grades})

    @cached_property
    def scores(self) -> np.ndarray:
        """Images x the most graders that any image has, filled up with NaN."""
        scores = np.full((len(self.samples), max(len(sample.grades) for sample in self.samples)), np.nan)
        for row, sample in zip(scores, self.samples, strict=True):
            row[: len(sample.grades)] = [score for score, _ in sample.grades.values()]
        return scores

    @cached_property
    def targets(self) -> np.ndarray:
        return np.array([target_distribution(*np.array(list(sample.grades.values())).T) for sample in self.samples])

    @property
    def means(self) -> np.ndarray:
        return self.targets @ SCORES

    @cached_property
    def groups(self) -> np.ndarray:
        return groups_of(self.samples)

    def rows(self, rows: Sequence[int] | np.ndarray) -> "Labelled":
        return Labelled([self.samples[row] for row in rows])

    @cached_property
    def shown(self) -> np.ndarray:
        """The rows whose scores may be shown."""
        withheld = {sample.mark for sample in self.samples if sample.is_withheld}
        return np.flatnonzero([sample.mark not in withheld for sample in self.samples])

    @cached_property
    def measurable(self) -> np.ndarray:
        """The rows that may enter a statistic. The scores of a few withheld marks could be worked out from one."""
        withheld = {sample.mark for sample in self.samples if sample.is_withheld}
        return self.shown if len(withheld) < _FEWEST_HIDDEN else np.arange(len(self.samples))

    @property
    def has_examiners(self) -> bool:
        return any(sample.has_examiner for sample in self.samples)

    def agreement_of(self, predicted: np.ndarray) -> dict[str, Estimate]:
        return agreement(predicted, self.targets, self.scores, self.groups)

    def summary(self, notes: Sequence[str], unused: Counter[str]) -> Findings:
        shown = self.rows(self.shown).samples
        given = {name: np.array([s.grades[name][0] for s in shown if name in s.grades]) for name in self.graders}
        counts = Counter(grader for sample in self.samples for grader in sample.grades)
        rows = [[name, str(counts[name]), *_spread_of(scores)] for name, scores in given.items()]
        about_graders = "A grader is an examiner or a matcher. The spread is the standard deviation of their scores."
        tables = [Table("Graders", ["Grader", "Scores", "Mean", "Spread", "Lowest", "Highest"], rows, about_graders)]
        if withheld := len(self.samples) - len(shown):
            notes = [
                *notes,
                f"Marks that are still blind to you: {withheld:,}. They are used, but no score of them is shown.",
            ]
        if unused:
            tables.append(
                Table("Not used", ["Reason", "Rows"], [[why, str(count)] for why, count in sorted(unused.items())])
            )
        edges = np.arange(0.5, 101, 10)
        spread = [
            Series(name, edges.tolist(), [*np.histogram(x, edges)[0].tolist(), 0], "step") for name, x in given.items()
        ]
        found = f"{len(self.samples):,} images, {len(set(self.groups)):,} subjects or fingers, {len(given)} graders."
        about_spread = (
            "How many images each grader put in each tenth of the scale. Little is known where there are few."
        )
        charts = [Chart("Spread of scores", "Score", "Images", spread[:10], about_spread)] if shown else []
        return Findings("What was found", [found, *notes], tables, charts)


def read_each(
    gathering: Gathering, read: Callable[[Sample], tuple[T | str, Scale | None]], watcher: Watcher
) -> tuple[Labelled, list[T], list[str]]:
    """`read` gives what it made of an image, or a reason for leaving it out, and the scale at which it was read.

    Also returns a message for each unreadable image.
    """
    failures = []

    def attempt(sample: Sample) -> tuple[T | str, Scale | None]:
        try:
            return read(sample)
        except (UnreadableFileError, CaseError) as error:
            failures.append(f"{sample.name}: {error}")
            return "the image cannot be read", None

    kept, outcomes, samples = [], [], gathering.samples
    estimated = 0
    attempts = counted(on_all_cores(attempt, samples), len(samples), "Reading images", watcher.progress)
    for (outcome, scale), sample in zip(attempts, samples, strict=True):
        if isinstance(outcome, str):
            gathering.unused[outcome] += len(sample.grades)
        else:
            kept.append(sample)
            outcomes.append(outcome)
            estimated += bool(scale and scale.is_estimated)
    gathering.notes.append(estimates_in_words(estimated, len(kept)))
    return Labelled(kept), outcomes, sorted(failures)
