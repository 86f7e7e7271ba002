"""What an examiner records about a mark."""

import math
from dataclasses import dataclass
from typing import final

from workstation.core.distribution import from_tenths
from workstation.core.errors import UsageError
from workstation.core.minutia import Minutia, MinutiaType

VALUES = {
    "identification": "Value for identification",
    "exclusion": "Value for exclusion only",
    "none": "No value",
    "not_a_print": "Not a print",
}
COMPLEXITIES = {"non_complex": "Not complex", "complex": "Complex"}
SIGMAS = {"": 1.0, "high": 3.0, "medium": 6.0, "low": 12.0}
REVIEW_GAP = 30


@final
@dataclass(frozen=True)
class Score:
    """`given` is on a scale up to `out_of`, which is 10 or 100."""

    examiner: str
    given: int
    out_of: int
    confidence: str
    blind: bool
    time: str

    def __post_init__(self) -> None:
        if not 1 <= self.given <= self.out_of:
            raise UsageError(f"A score is a whole number from 1 to {self.out_of}.")

    @property
    def score(self) -> float:
        return self.given if self.out_of == 100 else from_tenths(self.given)[0]

    @property
    def sigma(self) -> float:
        own = SIGMAS[self.confidence]
        return own if self.out_of == 100 else math.hypot(own, from_tenths(self.given)[1])

    def __str__(self) -> str:
        confidence = f", {self.confidence} confidence" if self.confidence else ""
        return f"{self.given} of {self.out_of}{confidence}, {'blind' if self.blind else 'not blind'}"


@dataclass(frozen=True)
class ExaminerMinutia:
    """`colour` is the examiner's confidence. `adopted` says that it began as the machine's."""

    x: float
    y: float
    angle: float
    type: MinutiaType = "ending"
    colour: str = "green"
    adopted: bool = False

    @property
    def minutia(self) -> Minutia:
        return Minutia(self.x, self.y, self.angle, self.type, {"green": 0.9, "yellow": 0.6, "red": 0.3}[self.colour])


@dataclass(frozen=True)
class Record:
    """`scores` holds every score that this examiner gave; the last one stands."""

    examiner: str
    scores: tuple[Score, ...] = ()
    value: str = ""
    complexity: str = ""
    substrate: str = ""
    development: str = ""
    notes: str = ""
    minutiae: tuple[ExaminerMinutia, ...] = ()

    @property
    def score(self) -> Score | None:
        return self.scores[-1] if self.scores else None

    @property
    def is_empty(self) -> bool:
        return self == Record(self.examiner)


def review_reason(records: list[Record], model_quality: float | None) -> str:
    """Why a second look is called for, or nothing."""
    scores = [record.score.score for record in records if record.score]
    if scores and max(scores) - min(scores) >= REVIEW_GAP:
        return f"Examiners' scores differ by {max(scores) - min(scores):.0f} points."
    if len({record.value for record in records if record.value}) > 1:
        return "Examiners' value decisions differ."
    gap = max((abs(score - model_quality) for score in scores), default=0) if model_quality is not None else 0
    return f"An examiner and the model differ by {gap:.0f} points." if gap >= REVIEW_GAP else ""
