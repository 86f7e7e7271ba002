"""Edits to people and their known prints. Once a conclusion rests on them, they stay as they are."""

from collections.abc import Sequence
from dataclasses import dataclass

from workstation.casework.audit import Entry, Key
from workstation.casework.edits.base import Edit, require_unchanged
from workstation.casework.edits.draft import Draft
from workstation.casework.known import stored as forms
from workstation.casework.known.prints import FINGERS, ROLES, KnownPrint, Person
from workstation.casework.view import View, tidy_name
from workstation.core.errors import CaseError, UsageError

_LONGEST_NAME = 200


def _require_name(name: str) -> None:
    if not 1 <= len(name) <= _LONGEST_NAME:
        raise UsageError(f"Known prints need their person's name or reference, of at most {_LONGEST_NAME} characters.")


def _require_role(name: str, role: str) -> None:
    if role not in ROLES:
        raise UsageError(f"Give the role of {name}: {' or '.join(ROLES)}.")


def require_person(view: View, name: str, role: str) -> None:
    """A new one, or one whom the case knows in that role."""
    _require_name(name)
    person = view.known.find_person(name)
    if not person:
        _require_role(name, role)
    elif role and role != person.role:
        raise UsageError(f"The case has {person} already. Another person needs another name or reference.")


def require_finger(position: int) -> None:
    if position not in FINGERS:
        raise UsageError(f"A finger's position is from 0 (not known) to {max(FINGERS)}.")


def _require_no_conclusion(view: View, person: Person, consequence: str) -> None:
    if view.known.is_concluded_on(person):
        raise CaseError(f"A conclusion rests on the prints of {person.name}, so {consequence}")


@dataclass(frozen=True)
class DescribePerson(Edit):
    old: Person
    name: str
    role: str
    action = "Describe person"

    def guard(self, view: View) -> None:
        name = tidy_name(self.name)
        _require_name(name)
        _require_role(name, self.role)
        require_unchanged(self.old, view.known.person(self.old.id))
        if view.known.find_person(name) not in (None, self.old):
            raise UsageError(f"The case has another person named '{name}'.")
        if name != self.old.name:
            _require_no_conclusion(view, self.old, "the name stays.")

    def write(self, draft: Draft) -> None:
        draft.transaction.set(Key(forms.PERSON, self.old.id, "name"), tidy_name(self.name))
        draft.transaction.set(Key(forms.PERSON, self.old.id, "role"), self.role)

    def undoing(self, view: View, entries: Sequence[Entry]) -> list[Edit]:
        return [DescribePerson(view.known.person(self.old.id), self.old.name, self.old.role)]


@dataclass(frozen=True)
class SetFinger(Edit):
    known: KnownPrint
    position: int
    source: str = "examiner"
    action = "Set finger"

    def guard(self, view: View) -> None:
        require_finger(self.position)
        require_unchanged(self.known, view.known.print(self.known.id))
        _require_no_conclusion(view, self.known.person, "their fingers stay.")

    def write(self, draft: Draft) -> None:
        draft.transaction.set(Key(forms.PRINT, self.known.id, "finger"), forms.store_finger(self.position, self.source))

    def undoing(self, view: View, entries: Sequence[Entry]) -> list[Edit]:
        return [SetFinger(view.known.print(self.known.id), self.known.finger, self.known.finger_source)]


@dataclass(frozen=True)
class RemovePrint(Edit):
    """Takes the print off the list, or with False puts it back. Its original stays in the case."""

    known: KnownPrint
    is_removed: bool = True
    action = "Remove known print"

    def guard(self, view: View) -> None:
        require_unchanged(self.known, view.known.print(self.known.id))
        _require_no_conclusion(view, self.known.person, "they stay.")

    def write(self, draft: Draft) -> None:
        draft.transaction.set(Key(forms.PRINT, self.known.id, "listed"), not self.is_removed)

    def undoing(self, view: View, entries: Sequence[Entry]) -> list[Edit]:
        return [RemovePrint(view.known.print(self.known.id), self.known.is_removed)]
