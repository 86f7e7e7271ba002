"""Block A: each image's quality score from the matcher's decisions, and the threshold on it."""

from typing import Literal

import numpy as np

from trainer.filtering.ledger import Ledger, balanced_rate, best_share

Truth = Literal["qs_i", "qs_pi"]
Cut = Literal["erc", "best"]
SHARES = np.linspace(0.2, 1, 41)


def _per_image(ledger: Ledger, values: np.ndarray, balanced: bool) -> np.ndarray:
    """The mean over an image's comparisons. `balanced` weighs its few mates as much as all the others."""
    pairs = ledger.comparisons
    means = []
    for rows in (pairs.mated, ~pairs.mated) if balanced else (np.ones(len(values), bool),):
        if rows.any():
            counts, sums = (np.bincount(pairs.probe[rows], weights, ledger.images) for weights in (None, values[rows]))
            means.append(np.where(counts, sums / np.maximum(counts, 1), values[rows].mean()))
    return np.mean(means, 0) if means else np.zeros(ledger.images)


def qs_i(ledger: Ledger, balanced: bool = False) -> np.ndarray:
    """The number of right decisions over N, since N differs from image to image in a candidate list."""
    return _per_image(ledger, ledger.correct.astype(float), balanced)


def qs_pi(ledger: Ledger, balanced: bool = False) -> np.ndarray:
    """Equations 1 to 4."""
    pairs, right = ledger.comparisons, ledger.correct
    # A reference that is never a probe has its decisions counted from the other side.
    outside = pairs.reference >= ledger.images
    correct, false = (
        1
        + np.bincount(pairs.probe[rows], minlength=ledger.samples)
        + np.bincount(pairs.reference[rows & outside], minlength=ledger.samples)
        for rows in (right, ~right)
    )
    alpha = np.where(
        right, correct[pairs.probe] / correct[pairs.reference], false[pairs.probe] / false[pairs.reference]
    )
    return _per_image(ledger, ledger.margins * alpha, balanced)


def quality_scores(ledger: Ledger, truth: Truth, balanced: bool) -> np.ndarray:
    """QS_I has many ties, which QS_PI breaks."""
    paired = qs_pi(ledger, balanced)
    return paired if truth == "qs_pi" else qs_i(ledger, balanced) + 1e-9 * paired


def share_to_keep(ledger: Ledger, scores: np.ndarray, used: np.ndarray, cut: Cut) -> float:
    """The Equal Rate Compromise keeps the share that equals the rate; "best" the largest with the highest rate."""
    kept = np.zeros((ledger.images, len(SHARES)), bool)
    kept[used] = best_share(scores[used], SHARES)
    rates = np.nan_to_num(balanced_rate(ledger.outcomes(kept).sum(1)))
    return float(SHARES[np.argmin(np.abs(rates - SHARES))] if cut == "erc" else SHARES[rates >= rates.max()][-1])
