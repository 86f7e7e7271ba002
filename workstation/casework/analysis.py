"""What one examiner records about one mark."""

import math
from dataclasses import dataclass
from typing import Generic, TypeVar, final

from workstation.casework.markup import Markup
from workstation.core.distribution import from_tenths
from workstation.core.scale import Scale
from workstation.processing.adjustments import Adjustments

VALUES = {
    "identification": "Value for identification",
    "exclusion": "Value for exclusion only",
    "none": "No value",
    "not_a_print": "Not a print",
}
COMPLEXITIES = {"non_complex": "Not complex", "complex": "Complex"}
TEXT_FIELDS = ("complexity", "substrate", "development", "notes")
SIGMAS = {"": 1.0, "high": 3.0, "medium": 6.0, "low": 12.0}
REVIEW_GAP = 30
T = TypeVar("T")


@dataclass(frozen=True)
class Stamp:
    """When something was recorded. `entry` is its place in the audit trail.

    For an opinion, `blind` says that these pixels' results had not been shown to its examiner, and is None where
    format 1 did not record that. `shared_account` says that they had been shown to another name on the same account.
    """

    time: str
    account: str = ""
    entry: int = 0
    blind: bool | None = None
    shared_account: bool = False

    @property
    def blindness(self) -> str:
        if self.blind is None:
            return "not recorded whether blind"
        if not self.blind:
            return "not blind"
        return "blind, on a shared account" if self.shared_account else "blind"


@dataclass(frozen=True)
class Opinion(Generic[T]):
    content: T
    stamp: Stamp


@final
@dataclass(frozen=True)
class Score:
    """`given` is on a scale up to `out_of`, which is 10 or 100."""

    examiner: str
    given: int
    out_of: int
    confidence: str
    stamp: Stamp

    @property
    def score(self) -> float:
        return self.given if self.out_of == 100 else from_tenths(self.given)[0]

    @property
    def sigma(self) -> float:
        own = SIGMAS[self.confidence]
        return own if self.out_of == 100 else math.hypot(own, from_tenths(self.given)[1])

    def __str__(self) -> str:
        confidence = f", {self.confidence} confidence" if self.confidence else ""
        return f"{self.given} of {self.out_of}{confidence}, {self.stamp.blindness}"


@dataclass(frozen=True)
class Signature:
    """Keeps the analysis as it was signed, also once that has been `reopened` for a `reason`."""

    analysis: "Analysis"
    stamp: Stamp
    reopened: Stamp | None = None
    reason: str = ""


@dataclass(frozen=True)
class Analysis:
    """Of `scores`, `values` and `markups` the last one stands, and none before it is ever dropped.

    A markup changes with every point, so `markups` has at most two: the one made blind, and the present one.
    """

    examiner: str
    scores: tuple[Score, ...] = ()
    values: tuple[Opinion[str], ...] = ()
    markups: tuple[Opinion[Markup], ...] = ()
    complexity: str = ""
    substrate: str = ""
    development: str = ""
    notes: str = ""
    adjustments: Adjustments = Adjustments()  # noqa: RUF009 (it is frozen)
    signatures: tuple[Signature, ...] = ()

    @property
    def score(self) -> Score | None:
        return self.scores[-1] if self.scores else None

    @property
    def value(self) -> str:
        return self.values[-1].content if self.values else ""

    @property
    def markup(self) -> Markup:
        return self.markups[-1].content if self.markups else Markup()

    @property
    def signature(self) -> Signature | None:
        """The one that stands, and locks the analysis."""
        return self.signatures[-1] if self.signatures and not self.signatures[-1].reopened else None

    @property
    def is_empty(self) -> bool:
        """Adjustments alone are a way of looking, and no opinion."""
        has_text = any(getattr(self, name) for name in TEXT_FIELDS)
        return not (self.scores or self.values or has_text or any(markup.content for markup in self.markups))

    def scores_in_words(self) -> list[str]:
        return _latest_first([str(score) for score in self.scores])

    def values_in_words(self) -> list[str]:
        return _latest_first([f"{VALUES.get(v.content, 'Taken back')}, {v.stamp.blindness}" for v in self.values])

    def markups_in_words(self, scale: Scale | None) -> dict[str, list[str]]:
        """By subject. What has not changed since the first markup is as blind as that was."""
        histories: dict[str, list[Opinion[str]]] = {}
        for markup in self.markups or [Opinion(Markup(), Stamp(""))]:
            for subject, words in markup.content.in_words(scale and scale.pixels_per_mm).items():
                history = histories.setdefault(subject, [])
                if self._differs(subject, markup) if history else words:
                    history.append(Opinion(words or "Taken back", markup.stamp))
        return {
            subject: _latest_first([f"{one.content}; {one.stamp.blindness}" for one in history])
            for subject, history in histories.items()
        }

    def _differs(self, subject: str, later: Opinion[Markup]) -> bool:
        return later.content.parts()[subject] != self.markups[0].content.parts()[subject]


def _latest_first(opinions: list[str]) -> list[str]:
    """No opinion is ever shown without those before it."""
    return opinions[-1:] + [f"Earlier: {opinion}" for opinion in reversed(opinions[:-1])]


def review_reason(analyses: list[Analysis], model_quality: float | None) -> str:
    """Why a second look is called for, or nothing."""
    scores = [analysis.score.score for analysis in analyses if analysis.score]
    if scores and max(scores) - min(scores) >= REVIEW_GAP:
        return f"Examiners' scores differ by {max(scores) - min(scores):.0f} points."
    if len({analysis.value for analysis in analyses if analysis.value}) > 1:
        return "Examiners' value decisions differ."
    gap = max((abs(score - model_quality) for score in scores), default=0) if model_quality is not None else 0
    return f"An examiner and the model differ by {gap:.0f} points." if gap >= REVIEW_GAP else ""
