"""First guesses at an alignment: likely pairs of minutiae that agree on where each other lie."""

from typing import NamedTuple

import numpy as np

from workstation.matching.geometry import squared
from workstation.matching.sides import Batch, Probe

# How far two pairs may disagree: in pixels, plus a share of their distance along it and across it.
_SLACK, _STRETCH, _SHEAR = 10.0, 0.28, 0.11
_TURN = 0.5  # radians
_LIKENESS_WEIGHT, _GREATEST_LIKENESS = 0.45, 14
_AFTER_USE = 0.3  # what remains of the standing of a pair that had any part in an earlier guess


class Pairs(NamedTuple):
    """Guesses x prints x the mark's minutiae: the partner of each, as `Batch.flat` gives it, and the trust in it."""

    partners: np.ndarray
    trust: np.ndarray


def _agreement(own: np.ndarray, theirs: np.ndarray, turns: np.ndarray) -> np.ndarray:
    """From 0 to 1, for every two of each print's pairs."""
    span = own[:, None] - own[..., None]
    length = np.abs(span)
    seen = (theirs[:, None] - theirs[..., None]) * (turns[:, None] + turns[..., None]).conj() * span.conj()
    halving = 0.5 / (length + 0.01)
    error = np.square((seen.real * halving - length) / (_SLACK + _STRETCH * length))
    error += np.square(seen.imag * halving / (_SLACK + _SHEAR * length))
    error += squared(turns[:, None] - turns[..., None]) * (1 / _TURN**2)
    return np.square(np.maximum(1 - error, 0)) * (length > 0)


def find_seeds(probe: Probe, batch: Batch, candidates: int, guesses: int) -> Pairs:
    """Each guess is one of the `candidates` likeliest pairs, with those that agree with it and with each other."""
    prints = np.arange(len(batch.counts))
    likest = batch.likeness.argmax(2)
    likeness = np.take_along_axis(batch.likeness, likest[..., None], 2)[..., 0]
    likeness = np.where(batch.present, likeness, np.float32(-1e3))
    theirs = batch.flat(np.argsort(-likeness, 1, kind="stable")[:, :candidates])
    own = likest.take(theirs)
    merit = np.exp(_LIKENESS_WEIGHT * likeness.take(theirs).clip(max=_GREATEST_LIKENESS))
    merit *= np.sqrt(batch.confidence.take(theirs) * probe.template.confidence[own])

    turns = batch.directions.take(theirs) * probe.template.directions[own].conj()
    agreement = _agreement(probe.places[own], batch.places.take(theirs), turns)
    backing = merit + (agreement @ merit[..., None])[..., 0]
    standing = merit * backing + (agreement @ (merit * backing)[..., None])[..., 0]

    shape = guesses, len(prints), len(probe.places)
    seeds = Pairs(np.broadcast_to(theirs[:, :1], shape).copy(), np.zeros(shape, np.float32))
    for partners, trust in zip(*seeds, strict=True):
        leader = standing.argmax(1)
        members = agreement[prints, leader]
        members[prints, leader] = 1
        standing *= np.square(1 - members) * _AFTER_USE ** (members > 0)
        strength = members * merit * backing
        strength /= strength.max(1, keepdims=True) + 1e-9
        # Of several pairs with one minutia of the mark, the strongest stays.
        slots = own + prints[:, None] * shape[2]
        np.maximum.at(trust.ravel(), slots.ravel(), strength.ravel())
        kept = (strength > 0) & (strength == trust.take(slots))
        partners.put(slots[kept], theirs[kept])
    return seeds
