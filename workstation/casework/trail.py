"""The audit trail in words, as one examiner may read it."""

import json
from typing import Any

from workstation.casework.audit import Entry
from workstation.casework.case import Case

HEADER = ("No.", "Time (UTC)", "Who", "What", "Old value", "New value")
_WITHHELD = "(withheld: blind scoring)"


def _in_words(value: Any) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{name} {_in_words(part)}" for name, part in value.items())
    if isinstance(value, list):
        return "; ".join(f"({_in_words(part)})" if isinstance(part, dict | list) else _in_words(part) for part in value)
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "none" if value is None else f"{value:.6g}" if isinstance(value, float) else str(value)


def _is_withheld(case: Case, entry: Entry) -> bool:
    from_others = entry.field.startswith(("assessment", "verdict")) or entry.examiner not in ("", case.examiner)
    return entry.kind == "mark" and from_others and not case.may_see(case.mark(entry.number))


def entry_row(case: Case, entry: Entry) -> tuple[str, ...]:
    """Of a list, such as minutiae, only the items that changed are given."""
    subject = entry.kind if entry.kind == "case" else f"{entry.kind} {entry.number}"
    old, new = json.loads(entry.old), json.loads(entry.new)
    if isinstance(old, list) and isinstance(new, list) and entry.field != "outline":
        gone, come = [item for item in old if item not in new], [item for item in new if item not in old]
        old, new = gone or None, come or None
    values = (_WITHHELD, _WITHHELD) if _is_withheld(case, entry) else (_in_words(old), _in_words(new))
    time = entry.time.replace("T", " ").removesuffix("Z")
    return str(entry.sequence), time, entry.who, f"{entry.action}: {subject}, {entry.field}", *values
