"""How a lab's examiners agree with one another and with a model, from their blind scores."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from trainer.evaluation.statistics import Estimate, bootstrap, spearman
from trainer.evaluation.wording import DIAGONAL, with_interval
from trainer.lab.labelled import Labelled
from workstation.core.findings import Chart, Series, Table

_MOST_PLOTTED = 6
_FEWEST_TO_RANK = 5
_OVERALL = {
    "between_examiners": "Average gap between two examiners, in points",
    "to_model": "Average gap between an examiner and the model, in points",
    "alpha": "Reliability of the examiners (Krippendorff's alpha)",
}


def _gaps(own: np.ndarray, other: np.ndarray) -> dict[str, float | None]:
    rank = spearman(own, other) if len(own) >= _FEWEST_TO_RANK else np.nan
    figures = {"lean": (own - other).mean(), "gap": np.abs(own - other).mean(), "spearman": rank}
    rounded = {name: round(float(value), 5) if np.isfinite(value) else None for name, value in figures.items()}
    return {"marks": len(own), **rounded}


def _cells(gaps: dict[str, Any]) -> list[str]:
    rank = "too few" if gaps["spearman"] is None else f"{gaps['spearman']:.2f}"
    return [f"{gaps['marks']:,}", f"{gaps['lean']:+.1f}", f"{gaps['gap']:.1f}", rank]


def _average_gap(scores: np.ndarray) -> float:
    """Over every pair, from the sorted scores."""
    count = len(scores)
    return float(np.sort(scores) @ (2 * np.arange(count) - count + 1)) / (count * (count - 1) / 2)


@dataclass(frozen=True)
class BlindScores:
    """One row for each score: who gave it, to which mark, and the model's score of the mark as they saw it."""

    examiners: np.ndarray
    marks: np.ndarray
    groups: np.ndarray
    scores: np.ndarray
    by_model: np.ndarray

    @classmethod
    def among(cls, labelled: Labelled, model_scores: np.ndarray) -> "BlindScores | None":
        """A mark that is withheld is left out whole: a gap or a lean would give its scores away."""
        samples = labelled.samples
        withheld = {sample.mark for sample in samples if sample.is_withheld}
        numbers: dict[Hashable, int] = {}
        given = {
            (examiner, numbers.setdefault(sample.mark, len(numbers))): (group, score, by_model)
            for sample, group, by_model in zip(samples, labelled.groups, model_scores, strict=True)
            if sample.mark not in withheld
            for examiner, score in sample.blind_scores.items()
        }
        rows = [(*key, *values) for key, values in given.items()]
        return cls(*map(np.array, zip(*rows, strict=True))) if rows else None

    def _beside_colleagues(self, examiner: str) -> tuple[np.ndarray, np.ndarray]:
        """Their scores of the marks that others scored too, and those others' mean."""
        counts, sums = np.bincount(self.marks), np.bincount(self.marks, self.scores)
        rows = (self.examiners == examiner) & (counts[self.marks] > 1)
        own, marks = self.scores[rows], self.marks[rows]
        return own, (sums[marks] - own) / (counts[marks] - 1)

    def _overall(self) -> dict[str, Estimate]:
        """On the marks that several examiners scored; empty if there are none."""
        rows_of = defaultdict(list)
        for row, mark in enumerate(self.marks):
            rows_of[mark].append(row)
        shared = [rows for rows in rows_of.values() if len(rows) > 1]
        if not shared:
            return {}
        given = [self.scores[rows] for rows in shared]
        between = np.array(list(map(_average_gap, given)))
        to_model = np.array([np.abs(self.scores[rows] - self.by_model[rows]).mean() for rows in shared])
        counts, means, variances = np.array([(len(one), one.mean(), one.var(ddof=1)) for one in given]).T

        def measures(marks: np.ndarray) -> dict[str, float]:
            count, mean, variance = counts[marks], means[marks], variances[marks]
            squares = (count - 1) @ variance + count @ np.square(mean - np.average(mean, weights=count))
            alpha = 1 - np.average(variance, weights=count) / (squares / (count.sum() - 1))
            return {"between_examiners": between[marks].mean(), "to_model": to_model[marks].mean(), "alpha": alpha}

        return bootstrap(measures, self.groups[[rows[0] for rows in shared]])

    def measure(self) -> dict[str, Any]:
        each = {}
        for examiner in np.unique(self.examiners).tolist():
            rows, (own, others) = self.examiners == examiner, self._beside_colleagues(examiner)
            each[examiner] = {
                "colleagues": _gaps(own, others) if len(own) else None,
                "model": _gaps(self.scores[rows], self.by_model[rows]),
            }
        shared = int((np.bincount(self.marks) > 1).sum())
        return {"shared_marks": shared, "overall": self._overall(), "each": each}

    def charts(self) -> list[Chart]:
        pairs = {name: self._beside_colleagues(name) for name in np.unique(self.examiners).tolist()}
        dots = [
            Series(name, others.tolist(), own.tolist(), "dots") for name, (own, others) in pairs.items() if len(own)
        ]
        if not dots:
            return []
        explanation = (
            "Each dot is one blind score. An examiner whose dots lie under the line is harsher than the others."
        )
        if len(dots) > _MOST_PLOTTED:
            dots = sorted(dots, key=lambda series: -len(series.x))[:_MOST_PLOTTED]
            explanation += f" The {_MOST_PLOTTED} with the most shared marks are shown."
        title = "Examiners against their colleagues"
        return [Chart(title, "Colleagues' mean score", "Examiner's score", [*dots, DIAGONAL], explanation)]


def examiner_tables(measured: dict[str, Any]) -> Sequence[Table]:
    rows = [
        [examiner, words, *_cells(figures[other])]
        for other, words in (("colleagues", "Colleagues"), ("model", "The model"))
        for examiner, figures in measured["each"].items()
        if figures[other]
    ]
    each = Table(
        "Each examiner",
        ["Examiner", "Beside", "Marks", "Lean", "Average gap", "Rank agreement"],
        rows,
        "From blind scores only; a table's scores are taken to be blind. The lean is how many points higher (+) or"
        " lower the examiner scores on average. A gap much larger than the lean means uneven scoring.",
    )
    if not measured["overall"]:
        return [each]
    overall = Table(
        f"Examiners with one another, on the {measured['shared_marks']:,} marks that several scored blind",
        ["Measure", "Value (95% interval)"],
        [[words, with_interval(measured["overall"][name])] for name, words in _OVERALL.items()],
        "If the two gaps are alike, the model is as near to an examiner as a colleague is. Reliability is 1 if"
        " examiners always give the same score, and 0 if they agree no more than by chance.",
    )
    return [overall, each]
