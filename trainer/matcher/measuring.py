"""The matcher's figures, beside Bozorth3's, on fingers and surfaces that it was not fitted to."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from trainer import peers
from trainer.evaluation.statistics import bootstrap
from trainer.matcher import rival
from trainer.matcher.samples import Sample, assessed
from trainer.matcher.sets import Sets
from trainer.points import CONFIDENCE
from workstation.formats.images import ImageFile
from workstation.matching import Template, make_template, score_prints, standing_out
from workstation.matching.template import NO_RIDGES, most_useful, template_of
from workstation.matching.weights import Weights
from workstation.quality.assess import assess_image
from workstation.quality.model import load_model

_GALLERY_SIZES = (10, 100, 500)
_CUT_OFFS = (10, 20, 30, 40, 50, 60)
_ENOUGH_MINUTIAE = 12
_MOST_STRANGER_PAIRS = 4000
_WITH_RIVAL = ("faint", "ordinary")


def equal_error_rate(mated: np.ndarray, others: np.ndarray) -> float:
    """Between whole-number scores the two rates are interpolated, as if ties were broken at random."""
    thresholds = np.append(np.unique(np.r_[mated, others]), np.inf)
    misses = np.searchsorted(np.sort(mated), thresholds) / len(mated)
    false_alarms = 1 - np.searchsorted(np.sort(others), thresholds) / len(others)
    return float(np.interp(0, misses - false_alarms, misses))


def rank_figures(marks: Sequence[Sample], mated: np.ndarray, others: np.ndarray) -> dict[str, Any]:
    """A tie is a miss, and so is a mark that is refused."""
    hits = mated > np.nanmax(others, 1)
    qualities = np.array([mark.quality for mark in marks])
    subsets = {
        "all": np.ones(len(marks), bool),
        "with ridge detail": qualities > 0,
        "12 visible minutiae": np.array([(m.visible[:, CONFIDENCE] >= 0.5).sum() >= _ENOUGH_MINUTIAE for m in marks]),
    }
    rank_one = bootstrap(
        lambda rows: {name: hits[rows][inside[rows]].mean() for name, inside in subsets.items()},
        np.array([mark.finger for mark in marks]),
    )
    return {
        "marks": {name: int(inside.sum()) for name, inside in subsets.items()},
        "rank 1": rank_one,
        "hits lost below a quality of": {cut: round(np.mean(qualities[hits] < cut), 3) for cut in _CUT_OFFS},
        "marks below a quality of": {cut: round(np.mean(qualities < cut), 3) for cut in _CUT_OFFS},
    }


def best_of_strangers(others: np.ndarray, size: int) -> np.ndarray:
    """Each mark's best score in as many random galleries of `size` as its row makes."""
    rng = np.random.default_rng(0)
    rows = [rng.permutation(row[~np.isnan(row)]) for row in others]
    return np.concatenate([row[: len(row) // size * size].reshape(-1, size).max(1) for row in rows])


def _false_alarms(others: np.ndarray, mated: np.ndarray | None = None) -> dict[int, Any]:
    """With our own `mated` scores, also how often a mate stands out, and how often another finger does."""
    figures = {}
    for size in _GALLERY_SIZES:
        best = best_of_strangers(others, size)
        if len(best):
            figures[size] = {"median, 95%, highest": np.percentile(best, (50, 95, 100)).round(1).tolist()}
            if mated is not None:
                figures[size]["another finger stands out"] = round(np.mean(best > standing_out(size)), 4)
                figures[size]["the mate stands out"] = round(np.mean(mated > standing_out(size)), 3)
    return figures


@dataclass
class Measurement:
    sets: Sets
    model: Path
    weights: Weights

    def _templates(self, samples: Sequence[Sample]) -> list[Template]:
        return [template_of(most_useful(sample.ridges or NO_RIDGES), self.weights) for sample in samples]

    @cached_property
    def _gallery(self) -> tuple[list[Sample], list[Template]]:
        samples = assessed(self.sets.gallery(), self.model)
        return samples, self._templates(samples)

    def marks(self, shards: Sequence[Path], with_rival: bool) -> dict[str, Any]:
        """A mark's one mate is its finger's first impression."""
        marks, (prints, templates) = assessed(shards, self.model), self._gallery
        names = [known.source for known in prints]
        mates = np.array([names.index(f"{mark.finger}_1") for mark in marks])
        strangers = np.array([mark.finger for mark in marks])[:, None] != np.array([known.finger for known in prints])

        def split(scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
            return scores[np.arange(len(marks)), mates], np.where(strangers, scores, np.nan)

        templates_of_marks = self._templates(marks)
        mated, others = split(
            np.array([score_prints(one, templates, weights=self.weights) for one in templates_of_marks])
        )
        searched = np.array([not one.shortfall for one in templates_of_marks])
        figures: dict[str, Any] = {
            "prints": int(strangers[0].sum()) + 1,
            "ours": {**rank_figures(marks, mated, others), "finger absent": _false_alarms(others[searched], mated)},
        }
        if with_rival:
            mated, others = split(rival.search_scores(shards, self.sets.gallery(), mates, strangers))
            absent = _false_alarms(others[rival.whole_rows(len(marks))])
            figures["Bozorth3"] = {**rank_figures(marks, mated, others), "finger absent": absent}
        return figures

    def real_prints(self, shards: Sequence[Path]) -> dict[str, float]:
        """Every pair of one finger, and every pair of two or a seeded sample of them."""
        prints = assessed(shards, self.model)
        templates, fingers = self._templates(prints), np.array([known.finger for known in prints])
        pairs = np.transpose(np.triu_indices(len(prints), 1))
        alike = fingers[pairs[:, 0]] == fingers[pairs[:, 1]]
        pairs = np.r_[pairs[alike], np.random.default_rng(0).permutation(pairs[~alike])[:_MOST_STRANGER_PAIRS]]
        own = np.empty(len(pairs))
        for first, template in enumerate(templates):
            rows = pairs[:, 0] == first
            own[rows] = score_prints(template, [templates[second] for second in pairs[rows, 1]], weights=self.weights)
        scores = {"ours": own, "Bozorth3": rival.pair_scores(shards, pairs)}
        return {name: round(equal_error_rate(*np.split(found, [alike.sum()])), 4) for name, found in scores.items()}

    def casework_mark(self) -> dict[str, Any]:
        """Among the gallery's prints, with the machine's minutiae and with the examiner's."""
        file = ImageFile.open(self.sets.data / "formats/an2k/type-9-13-9-14-m1.an2")
        mark_image, mate_image = file.image(0), file.image(1)
        mark, mate = (assess_image(load_model(self.model, "cpu"), image) for image in (mark_image, mate_image))
        prints = [make_template(mate, weights=self.weights), *self._gallery[1]]
        scores = {
            name: score_prints(make_template(mark, minutiae, weights=self.weights), prints, weights=self.weights)
            for name, minutiae in (("ours", None), ("ours, examiner's minutiae", mark_image.imported_minutiae))
        }
        scores["Bozorth3"] = rival.one_search(mark_image.pixels, mate_image.pixels, self.sets.gallery())
        return {
            name: {"rank": int((row >= row[0]).sum()), "score": float(row[0]), "best other": float(row[1:].max())}
            for name, row in scores.items()
        }

    def figures(self) -> dict[str, Any]:
        peers.require_nist("Bozorth3")
        return {
            "model": load_model(self.model, "cpu").info.sha256,
            **{name: self.marks(shards, name in _WITH_RIVAL) for name, shards in self.sets.measured_marks().items()},
            "equal error rate": {name: self.real_prints(shards) for name, shards in self.sets.real_prints().items()},
            "casework mark": self.casework_mark(),
        }
