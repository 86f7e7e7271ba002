"""Block C: possibility models for each measure, and the choice among them."""

from dataclasses import dataclass, replace

import numpy as np

from trainer.filtering.chance_fitting import fit_hit_curve
from trainer.filtering.fusing import Measures, fit_fusion, rows_of
from trainer.filtering.ground_truth import Cut, Truth, quality_scores, share_to_keep
from trainer.filtering.ledger import Ledger, balanced_rate, best_share
from trainer.filtering.searches import Searches
from trainer.filtering.study import Study
from workstation.pfqa import texture
from workstation.pfqa.chance import HitCurve
from workstation.pfqa.filter import Filter, Indicator
from workstation.pfqa.fusion import FUSED_SCORE, Term, fused_score
from workstation.pfqa.possibility import QualityModels

DEFAULT_KEEP = 0.8
_FUSED_STEPS, _FUSED_WIDTH = 101, 12  # of the fused score's possibility models; the width is in points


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
    searches: Searches
    fingers: np.ndarray
    is_effective: np.ndarray
    used: np.ndarray
    keep: float

    @classmethod
    def of(cls, study: Study, used: np.ndarray, method: Method) -> "Lesson":
        ledger, is_fused = study.ledger.among(used), method.name == "fused"
        scores = quality_scores(ledger, method.truth, balanced=is_fused)
        by_default = DEFAULT_KEEP if is_fused and not method.cut else None
        keep = method.keep or by_default or share_to_keep(ledger, scores, used, method.cut or "erc")
        least = min(2 / used.sum(), 0.5)  # each model needs images
        is_effective = best_share(scores[used], [min(max(keep, least), 1 - least)])[:, 0]
        measures, searches = rows_of(study.measures, used), study.searches.among(used)
        return cls(ledger, measures, searches, study.groups[used], is_effective, used, keep)

    def hit_curve(self, scores: np.ndarray, may_bend: bool = True) -> HitCurve:
        rows, has_ridges = self.searches.was_searched, self.measures["ridge area"] > 0
        return fit_hit_curve(scores[rows], self.searches.hit_rate[rows], has_ridges[rows], self.fingers[rows], may_bend)

    def keeping(self, fitted: Filter) -> Filter:
        """Balanced so that the share to keep is kept."""
        scores = np.sort(fitted.scores(self.measures))
        dropped = min(round((1 - self.keep) * len(scores)), len(scores) - 1)
        return replace(fitted, balance=float((scores[dropped - 1] + scores[dropped]) / 2) if dropped else 0.0)


def attribute_filters(lesson: Lesson, method: Method) -> dict[str, tuple[Filter, bool]]:
    """A filter for each attribute by itself, and whether its two models are confused."""
    filters = {}
    for name in texture.NAMES:
        models = QualityModels.fitted(lesson.measures[name], lesson.is_effective)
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


def _fit_fused(lesson: Lesson, terms: list[Term]) -> Filter:
    cut = float(np.quantile(fused_score(terms, lesson.measures), 1 - lesson.keep))
    models = QualityModels.meeting_at(cut, HitCurve.grid(_FUSED_STEPS), _FUSED_WIDTH)
    return lesson.keeping(Filter("fused", [Indicator(FUSED_SCORE, 1, models)], terms=terms))


def fit_filter(lesson: Lesson, method: Method) -> Filter:
    """Under either method, the chance of a hit follows the fused score."""
    fusion = fit_fusion(lesson.measures, lesson.searches.success, lesson.searches.was_searched, lesson.fingers)
    fitted = _fit_paper(lesson, method) if method.name == "paper" else _fit_fused(lesson, fusion.terms)
    return replace(fitted, terms=fusion.terms, hit_curve=lesson.hit_curve(fusion.unseen))
