"""Block C: possibility models for each measure, and the choice among them."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from trainer.evaluation.statistics import spearman
from trainer.filtering.ground_truth import Cut, Truth, quality_scores, share_to_keep
from trainer.filtering.ledger import Ledger, balanced_rate, best_share
from trainer.splits import folds_of
from workstation.pfqa import network_outputs, texture
from workstation.pfqa.filter import Filter, Indicator
from workstation.pfqa.possibility import QualityModels

DEFAULT_KEEP = 0.8
_FUSED_ATTRIBUTES = 4
_FUSED_SMOOTHING = 2.5
# Tried in this order; a later one must win the cross-validation by the margin over the root of the images.
_ATTRIBUTE_SHARES, _MARGIN = (0.15, 0.0, 0.4, 0.8), 0.3
Measures = Mapping[str, np.ndarray]


@dataclass(frozen=True)
class Method:
    """`keep` overrides `cut`. With neither, the paper's method takes its compromise and the fused one keeps 80%."""

    name: str = "fused"
    truth: Truth = "qs_pi"
    keep: float | None = None
    cut: Cut | None = None


@dataclass(frozen=True, eq=False)
class Lesson:
    """What the `used` images teach. Their comparisons with any other image are left out."""

    ledger: Ledger
    measures: Measures
    scores: np.ndarray
    is_effective: np.ndarray
    used: np.ndarray
    keep: float

    @classmethod
    def of(cls, ledger: Ledger, measures: Measures, used: np.ndarray, method: Method) -> "Lesson":
        ledger, is_fused = ledger.among(used), method.name == "fused"
        scores = quality_scores(ledger, method.truth, balanced=is_fused)
        by_default = DEFAULT_KEEP if is_fused and not method.cut else None
        keep = method.keep or by_default or share_to_keep(ledger, scores, used, method.cut or "erc")
        least = min(2 / used.sum(), 0.5)  # each model needs images
        is_effective = best_share(scores[used], [min(max(keep, least), 1 - least)])[:, 0]
        return cls(
            ledger, {name: values[used] for name, values in measures.items()}, scores[used], is_effective, used, keep
        )

    def models(self, name: str, smoothing: float = 1) -> QualityModels:
        return QualityModels.fitted(self.measures[name], self.is_effective, smoothing)

    def keeping(self, fitted: Filter) -> Filter:
        """Balanced so that the share to keep is kept."""
        scores = np.sort(fitted.scores(self.measures))
        dropped = min(round((1 - self.keep) * len(scores)), len(scores) - 1)
        return replace(fitted, balance=float((scores[dropped - 1] + scores[dropped]) / 2) if dropped else 0.0)


def attribute_filters(lesson: Lesson, method: Method) -> dict[str, tuple[Filter, bool]]:
    """A filter for each attribute by itself, and whether its two models are confused."""
    filters = {}
    for name in texture.NAMES:
        models = lesson.models(name)
        single = Filter("paper", [Indicator(name, 1, models.corrected())])
        filters[name] = lesson.keeping(single) if method.keep else single, models.is_confused
    return filters


def _fit_paper(lesson: Lesson, method: Method) -> Filter:
    candidates = attribute_filters(lesson, method).values()
    filters = [single for single, is_confused in candidates if not is_confused] or [single for single, _ in candidates]
    kept = np.zeros((lesson.ledger.images, len(filters)), bool)
    kept[lesson.used] = np.array([single.scores(lesson.measures) >= 0.5 for single in filters]).T
    rates = np.nan_to_num(balanced_rate(lesson.ledger.outcomes(kept).sum(1)))
    shares = kept[lesson.used].mean(0)
    # On the dispersion map: the best rate, among those that keep about as much as the ground truth does.
    shortfall = np.maximum(lesson.keep - shares, 0)
    return filters[int(np.argmax(rates - 10 * (shortfall > shortfall.min() + 0.1)))]


def _fusions(lesson: Lesson) -> list[Filter]:
    """One filter for each of `_ATTRIBUTE_SHARES`."""
    names = (*texture.NAMES, *network_outputs.NAMES)
    ranking = {name: float(np.nan_to_num(spearman(lesson.measures[name], lesson.scores))) for name in names}
    chosen: list[str] = []
    for name in sorted(texture.NAMES, key=lambda name: -abs(ranking[name])):
        if len(chosen) < _FUSED_ATTRIBUTES and not any(
            abs(spearman(lesson.measures[name], lesson.measures[other])) > 0.9 for other in chosen
        ):
            chosen.append(name)
    doubt = 4 / len(lesson.scores)  # on a small log, the weights stay nearly equal
    parts = []
    for group, is_network in ((network_outputs.NAMES, True), (chosen, False)):
        weights = np.array([(max(ranking[name], 0) if is_network else ranking[name]) ** 4 + doubt for name in group])
        models = [lesson.models(name, _FUSED_SMOOTHING).corrected(is_network or ranking[name] > 0) for name in group]
        parts.append(list(map(Indicator, group, (weights / weights.sum()).tolist(), models)))
    return [
        Filter(
            "fused",
            [
                replace(one, weight=one.weight * share)
                for part, share in zip(parts, (1 - theirs, theirs), strict=True)
                if share
                for one in part
            ],
        )
        for theirs in _ATTRIBUTE_SHARES
    ]


def _fit_fused(lesson: Lesson, groups: np.ndarray) -> Filter:
    folds = folds_of(groups[lesson.used], 4)
    merit = np.zeros(len(_ATTRIBUTE_SHARES))
    for fold in range(folds.max() + 1):
        seen = folds != fold
        if seen.sum() >= 8 and (~seen).sum() >= 4 and 0 < lesson.is_effective[seen].mean() < 1:
            inside, outside = (
                {name: values[rows] for name, values in lesson.measures.items()} for rows in (seen, ~seen)
            )
            inner = replace(lesson, measures=inside, scores=lesson.scores[seen], is_effective=lesson.is_effective[seen])
            merit += (
                np.nan_to_num([spearman(one.scores(outside), lesson.scores[~seen]) for one in _fusions(inner)])
                * (~seen).mean()
            )
    merit[0] += _MARGIN / np.sqrt(len(folds))
    return lesson.keeping(_fusions(lesson)[int(np.argmax(merit))])


def fit_filter(lesson: Lesson, method: Method, groups: np.ndarray) -> Filter:
    return _fit_paper(lesson, method) if method.name == "paper" else _fit_fused(lesson, groups)
