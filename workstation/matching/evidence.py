"""What agrees and what does not under an alignment, and the score that fitted weights make of it.

Measures are scaled to lie near 0 to 1. The weights depend on every figure here: after changing one, fit them again.
"""

from typing import Any, NamedTuple

import numpy as np

from workstation.matching.alignment import Alignment, likeness_of, trust_of_prints
from workstation.matching.geometry import TINY, squared, unit
from workstation.matching.sides import Batch, Probe

_CLEAR_ENOUGH = 0.25  # the clarity from which a missing partner counts in full


class Evidence(NamedTuple):
    """Guesses x prints x measures x items. An item outside the other side's ridge area is all zeros."""

    mark_minutiae: Any
    print_minutiae: Any
    ridges: Any
    overall: Any


def _items(weight: np.ndarray, *measures: np.ndarray | float) -> np.ndarray:
    items = np.empty((*weight.shape[:2], len(measures) + 1, weight.shape[2]), np.float32)
    for row, measure in enumerate((1, *measures)):
        np.multiply(weight, measure, out=items[:, :, row])
    return items


def _closeness(square: np.ndarray, width: float) -> np.ndarray:
    """From the square of a difference: 1 for none, and a half at `width` pixels, radians or parts of the whole."""
    return width**2 / (square + width**2)


def _visibility(clarity: np.ndarray) -> np.ndarray:
    return np.minimum(clarity * (1 / _CLEAR_ENOUGH), 1)


def _anchoring(support: np.ndarray) -> np.ndarray:
    """How firmly the pairs nearby hold the alignment."""
    return support / (support + 0.5)


def _less_its_mean(values: np.ndarray, weight: np.ndarray) -> np.ndarray:
    return values - (values * weight).sum(-1, keepdims=True) / (weight.sum(-1, keepdims=True) + TINY)


def _mark_minutiae(probe: Probe, batch: Batch, alignment: Alignment, clarity: np.ndarray) -> np.ndarray:
    mark, (partners, trust) = probe.template, alignment.pairs
    places, factors, support = (values[..., : len(mark)] for values in alignment.local)
    back = (unit(factors) * mark.directions).conj()
    offset = (batch.places.take(partners) - places) * back
    turn = squared(batch.directions.take(partners) * back - 1)
    kinds = trust * batch.kinds.take(partners) * mark.kinds
    kinds *= np.sign(kinds.sum(-1, keepdims=True))  # inverted tones may swap them all
    confidence = batch.confidence.take(partners)
    return _items(
        np.maximum(_visibility(clarity), trust),
        mark.confidence,
        mark.clarity,
        clarity,
        _anchoring(support),
        trust,
        kinds,
        trust * confidence,
        trust * confidence * mark.confidence,
        trust * likeness_of(batch, partners).clip(-10, 15) / 5,
        trust * _closeness(np.square(offset.real), 4),  # along the ridge
        trust * _closeness(np.square(offset.imag), 2.5),  # across it
        trust * _closeness(turn, 0.1),
        _closeness(squared(offset), 12) * _closeness(turn, 0.4),
    )


def _print_minutiae(probe: Probe, batch: Batch, alignment: Alignment) -> np.ndarray:
    whole = alignment.whole
    inverse = whole.factors.conj() / (squared(whole.factors) + 0.01)
    clarity = probe.grids.at((batch.places - whole.places) * inverse + probe.centre).clarity
    trust = trust_of_prints(batch, alignment.pairs)
    return _items(_visibility(clarity), batch.confidence, batch.clarity, clarity, trust)


def _ridges(
    probe: Probe, alignment: Alignment, flow: np.ndarray, clarity: np.ndarray, spacing: np.ndarray
) -> np.ndarray:
    own = probe.texture
    factors, support = (values[..., len(probe.places) :] for values in alignment.local[1:])
    both = flow * (own.flow * unit(factors) ** 2).conj()
    turn = squared(unit(both) - 1)
    gap = spacing - own.spacing - np.log(np.abs(factors) + 0.01)
    weight = np.abs(both)
    return _items(
        weight * probe.sample_area,
        own.clarity,
        clarity,
        np.sqrt(probe.bend),  # straight ridges agree by chance
        _anchoring(support),
        _closeness(turn, 0.15),
        _closeness(turn, 0.5),
        _closeness(np.square(gap), 0.08),
        _closeness(np.square(_less_its_mean(gap, weight)), 0.06),
        np.abs(_less_its_mean(spacing, weight)) * 5,
    )


def _overall(probe: Probe, batch: Batch, alignment: Alignment) -> np.ndarray:
    whole, trust = alignment.whole, alignment.pairs.trust
    total = trust.sum(-1, keepdims=True)
    scale = np.square(np.log(np.abs(whole.factors) + 0.01))
    rigid = whole.places + whole.factors * probe.places
    misfit = squared(batch.places.take(alignment.pairs.partners) - rigid)
    rigidity = (trust * _closeness(misfit, 6)).sum(-1, keepdims=True)
    return _items(
        np.ones_like(total),
        _closeness(scale, 0.05),
        _closeness(scale, 0.25),
        rigidity / (total + 1),
        np.log1p(total) / 2,
        np.log(batch.counts[:, None]) / 2 - 2,  # a large print offers more places to fit by chance
        np.log(probe.template.confidence.sum()) / 2 - 1,
    )


def gather_evidence(probe: Probe, batch: Batch, alignment: Alignment) -> Evidence:
    count = len(probe.places)
    texture = batch.grids.at(alignment.local.places)
    return Evidence(
        _mark_minutiae(probe, batch, alignment, texture.clarity[..., :count]),
        _print_minutiae(probe, batch, alignment),
        _ridges(probe, alignment, *(values[..., count:] for values in texture)),
        _overall(probe, batch, alignment),
    )


def weigh(evidence: Evidence, weights: Any, stage: str) -> Any:
    """The natural logarithm of a likelihood ratio for each guess and print. Takes arrays or, in fitting, tensors.

    Every item adds to a few tallies. Each counts as it is, and by its root, since neighbours repeat one another.
    """
    total = 0
    for name, items in evidence._asdict().items():
        tallies = (weights[f"{stage}.{name}.tallies"] @ items).clip(min=0).sum(-1)
        total = (
            total + tallies @ weights[f"{stage}.{name}.plain"] + (tallies + 1) ** 0.5 @ weights[f"{stage}.{name}.root"]
        )
    return total
