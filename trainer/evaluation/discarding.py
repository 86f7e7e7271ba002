"""What is gained, and lost, by setting aside the marks of lowest quality."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from trainer.evaluation.statistics import bootstrap, spearman

DISCARD_LIMIT = 0.3
CUT_OFFS = range(10, 100, 10)
_CURVE_POINTS = 200


def error_versus_discard(quality: np.ndarray, errors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The share of comparisons dropped, and the error rate among the rest. Equal qualities leave together."""
    order = np.argsort(quality, kind="stable")
    _, dropped = np.unique(quality[order], return_index=True)
    remaining = np.cumsum(errors[order][::-1])[::-1]
    return dropped / len(quality), remaining[dropped] / (len(quality) - dropped)


def partial_area(quality: np.ndarray, errors: np.ndarray, limit: float = DISCARD_LIMIT) -> float:
    """pAUC: the area under the step curve up to `limit`. The ideal curve's area is not subtracted."""
    shares, rates = error_versus_discard(quality, errors)
    return float(np.diff(np.minimum(shares, limit), append=limit) @ rates)


def thinned(*columns: np.ndarray) -> list[list[float]]:
    """Few enough points of a curve to store and draw."""
    kept = np.unique(np.linspace(0, len(columns[0]) - 1, _CURVE_POINTS).astype(int))
    return [column[kept].round(5).tolist() for column in columns]


def compare_on_mated(
    qualities: Mapping[str, np.ndarray],
    mated_scores: np.ndarray,
    threshold: float,
    groups: np.ndarray,
    cut_offs: Iterable[int] = CUT_OFFS,
) -> dict[str, Any]:
    """One row for each mated comparison. An error is a score under `threshold`. The first method is the model."""
    errors = mated_scores < threshold
    methods = {}
    for name, quality in qualities.items():

        def measures(rows: np.ndarray, quality: np.ndarray = quality) -> dict[str, float]:
            ranking = spearman(quality[rows], mated_scores[rows])
            return {"spearman": ranking, "pauc": partial_area(quality[rows], errors[rows])}

        methods[name] = {**bootstrap(measures, groups), "curve": thinned(*error_versus_discard(quality, errors))}
    own = next(iter(qualities.values()))
    lost = []
    for cut_off in cut_offs:

        def losses(rows: np.ndarray, below: np.ndarray = own < cut_off) -> dict[str, float]:
            return {"discarded": below[rows].mean(), "hits_lost": below[rows][~errors[rows]].mean()}

        lost.append({"cut_off": cut_off, **bootstrap(losses, groups)})
    return {
        "comparisons": len(errors),
        "threshold": float(threshold),
        "starting_error": float(errors.mean()),
        "discard_limit": DISCARD_LIMIT,
        "methods": methods,
        "cut_offs": lost,
    }
