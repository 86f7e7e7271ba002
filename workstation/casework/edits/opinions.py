"""Edits to the examiner's own analysis."""

from collections.abc import Sequence
from dataclasses import dataclass

from workstation.casework import stored
from workstation.casework.analysis import COMPLEXITIES, SIGMAS, TEXT_FIELDS, VALUES, Opinion, Score
from workstation.casework.audit import Entry
from workstation.casework.edits.base import (
    Change,
    Edit,
    MarkEdit,
    Refusal,
    require_examiner,
    require_short,
    require_unsigned,
)
from workstation.casework.edits.comparing import with_late_points_orange
from workstation.casework.edits.draft import Draft
from workstation.casework.marks import Mark
from workstation.casework.markup import Markup
from workstation.casework.stored_processing import store_adjustments
from workstation.casework.view import View
from workstation.core.errors import UsageError
from workstation.processing.adjustments import Adjustments


@dataclass(frozen=True)
class Reveal(MarkEdit):
    action = "Reveal"

    def check(self, now: Mark) -> None:
        require_examiner(now)

    def write_to(self, now: Mark, draft: Draft) -> None:
        draft.disclose(now, "reveal")


@dataclass(frozen=True)
class GiveScore(MarkEdit):
    """It opens the mark, but not to a verifier, who stays blind until their whole analysis is signed."""

    given: int
    out_of: int = 100
    confidence: str = ""
    action = "Score"

    def check(self, now: Mark) -> None:
        if not 1 <= self.given <= self.out_of:
            raise UsageError(f"A score is a whole number from 1 to {self.out_of}.")
        if self.out_of not in (10, 100) or self.confidence not in SIGMAS:
            raise UsageError("A score is out of 10 or 100, and its confidence is high, medium or low.")
        require_unsigned(now)

    def write_to(self, now: Mark, draft: Draft) -> None:
        score = Score(now.examiner, self.given, self.out_of, self.confidence, draft.opinion_stamp(now))
        draft.append_own(now, "scores", stored.store_score(score))
        if not now.awaits_my_verification:
            draft.disclose(now, "score")

    def undoing(self, view: View, entries: Sequence[Entry]) -> list[Edit]:
        return [Refusal(f"A score cannot be undone. Give mark {self.mark.id} another one; both stay on record.")]


@dataclass(frozen=True)
class DecideValue(Change[str]):
    """An empty value takes the decision back. Earlier ones stay beside it."""

    action = "Decide value"

    def read(self, mark: Mark) -> str:
        return mark.analysis.value

    def check(self, now: Mark) -> None:
        if self.new and self.new not in VALUES:
            raise UsageError(f"A value is one of: {', '.join(VALUES)}.")
        require_unsigned(now)

    def write_to(self, now: Mark, draft: Draft) -> None:
        draft.append_own(now, "values", stored.store_value(Opinion(self.new, draft.opinion_stamp(now))))


@dataclass(frozen=True)
class Draw(Change[Markup]):
    """The last markup that may have been blind is kept beside the first that is not."""

    action: str = "Mark up"

    def read(self, mark: Mark) -> Markup:
        return mark.analysis.markup

    def check(self, now: Mark) -> None:
        require_unsigned(now)

    def write_to(self, now: Mark, draft: Draft) -> None:
        stamp, markups = draft.opinion_stamp(now), now.analysis.markups
        if not stamp.blind and len(markups) == 1 and markups[0].content and markups[0].stamp.blind is not False:
            draft.set_own(now, "first markup", stored.store_markup(markups[0]))
        markup = with_late_points_orange(draft.view, now, self.new)
        draft.set_own(now, "markup", stored.store_markup(Opinion(markup, stamp)))


@dataclass(frozen=True)
class Write(Change[str]):
    """`field` is one of `TEXT_FIELDS`."""

    field: str = "notes"
    action = "Record"

    def read(self, mark: Mark) -> str:
        assert self.field in TEXT_FIELDS
        return str(getattr(mark.analysis, self.field))

    def check(self, now: Mark) -> None:
        if self.field == "complexity" and self.new and self.new not in COMPLEXITIES:
            raise UsageError(f"A complexity is one of: {', '.join(COMPLEXITIES)}.")
        require_short(self.new)
        require_unsigned(now)

    def write_to(self, now: Mark, draft: Draft) -> None:
        draft.set_own(now, self.field, self.new or None)


@dataclass(frozen=True)
class Adjust(Change[Adjustments]):
    action = "Adjust"

    def read(self, mark: Mark) -> Adjustments:
        return mark.analysis.adjustments

    def guard(self, view: View) -> None:
        super().guard(view)
        if view.path:  # a quick look needs no name
            require_unsigned(view.mark(self.mark.id))

    def write_to(self, now: Mark, draft: Draft) -> None:
        draft.set_own(now, "adjustments", store_adjustments(self.new))
