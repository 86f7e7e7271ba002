"""Compares a mark with one print or with many: roughly at first, and finely where that is promising."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from workstation.core.minutia import Minutia
from workstation.matching.alignment import Alignment, align
from workstation.matching.evidence import Evidence, gather_evidence, weigh
from workstation.matching.seeds import find_seeds
from workstation.matching.sides import Batch, Probe
from workstation.matching.template import Template, mirror_image, template_of
from workstation.matching.weights import Weights, load_weights

LOWEST_SCORE = -30.0
POINTS_PER_LOGARITHM = 10 / math.log(10)
PROMISING = -7.0  # the rough score from which a pair is compared finely
_MARGIN = 15.0
_LEAST_TRUST = 0.5
_PAIRS_IN_A_BATCH = 600_000  # of minutiae; larger batches fall out of the processor's cache


class Stage(NamedTuple):
    name: str
    candidates: int
    guesses: int
    rounds: int


ROUGH = Stage("rough", candidates=24, guesses=1, rounds=2)
FINE = Stage("fine", candidates=48, guesses=6, rounds=3)


@dataclass(frozen=True, eq=False)
class Comparison:
    """`alignment` is a 2 x 3 matrix from the mark's pixels to the print's, or None if either has too little detail.

    It turns, scales and, if `mirrored`, reflects. `pairs` follow the skin's distortion too. They hold the mark's
    minutia and the print's, the surest pair first. All is in the pixels of the originals.
    """

    score: float
    alignment: np.ndarray | None = None
    mirrored: bool = False
    pairs: tuple[tuple[Minutia, Minutia], ...] = ()


def standing_out(prints: int) -> float:
    """The score that the best of so many prints of other fingers seldom reaches."""
    return 10 * math.log10(max(prints, 1)) + _MARGIN


def examine(probe: Probe, prints: Sequence[Template], stage: Stage) -> tuple[Alignment, Evidence]:
    batch = Batch(probe, prints)
    alignment = align(probe, batch, find_seeds(probe, batch, stage.candidates, stage.guesses), stage.rounds)
    return alignment, gather_evidence(probe, batch, alignment)


def _batches(probe: Probe, prints: Sequence[Template], stage: Stage) -> Iterator[np.ndarray]:
    """Prints of about one size go together, so that little is padding."""
    counts = np.array([len(one) for one in prints])
    waiting = np.argsort(-counts, kind="stable")
    while len(waiting):
        pairs = max(counts[waiting[0]], stage.candidates) * max(len(probe.places), stage.candidates) * stage.guesses
        size = max(_PAIRS_IN_A_BATCH // pairs, 1)
        yield waiting[:size]
        waiting = waiting[size:]


def stage_scores(probe: Probe, prints: Sequence[Template], stage: Stage, weights: Weights) -> np.ndarray:
    scores = np.empty(len(prints))
    for members in _batches(probe, prints, stage):
        evidence = examine(probe, [prints[member] for member in members], stage)[1]
        scores[members] = weigh(evidence, weights, stage.name).max(0) * POINTS_PER_LOGARITHM
    return scores


def _scores(mark: Template, prints: Sequence[Template], weights: Weights) -> np.ndarray:
    probe = Probe(mark)
    scores = stage_scores(probe, prints, ROUGH, weights)
    promising = np.flatnonzero(scores >= PROMISING)
    scores[promising] = stage_scores(probe, [prints[number] for number in promising.tolist()], FINE, weights)
    return np.maximum(scores, LOWEST_SCORE).round(2)


def _views(mark: Template, mirror: bool, weights: Weights) -> list[Template]:
    return [mark, template_of(mirror_image(mark.ridges), weights)] if mirror else [mark]


def score_prints(
    mark: Template, prints: Sequence[Template], mirror: bool = False, *, weights: Weights | None = None
) -> np.ndarray:
    """A score for each print, which does not depend on the others. With `mirror`, the better of both ways round."""
    weights = weights or load_weights()
    scores = np.full(len(prints), LOWEST_SCORE)
    if not mark.shortfall:
        usable = [number for number, one in enumerate(prints) if not one.shortfall]
        others = [prints[number] for number in usable]
        scores[usable] = np.max([_scores(view, others, weights) for view in _views(mark, mirror, weights)], 0)
    return scores


def compare(mark: Template, known: Template, mirror: bool = False) -> Comparison:
    """The score is that of `score_prints`."""
    if mark.shortfall or known.shortfall:
        return Comparison(LOWEST_SCORE)
    weights = load_weights()
    scores = {view: float(_scores(view, [known], weights)[0]) for view in _views(mark, mirror, weights)}
    view = max(scores, key=scores.__getitem__)
    probe = Probe(view)
    alignment, evidence = examine(probe, [known], FINE)
    best = weigh(evidence, weights, FINE.name).argmax()

    factor = complex(alignment.whole.factors[best, 0, 0])
    shift = complex(alignment.whole.places[best, 0, 0]) - factor * complex(probe.centre)
    similarity = np.array([[factor.real, -factor.imag, shift.real], [factor.imag, factor.real, shift.imag], [0, 0, 1]])
    matrix = known.to_original @ similarity @ np.linalg.inv(view.to_original)
    partners, trust = (values[best, 0] for values in alignment.pairs)
    paired = [number for number in np.argsort(-trust, kind="stable") if trust[number] >= _LEAST_TRUST]
    pairs = tuple((mark.minutia(number), known.minutia(partners[number])) for number in paired)
    return Comparison(scores[view], matrix[:2], view is not mark, pairs)
