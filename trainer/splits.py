"""Splits that never put one subject or finger on both sides."""

import numpy as np


def folds_of(groups: np.ndarray, count: int, seed: int = 0) -> np.ndarray:
    """A fold for each row. Groups are dealt out largest first, each to the fold that is smallest so far."""
    _, numbers, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    order = np.random.default_rng(seed).permutation(len(sizes))
    filled, fold_of_group = np.zeros(min(count, len(sizes))), np.zeros(len(sizes), int)
    for group in order[np.argsort(-sizes[order], kind="stable")]:
        fold_of_group[group] = filled.argmin()
        filled[filled.argmin()] += sizes[group]
    return fold_of_group[numbers]
