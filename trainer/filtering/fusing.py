"""Fits the fused score. It is the plain quality score, until held-out fingers show that a correction ranks better."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
from scipy import stats

from trainer.splits import folds_of
from workstation.pfqa import measuring, texture
from workstation.pfqa.fusion import PLAIN_SCORE, Term, fused_score

Measures = Mapping[str, np.ndarray]
AMPLE_IMAGES, AMPLE_FINGERS = 100, 20  # with fewer, luck too often passes for evidence
_FOLDS = 5
_LEVELS = np.array([0, 0.03, 0.1, 0.2, 1 / 3, 0.5, 2 / 3, 0.8, 0.9, 0.97, 1])  # the quantiles that are a term's knots
_BENDS = (0.2, 0.5, 0.8)
# The standard errors by which a measure must help. Among 304 attributes, some always seem to.
_MEASURE_BAR, _ATTRIBUTE_BAR = 1.0, 2.2
_STEP, _MOST_STEPS = 0.3, 150
# The evidence from held-out fingers, as a normal deviate, at which trust in the correction begins and is whole.
_DOUBTED, _TRUSTED = 1.3, 2.8


def rows_of(measures: Measures, rows: np.ndarray) -> Measures:
    return {name: values[rows] for name, values in measures.items()}


@dataclass(frozen=True, eq=False)
class Fusion:
    """`unseen` is each image's fused score from terms that were fitted without its finger."""

    terms: list[Term]
    unseen: np.ndarray


def _shapes(name: str, values: np.ndarray) -> list[Term]:
    """Ways in which a measure may matter: all along its ranks, or only below or above some point."""
    knots, places = np.unique(np.sort(values)[np.rint(_LEVELS * (len(values) - 1)).astype(int)], return_inverse=True)
    ranks = np.bincount(places, _LEVELS) / np.bincount(places)
    bends = () if name in texture.NAMES else _BENDS
    shapes = [ranks, *(side(ranks, bend) for bend in bends for side in (np.minimum, np.maximum))]
    return [Term(name, knots.tolist(), shape.tolist()) for shape in shapes]


def _stagewise(columns: np.ndarray, target: np.ndarray, bars: np.ndarray) -> np.ndarray:
    """Weights for columns of unit length: small steps along the most helpful one, while any clears its bar."""
    weights, overlaps, pull = np.zeros(len(bars)), columns.T @ columns, columns.T @ target
    noise = float(target.std())
    for _ in range(_MOST_STEPS):
        excess = np.abs(pull) - bars * noise
        best = int(excess.argmax())
        if excess[best] <= 0:
            break
        step = _STEP * pull[best]
        weights[best] += step
        pull -= step * overlaps[best]
    return weights


def _summed(shapes: list[Term], weights: np.ndarray) -> list[Term]:
    """One term for each measure."""
    terms: dict[str, Term] = {}
    for shape, weight in zip(shapes, weights, strict=True):
        if weight or shape.measure == "quality":
            so_far = terms[shape.measure].points if shape.measure in terms else 0
            terms[shape.measure] = replace(shape, points=(so_far + weight * np.array(shape.points)).tolist())
    return list(terms.values())


def _regression(measures: Measures, success: np.ndarray) -> list[Term]:
    """Success from the quality score, which comes first, and from whatever else adds to it. In points of quality."""
    shapes = [shape for name in measuring.NAMES for shape in _shapes(name, measures[name])]
    columns = np.stack([np.interp(measures[one.measure], one.knots, one.points) for one in shapes], 1)
    means = columns.mean(0)
    columns -= means
    own = columns[:, 0].copy()
    along, slope = (own @ part / (own @ own + 1e-9) for part in (columns, success))
    rest = columns - own[:, None] * along
    lengths = np.maximum(np.linalg.norm(rest, axis=0), 1e-6)
    bars = np.array([_ATTRIBUTE_BAR if shape.measure in texture.NAMES else _MEASURE_BAR for shape in shapes])
    weights = _stagewise(rest / lengths, success - success.mean() - slope * own, bars) / lengths
    weights[0] = slope - weights @ along
    quality = measures["quality"]
    weights *= max(quality.std(), 1) / max((columns @ weights).std(), 1e-9)
    first, *others = _summed(shapes, weights)
    return [replace(first, points=(first.points + quality.mean() - means @ weights).tolist()), *others]


def _leaning(terms: list[Term], trust: float) -> list[Term]:
    """Between the plain score and `terms`. Beyond the qualities in the log, a point of quality is a point."""
    quality, *others = terms
    knots = np.unique([0, *quality.knots, 100])
    within = knots.clip(quality.knots[0], quality.knots[-1])
    points = knots + trust * (np.interp(knots, quality.knots, quality.points) - within)
    scaled = [replace(term, points=(trust * np.array(term.points)).tolist()) for term in others]
    return [Term("quality", knots.tolist(), points.tolist()), *scaled]


def _evidence(corrected: np.ndarray, quality: np.ndarray, success: np.ndarray, fingers: np.ndarray) -> float:
    """That the corrected scores rank success better, as a normal deviate. A finger's images count as one."""
    moves = stats.rankdata(corrected) - stats.rankdata(quality)
    gains = np.bincount(np.unique(fingers, return_inverse=True)[1], moves * (success - success.mean()))
    if not gains.std():
        return 0
    return float(stats.norm.isf(stats.ttest_1samp(gains, 0, alternative="greater").pvalue))


def fit_fusion(measures: Measures, success: np.ndarray, was_searched: np.ndarray, fingers: np.ndarray) -> Fusion:
    plain = Fusion(PLAIN_SCORE, fused_score(PLAIN_SCORE, measures))
    usable = was_searched & (measures["ridge area"] > 0)
    if usable.sum() < AMPLE_IMAGES or len(set(fingers[usable])) < AMPLE_FINGERS:
        return plain
    measures, success, fingers = rows_of(measures, usable), success[usable], fingers[usable]
    folds, corrected = folds_of(fingers, _FOLDS), np.zeros(len(success))
    for fold in range(_FOLDS):
        terms = _regression(rows_of(measures, folds != fold), success[folds != fold])
        corrected[folds == fold] = fused_score(_leaning(terms, 1), rows_of(measures, folds == fold))
    quality = measures["quality"]
    # Tried half-way, where a sound correction shows most surely.
    evidence = _evidence((corrected + quality) / 2, quality, success, fingers)
    trust = float(np.interp(evidence, (_DOUBTED, _TRUSTED), (0, 1)))
    if not trust:
        return plain
    unseen = plain.unseen.copy()
    unseen[usable] = quality + trust * (corrected - quality)
    return Fusion(_leaning(_regression(measures, success), trust), unseen)
