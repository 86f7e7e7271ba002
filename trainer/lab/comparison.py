"""Whether one way of scoring follows the graders better than another, as one plain sentence."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri, stdtrit

from trainer.evaluation.statistics import bootstrap, spearman
from trainer.evaluation.verdicts import FEWEST_GROUPS, Verdict, verdict_of
from trainer.lab.labelled import Labelled


@dataclass(frozen=True)
class _Difference:
    verdict: Verdict
    claim: str
    figures: str

    def __str__(self) -> str:
        return f"{self.claim} ({self.figures})"


def _verdict_on(gain: Callable[[np.ndarray], float], groups: np.ndarray) -> Verdict:
    """A bootstrap of few subjects is too sure of itself, so its interval is widened as Student's t would be."""
    found = bootstrap(lambda rows: {"gain": gain(rows)}, groups)["gain"]
    value, low, high, count = found["value"], found["low"], found["high"], len(set(groups))
    if value is None or low is None or high is None:
        return Verdict.CANNOT_TELL
    wider = stdtrit(count - 1, 0.975) / ndtri(0.975) * np.sqrt(count / (count - 1))
    return verdict_of({"value": value, "low": value + wider * (low - value), "high": value + wider * (high - value)})


def _in_error(own: np.ndarray, other: np.ndarray, labelled: Labelled) -> _Difference:
    own_error, other_error = np.abs(own - labelled.means), np.abs(other - labelled.means)
    gains = other_error - own_error
    verdict = _verdict_on(lambda rows: gains[rows].mean(), labelled.groups)
    claim = f"its scores are {'closer to' if verdict is Verdict.BETTER else 'further from'} your graders'"
    return _Difference(
        verdict, claim, f"{own_error.mean():.1f} points off on average, against {other_error.mean():.1f}"
    )


def _in_order(own: np.ndarray, other: np.ndarray, labelled: Labelled) -> _Difference:
    true = labelled.means

    def gain(rows: np.ndarray) -> float:
        return spearman(own[rows], true[rows]) - spearman(other[rows], true[rows])

    verdict = _verdict_on(gain, labelled.groups)
    claim = f"it orders the marks {'more' if verdict is Verdict.BETTER else 'less'} as your graders do"
    agreements = spearman(own, true), spearman(other, true)
    if not np.isfinite(agreements).all():
        return _Difference(Verdict.CANNOT_TELL, claim, "no order, since one side gives every image the same score")
    return _Difference(verdict, claim, "rank agreement {:.2f}, against {:.2f}".format(*agreements))


def conclude(
    own: np.ndarray, other: np.ndarray, other_name: str, labelled: Labelled, by_error_too: bool
) -> tuple[Verdict, str]:
    """The sentence has no full stop. Error means something only if the graders are people and `other` is a model."""
    unsure, images = f"Cannot tell whether it is better than {other_name}", f"{len(own):,} images"
    if (groups := len(set(labelled.groups))) < FEWEST_GROUPS:
        why = f"that takes at least {FEWEST_GROUPS} subjects or fingers, and these {images} are of {groups}"
        return Verdict.CANNOT_TELL, f"{unsure}: {why}"
    differences = [_in_order(own, other, labelled)]
    if by_error_too:
        differences.insert(0, _in_error(own, other, labelled))
    clear = [difference for difference in differences if difference.verdict is not Verdict.CANNOT_TELL]
    if not clear:
        figures = "; ".join(difference.figures for difference in differences)
        return Verdict.CANNOT_TELL, f"{unsure}: on {images}, the difference could be chance ({figures})"
    if clear[0].verdict is not clear[-1].verdict:
        return Verdict.CANNOT_TELL, f"{unsure}: on {images}, {clear[0]}, but {clear[-1]}"
    return clear[0].verdict, f"{clear[0].verdict} than {other_name}: on {images}, {' and '.join(map(str, clear))}"
