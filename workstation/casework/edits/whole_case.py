"""Edits to the case as a whole."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass

from workstation.casework.audit import Entry, Key
from workstation.casework.edits.base import Edit, require_short, require_unchanged
from workstation.casework.edits.draft import Draft
from workstation.casework.marks import Exhibit
from workstation.casework.view import Details, View, tidy_name
from workstation.core.errors import UsageError


@dataclass(frozen=True)
class SetDetails(Edit):
    old: Details
    new: Details
    action = "Edit case"

    def guard(self, view: View) -> None:
        require_short(*astuple(self.new))
        require_unchanged(self.old, view.details)

    def write(self, draft: Draft) -> None:
        new = self.new
        for field, text in {"number": new.number, "exhibits": new.exhibits, "lab": new.lab, "notes": new.notes}.items():
            draft.transaction.set(Key("case", 0, field), text)

    def undoing(self, view: View, entries: Sequence[Entry]) -> list[Edit]:
        return [SetDetails(view.details, self.old)]


@dataclass(frozen=True)
class SetBlind(Edit):
    """The marks that a case held while it was not blind have been shown to everyone."""

    is_blind: bool
    action = "Change blind scoring"

    def guard(self, view: View) -> None:
        require_unchanged(not self.is_blind, view.is_blind)

    def write(self, draft: Draft) -> None:
        if self.is_blind:
            draft.disclose_all(examiner="", account="", cause="not blind")
        draft.transaction.set(Key("case", 0, "blind"), self.is_blind)


@dataclass(frozen=True)
class DescribeExhibit(Edit):
    old: Exhibit
    name: str
    description: str
    action = "Describe exhibit"

    def guard(self, view: View) -> None:
        require_short(self.name, self.description)
        require_unchanged(self.old, view.find_exhibit(self.old.name))
        if not tidy_name(self.name):
            raise UsageError("An exhibit needs a name.")
        if view.find_exhibit(self.name) not in (None, self.old):
            raise UsageError(f"The case has another exhibit named '{self.name}'.")

    def write(self, draft: Draft) -> None:
        draft.transaction.set(Key("exhibit", self.old.id, "name"), tidy_name(self.name))
        draft.transaction.set(Key("exhibit", self.old.id, "description"), self.description or None)

    def undoing(self, view: View, entries: Sequence[Entry]) -> list[Edit]:
        now = next(exhibit for exhibit in view.exhibits() if exhibit.id == self.old.id)
        return [DescribeExhibit(now, self.old.name, self.old.description)]
