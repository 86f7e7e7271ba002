"""Each image judged by a filter that never saw its finger."""

from dataclasses import dataclass

import numpy as np

from trainer.filtering.fitting import Lesson, Method, attribute_filters, fit_filter
from trainer.filtering.fusing import rows_of
from trainer.filtering.study import FEWEST_IMAGES, Study
from trainer.splits import folds_of
from trainer.watcher import Watcher
from workstation.core.progress import counted
from workstation.pfqa import texture
from workstation.pfqa.fusion import fused_score

FOLDS = 5


@dataclass(frozen=True, eq=False)
class HeldOut:
    """`score` is score_Q, and `order` a figure by which images of different folds can be ranked together.

    `plain_chance` is from a logistic curve on the quality score, which `chance` has to match.
    """

    score: np.ndarray
    order: np.ndarray
    chance: np.ndarray
    plain_chance: np.ndarray
    by_attribute: np.ndarray

    @property
    def effective(self) -> np.ndarray:
        return self.score >= 0.5


def cross_fit(study: Study, method: Method, watcher: Watcher) -> HeldOut | None:
    """None where the log has too few fingers to hold any out."""
    folds, images = folds_of(study.groups, FOLDS), len(study.paths)
    if images - np.bincount(folds).max() < FEWEST_IMAGES:
        return None
    score, order, chance, plain_chance = np.zeros((4, images))
    by_attribute = np.zeros((images, len(texture.NAMES)), bool)
    for fold in counted(range(folds.max() + 1), folds.max() + 1, "Cross-validating", watcher.progress):
        unseen = folds == fold
        lesson, measures = Lesson.of(study, ~unseen, method), rows_of(study.measures, unseen)
        fitted, has_ridges = fit_filter(lesson, method), measures["ridge area"] > 0
        score[unseen] = fitted.scores(measures) * has_ridges
        if method.name == "fused":
            order[unseen] = fused_score(fitted.terms, measures)
        else:  # its place among the filter's own images
            seen = np.sort(fitted.scores(lesson.measures))
            order[unseen] = np.interp(score[unseen], [0, *seen, 1], np.linspace(0, 1, len(seen) + 2))
        chance[unseen] = fitted.chances(measures)[0]
        logistic = lesson.hit_curve(lesson.measures["quality"], may_bend=False)
        plain_chance[unseen] = logistic.at(measures["quality"], has_ridges)[0]
        singles = attribute_filters(lesson, method).values()
        by_attribute[unseen] = np.array([single.scores(measures) >= 0.5 for single, _ in singles]).T
    return HeldOut(score, order, chance, plain_chance, by_attribute)
