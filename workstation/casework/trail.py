"""The audit trail in words, as one examiner may read it."""

import json
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from workstation.casework.audit import Entry
from workstation.casework.known import stored as known_forms
from workstation.casework.known.trail import sentence
from workstation.casework.view import View

HEADER = ("No.", "Time (UTC)", "Who", "What", "Old value", "New value")
WITHHELD = "(withheld: blind scoring)"
# Any other field is withheld while blind, so that a new one cannot leak by oversight.
_SHARED_FIELDS = {"image": ("source", "scale", "exhibit"), "mark": ("image", "listed", "outline", "label", "exhibit")}
_SHARED_KINDS = ("case", "exhibit", "output", known_forms.PERSON, known_forms.PRINT)
# A stamp's own number, the copy that a signature keeps, and the cells of a clarity map, which the report draws.
_SAID_ELSEWHERE = ("entry", "analysis", "rows")


def _in_words(value: Any) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{name} {_in_words(part)}" for name, part in value.items() if name not in _SAID_ELSEWHERE)
    if isinstance(value, list):
        return "; ".join(f"({_in_words(part)})" if isinstance(part, dict | list) else _in_words(part) for part in value)
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return f"{value:.6g}"
    return "none" if value is None else str(value)


def _changes(old: Any, new: Any) -> tuple[Any, Any]:
    """Of a list of records, such as minutiae, only those that went or came."""
    if isinstance(old, dict) and isinstance(new, dict):
        parts = {name: _changes(old.get(name), new.get(name)) for name in old | new}
        return {name: pair[0] for name, pair in parts.items()}, {name: pair[1] for name, pair in parts.items()}
    if isinstance(old, list) and isinstance(new, list) and all(isinstance(item, dict) for item in old + new):
        return [item for item in old if item not in new] or None, [item for item in new if item not in old] or None
    return old, new


@dataclass(frozen=True)
class Line:
    """One entry. It is put into words only when it is looked at."""

    _view: View
    _entry: Entry

    @property
    def sequence(self) -> int:
        return self._entry.sequence

    @property
    def hash(self) -> str:
        return self._entry.hash

    @property
    def is_about_the_case(self) -> bool:
        return self._entry.kind in _SHARED_KINDS

    def is_about(self, mark_ids: Collection[int], image_ids: Collection[int]) -> bool:
        numbers = {"mark": mark_ids, known_forms.COMPARISON: mark_ids, "image": image_ids}
        return self._entry.number in numbers.get(self._entry.kind, ())

    def _is_withheld(self) -> bool:
        entry, view = self._entry, self._view
        if self.is_about_the_case or entry.field in _SHARED_FIELDS.get(entry.kind, ()):
            return False
        if entry.examiner and entry.examiner == view.examiner:
            return False
        if entry.kind == "mark":
            return not view.mark(entry.number).is_open
        return view.is_blind and not any(mark.is_open and not mark.outline for mark in view.marks_on(entry.number))

    def cells(self) -> tuple[str, ...]:
        """Under `HEADER`. The name of a withheld action is left out too, since it would let minutiae be counted."""
        entry = self._entry
        subject = entry.kind if entry.kind == "case" else f"{entry.kind} {entry.number}"
        time = entry.time.replace("T", " ").removesuffix("Z")
        who = f"{entry.who}, account {entry.account}" if entry.account else entry.who
        if entry.kind in known_forms.KINDS:
            if words := sentence(self._view, entry):
                return str(entry.sequence), time, who, entry.action, "", words
            return str(entry.sequence), time, who, f"Mark {entry.number}", WITHHELD, WITHHELD
        if self._is_withheld():
            return str(entry.sequence), time, who, subject.capitalize(), WITHHELD, WITHHELD
        old, new = _changes(json.loads(entry.old), json.loads(entry.new))
        what = f"{entry.action}: {subject}, {entry.field}"
        return str(entry.sequence), time, who, what, _in_words(old), _in_words(new)
