"""Teaches the descriptor to tell a minutia's other impression from all other minutiae."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import torch
from torch.nn.functional import softplus

from trainer.matcher.variation import Stretch, disturbed, fragment
from trainer.simulation.fields import Random, log_uniform
from workstation.core.ridges import CONFIDENCE, Ridges
from workstation.matching.descriptors import INPUTS, embed, surroundings
from workstation.matching.template import mirror_image, places_and_directions
from workstation.matching.weights import Weights

_HIDDEN, _OUTPUTS = 256, 96
_PAIRS, _EXTRAS = 384, 96  # in a step
_EVEN_ODDS = 6.0  # the likeness at which a pair is as likely true as false


class Mated(NamedTuple):
    """Two impressions of one finger, and the numbers in each of the minutiae that are paired."""

    mark: Ridges
    known: Ridges
    own: np.ndarray
    theirs: np.ndarray


def _inputs(ridges: Ridges) -> np.ndarray:
    return surroundings(*places_and_directions(ridges), ridges.minutiae[:, CONFIDENCE], ridges.cells).astype(np.float16)


def _varied(rng: Random, mated: Mated) -> Mated:
    mark, known, own, theirs = mated
    if rng.random() < 0.5:
        mark, known = mirror_image(mark), mirror_image(known)
    for change in (fragment, disturbed):
        if rng.random() < 0.3 and len(mark.minutiae):
            mark, kept = change(rng, mark)
            stays = np.isin(own, kept)
            own, theirs = np.searchsorted(kept, own[stays]), theirs[stays]
    # A scale that both share makes a new finger of an old one.
    zoom = log_uniform(rng, 0.87, 1.12)
    mark = Stretch(rng, rng.uniform(0, 5), zoom * rng.lognormal(0, 0.03))(mark)
    return Mated(mark, Stretch(rng, rng.uniform(0, 3), zoom)(known), own, theirs)


def _rows(rng: Random, examples: Iterable[Mated]) -> list[torch.Tensor]:
    """The surroundings of paired minutiae in marks and in prints, then of some drawn at random from each."""
    columns: list[list[np.ndarray]] = [[], [], [], []]
    for example in examples:
        mark, known, own, theirs = _varied(rng, example)
        for side, (ridges, paired) in enumerate(((mark, own), (known, theirs))):
            inputs = _inputs(ridges)
            columns[side].append(inputs[paired])
            columns[side + 2].append(rng.permutation(inputs)[:10].copy())
    return [torch.from_numpy(np.concatenate(column)) for column in columns]


def fit_descriptor(rng: Random, examples: Iterable[Mated], steps: int) -> Weights:
    own, theirs, own_extras, their_extras = _rows(rng, examples)
    shapes = {
        "hidden": (INPUTS, _HIDDEN),
        "bias": (_HIDDEN,),
        "output": (_HIDDEN, _OUTPUTS),
        "direct": (INPUTS, _OUTPUTS),
    }
    weights = {
        f"descriptor.{name}": torch.tensor(rng.normal(0, 0.02, shape), dtype=torch.float32, requires_grad=True)
        for name, shape in shapes.items()
    }
    optimiser = torch.optim.AdamW(weights.values(), weight_decay=0.15, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 4e-3, steps, pct_start=0.1, cycle_momentum=False)
    for _ in range(steps):
        pairs = rng.integers(len(own), size=_PAIRS)
        first, second = (
            embed(torch.cat([paired[pairs], extras[rng.integers(len(extras), size=_EXTRAS)]]).float(), weights)
            for paired, extras in ((own, own_extras), (theirs, their_extras))
        )
        log_odds = first @ second.T - (_EVEN_ODDS + math.log(_PAIRS))
        loss = (softplus(log_odds).sum() - log_odds.diagonal()[:_PAIRS].sum()) / _PAIRS
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()
    return {name: values.detach().numpy() for name, values in weights.items()}
