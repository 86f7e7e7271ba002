"""What every edit has: a guard, a way to write it, and the edits that undo it."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Generic, TypeVar

from workstation.casework.audit import Entry
from workstation.casework.database import NOTHING_SAVED
from workstation.casework.edits.draft import Draft
from workstation.casework.marks import Mark
from workstation.casework.view import View
from workstation.core.errors import CaseError, UsageError

MAX_TEXT = 100_000
T = TypeVar("T")


class Edit(ABC):
    """Undoing and redoing apply edits too, so they pass the same guards."""

    @property
    @abstractmethod
    def action(self) -> str:
        """Its name in the audit trail."""

    @abstractmethod
    def guard(self, view: View) -> None:
        """Raises if the edit is not allowed. It runs while no one else can write."""

    @abstractmethod
    def write(self, draft: Draft) -> None: ...

    def undoing(self, view: View, entries: Sequence[Entry]) -> list["Edit"]:
        """Asked once it has been written, as `entries`."""
        return [Refusal(f"'{self.action}' stays on record, and cannot be undone.")]


@dataclass(frozen=True)
class Refusal(Edit):
    """Stands where there is no way back."""

    reason: str
    action = "Undo"

    def guard(self, view: View) -> None:
        raise CaseError(self.reason)

    def write(self, draft: Draft) -> None:
        raise CaseError(self.reason)


@dataclass(frozen=True)
class MarkEdit(Edit):
    """`mark` is the mark as the examiner saw it when making the edit."""

    mark: Mark

    def guard(self, view: View) -> None:
        now = view.mark(self.mark.id)
        require_unchanged(self.mark.is_removed, now.is_removed)
        require_unchanged(self.mark.outline, now.outline)
        require_unchanged(self.mark.examiner, now.examiner)
        self.check(now)

    def check(self, now: Mark) -> None:
        """What this kind of edit asks of the mark as it is now."""

    def write(self, draft: Draft) -> None:
        self.write_to(draft.view.mark(self.mark.id), draft)

    @abstractmethod
    def write_to(self, now: Mark, draft: Draft) -> None: ...


@dataclass(frozen=True)
class Change(MarkEdit, Generic[T]):
    """Puts `new` in the place of one thing about a mark, unless someone else has changed that meanwhile."""

    new: T

    @abstractmethod
    def read(self, mark: Mark) -> T: ...

    def guard(self, view: View) -> None:
        super().guard(view)
        require_unchanged(self.read(self.mark), self.read(view.mark(self.mark.id)))

    def write(self, draft: Draft) -> None:
        if self.new != self.read(self.mark):
            super().write(draft)

    def undoing(self, view: View, entries: Sequence[Entry]) -> list[Edit]:
        return [replace(self, mark=view.mark(self.mark.id), new=self.read(self.mark))]


def require_unchanged(seen: object, now: object) -> None:
    if seen != now:
        raise CaseError(f"{NOTHING_SAVED} This was changed meanwhile, perhaps in another window.")


def require_short(*texts: str) -> None:
    if any(len(text) > MAX_TEXT for text in texts):
        raise UsageError(f"A text can have at most {MAX_TEXT:,} characters. {NOTHING_SAVED}")


def require_words(text: str, question: str) -> None:
    require_short(text)
    if not text.strip():
        raise UsageError(question)


def require_examiner(mark: Mark) -> None:
    if not mark.examiner:
        raise UsageError("An examiner's name is needed for this.")


def require_unsigned(mark: Mark) -> None:
    """The examiner's own analysis must be open to change."""
    require_examiner(mark)
    if mark.analysis.signature:
        raise CaseError(f"You have signed your analysis of mark {mark.id}. To change it, reopen it with a reason.")
