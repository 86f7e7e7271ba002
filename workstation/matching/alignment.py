"""Grows a guess into an elastic alignment, by fitting the pairs and pairing again in turn."""

from typing import NamedTuple

import numpy as np

from workstation.matching.geometry import TINY, as_complex, squared, unit
from workstation.matching.seeds import Pairs
from workstation.matching.sides import Batch, Probe

# A pair's directions say as much about rotation as its places would at this distance, in pixels.
_LEVER = 38.0
# In square pixels: the spread of pairs that says as much about the scale as what was expected of it.
_WHOLE_STIFFNESS, _LOCAL_STIFFNESS = 4000.0, 8000.0
# A partner is looked for within the first, widened by the second where there are few pairs nearby. Both in pixels.
_TOLERANCE, _DOUBT = 4.5, 4.0
_ANGLE_TOLERANCE = 0.25  # radians
_LIKENESS_WEIGHT = 0.3
_CHANCE = 0.15  # the odds at which a pair is half trusted
_SCALES = (0.7, 1.4)


class Warp(NamedTuple):
    """At each of some places of the mark: where it lies on the print, the turn and scale there, and the pairs near."""

    places: np.ndarray
    factors: np.ndarray
    support: np.ndarray


class Alignment(NamedTuple):
    """Guesses x prints x places. `whole` is the best similarity, at the mark's centre; `local` covers its targets."""

    whole: Warp
    local: Warp
    pairs: Pairs


def _moments(probe: Probe, batch: Batch, pairs: Pairs) -> np.ndarray:
    """What least squares needs from each pair, along a new first axis."""
    own, theirs = probe.places, batch.places.take(pairs.partners)
    cross = theirs * own.conj()
    turn = batch.directions.take(pairs.partners) * probe.template.directions.conj()
    terms = [np.ones_like(own.real), own.real, own.imag, squared(own)]
    terms += [part for numbers in (theirs, cross, turn) for part in (numbers.real, numbers.imag)]
    moments = np.empty((len(terms), *pairs.trust.shape), np.float32)
    trust = pairs.trust + TINY
    for moment, term in zip(moments, terms, strict=True):
        np.multiply(trust, term, out=moment)
    return moments


def _fit(
    moments: np.ndarray, influence: np.ndarray, targets: np.ndarray, scale: np.ndarray | float, stiffness: float
) -> Warp:
    """Moving least squares: a similarity for each target, which has a column in `influence`.

    `stiffness` draws it towards the `scale` that is expected.
    """
    sums = (moments.reshape(-1, len(influence)) @ influence).reshape(*moments.shape[:-1], -1)
    support, means = sums[0], sums[1:] / sums[0]
    own, theirs, cross, turn = (as_complex(means[first], means[first + 1]) for first in (0, 3, 5, 7))
    spread = np.maximum(means[2] - squared(own), 0)
    covariance = cross - theirs * own.conj()
    turns = unit(covariance + turn * _LEVER**2)
    firmness = stiffness / (support + TINY)
    factors = turns * (((covariance * turns.conj()).real + firmness * scale) / (spread + firmness))
    return Warp(theirs + factors * (targets - own), factors, support)


def _variance(support: np.ndarray) -> np.ndarray:
    return _TOLERANCE**2 + _DOUBT**2 / (support + 0.03)


def likeness_of(batch: Batch, partners: np.ndarray) -> np.ndarray:
    return batch.likeness.take(partners * partners.shape[-1] + np.arange(partners.shape[-1]))


def _pair(probe: Probe, batch: Batch, print_terms: np.ndarray, warp: Warp) -> Pairs:
    """Each of the mark's minutiae takes the print's that fits best, unless another fits that one better."""
    count = len(probe.places)
    places, variances = warp.places[..., :count], _variance(warp.support[..., :count])
    directions = unit(warp.factors[..., :count]) * probe.template.directions
    pull, aim = places * (1 / variances), directions * (1 / _ANGLE_TOLERANCE**2)
    terms = np.stack([pull.real, pull.imag, -0.5 / variances, aim.real, aim.imag, np.ones_like(variances)], -1)
    partners = batch.flat((terms @ print_terms).argmax(-1))

    misfit = squared(batch.places.take(partners) - places) / variances
    misfit += squared(batch.directions.take(partners) - directions) * (1 / _ANGLE_TOLERANCE**2)
    odds = np.exp((_LIKENESS_WEIGHT * likeness_of(batch, partners) - misfit / 2).clip(-20, 20))
    odds *= np.sqrt(batch.confidence.take(partners) * probe.template.confidence) * (_TOLERANCE**2 / variances)
    trust = odds / (odds + _CHANCE)
    slots = _print_slots(batch, partners)
    return Pairs(partners, trust * (trust == trust_of_prints(batch, Pairs(partners, trust)).take(slots)))


def _print_slots(batch: Batch, partners: np.ndarray) -> np.ndarray:
    return partners + np.arange(len(partners))[:, None, None] * batch.present.size


def trust_of_prints(batch: Batch, pairs: Pairs) -> np.ndarray:
    """Guesses x prints x their minutiae: the trust in the best pair that each is in."""
    best = np.zeros((len(pairs.trust), *batch.present.shape), np.float32)
    np.maximum.at(best.ravel(), _print_slots(batch, pairs.partners).ravel(), pairs.trust.ravel())
    return best


def align(probe: Probe, batch: Batch, pairs: Pairs, rounds: int) -> Alignment:
    # Times the terms in `_pair`, these give the log-likelihood of a pair, less what is the same for all partners.
    places, directions = batch.places, batch.directions
    surety = np.log(batch.confidence + TINY) / 2
    print_terms = np.stack([places.real, places.imag, squared(places), directions.real, directions.imag, surety], 1)
    count = len(probe.places)
    everywhere = np.ones((count, 1), np.float32)
    for remaining in reversed(range(rounds)):
        moments = _moments(probe, batch, pairs)
        whole = _fit(moments, everywhere, np.zeros(1, np.complex64), 1, _WHOLE_STIFFNESS)
        scale = np.abs(whole.factors).clip(*_SCALES)
        wanted = slice(count if remaining else None)
        local = _fit(moments, probe.influence[:, wanted], probe.targets[wanted], scale, _LOCAL_STIFFNESS)
        pairs = _pair(probe, batch, print_terms, local)
    return Alignment(whole, local, pairs)
