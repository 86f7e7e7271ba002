"""Better, worse or cannot tell: the one rule by which every long job concludes."""

from enum import StrEnum

from trainer.evaluation.statistics import Estimate

FEWEST_GROUPS = 8  # with fewer, a bootstrap interval is too narrow to trust


class Verdict(StrEnum):
    BETTER = "Better"
    WORSE = "Worse"
    CANNOT_TELL = "Cannot tell"


def verdict_of(gain: Estimate) -> Verdict:
    """`gain` is a difference measured on the same images. It counts only if its whole interval is on one side."""
    if gain["low"] is not None and gain["low"] > 0:
        return Verdict.BETTER
    if gain["high"] is not None and gain["high"] < 0:
        return Verdict.WORSE
    return Verdict.CANNOT_TELL
