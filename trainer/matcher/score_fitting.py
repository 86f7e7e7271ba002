"""Fits a stage's score, by logistic regression on mates and on other fingers."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch.nn.functional import softplus

from trainer.simulation.fields import Random
from workstation.matching.evidence import Evidence, weigh
from workstation.matching.weights import Weights

_TALLIES = 16
_MARKS_IN_A_STEP = 24
# One mate is set against this many other fingers, since a search needs the high scores to be right.
_ODDS_AGAINST = 100.0


class Lineup(NamedTuple):
    """One mark's evidence against its mate, which is first, and other prints. `shares` is what each stands for."""

    evidence: Evidence
    shares: np.ndarray


def compact(items: np.ndarray) -> np.ndarray:
    """Most items are outside the overlap, and empty."""
    present = items[..., :1, :] > 0
    order = np.argsort(~present, -1, kind="stable")[..., : max(present.sum(-1).max(), 1)]
    return np.take_along_axis(items, order, -1).astype(np.float16)


def fit_score(rng: Random, lineups: Sequence[Lineup], stage: str, steps: int) -> Weights:
    start = {}
    for name, items in lineups[0].evidence._asdict().items():
        start[f"{stage}.{name}.tallies"] = rng.normal(0, 0.3, (_TALLIES, items.shape[2]))
        start[f"{stage}.{name}.plain"] = np.zeros(_TALLIES)
        start[f"{stage}.{name}.root"] = np.zeros(_TALLIES)
    weights = {name: torch.tensor(values, dtype=torch.float32, requires_grad=True) for name, values in start.items()}
    optimiser = torch.optim.AdamW(weights.values(), betas=(0.9, 0.98), weight_decay=0.02, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 0.03, steps, pct_start=0.1, cycle_momentum=False)
    for _ in range(steps):
        chosen = [lineups[number] for number in rng.integers(len(lineups), size=_MARKS_IN_A_STEP)]
        evidence = Evidence(*map(_joined, zip(*(lineup.evidence for lineup in chosen), strict=True)))
        shares = torch.from_numpy(np.concatenate([lineup.shares for lineup in chosen]))
        is_mate = torch.from_numpy(np.concatenate([np.arange(len(lineup.shares)) == 0 for lineup in chosen]))
        with torch.no_grad():
            best = weigh(evidence, weights, stage).argmax(0)
        of_best_guess = Evidence(*(items[best, torch.arange(len(best))] for items in evidence))
        log_odds = weigh(of_best_guess, weights, stage) - np.log(_ODDS_AGAINST)
        losses = torch.where(is_mate, softplus(-log_odds), softplus(log_odds) * _ODDS_AGAINST)
        optimiser.zero_grad()
        ((losses * shares).sum() / _MARKS_IN_A_STEP).backward()
        torch.nn.utils.clip_grad_norm_(weights.values(), 5)
        optimiser.step()
        schedule.step()
    return {name: values.detach().numpy() for name, values in weights.items()}


def _joined(parts: Sequence[np.ndarray]) -> torch.Tensor:
    guesses, _, measures, _ = parts[0].shape
    counts = [part.shape[1] for part in parts]
    joined = torch.zeros(guesses, sum(counts), measures, max(part.shape[3] for part in parts))
    for rows, part in zip(joined.split(counts, 1), parts, strict=True):
        rows[..., : part.shape[3]] = torch.from_numpy(part)
    return joined
