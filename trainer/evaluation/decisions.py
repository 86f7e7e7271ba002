"""A matcher's decisions at a threshold."""

import numpy as np

from workstation.formats.match_logs.log import MISS, Comparisons


def error_rates(comparisons: Comparisons) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Thresholds between the scores that occur, with the false match and false non-match rate at each."""
    mated, others = (np.sort(comparisons.score[side]) for side in (comparisons.mated, ~comparisons.mated))
    values = np.unique(comparisons.score[comparisons.score != MISS])
    thresholds = (values[1:] + values[:-1]) / 2 if len(values) > 1 else np.append(values, 0)[:1]
    false_matches = 1 - np.searchsorted(others, thresholds) / max(len(others), 1)
    return thresholds, false_matches, np.searchsorted(mated, thresholds) / max(len(mated), 1)


def decision_threshold(comparisons: Comparisons, given: float | None = None) -> float:
    """The one `given` in the log's own units, or else at equal error. With mates only, a tenth of them fail."""
    if given is not None:
        return -given if comparisons.were_distances else given
    thresholds, false_matches, false_non_matches = error_rates(comparisons)
    if comparisons.mated.all():
        return float(thresholds[np.argmin(np.abs(false_non_matches - 0.1))])
    # With tied scores the two rates may never meet: make the larger one least, and then the other.
    return float(
        thresholds[np.lexsort((false_matches + false_non_matches, np.maximum(false_matches, false_non_matches)))[0]]
    )
