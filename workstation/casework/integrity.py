"""Checks a case against its own audit trail."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass

from workstation.casework import stored
from workstation.casework.audit import Key
from workstation.casework.known.stored import PRINT
from workstation.casework.store import Store
from workstation.core.progress import Progress, counted

_MOST_PROBLEMS_SHOWN = 20


@dataclass(frozen=True)
class Integrity:
    problems: list[str]
    entries: int
    last_hash: str

    def __str__(self) -> str:
        if not self.problems:
            return f"The originals and all {self.entries:,} audit entries are intact. Last hash: {self.last_hash}"
        lines = ["The case has been altered or damaged:", *self.problems[:_MOST_PROBLEMS_SHOWN]]
        if len(self.problems) > _MOST_PROBLEMS_SHOWN:
            lines.append(f"... and {len(self.problems) - _MOST_PROBLEMS_SHOWN} more.")
        return "\n".join(lines)


def check_trail(store: Store) -> Integrity:
    """Replays the trail, which must lead to exactly the facts that the case holds."""
    with store.reading():
        entries, facts = list(store.entries()), store.query("SELECT * FROM facts")
        end = store.query("SELECT * FROM chain_end")
    problems, sequence, previous = [], 0, ""
    replayed: dict[Key, str] = {}
    differing = []
    for entry in entries:
        if entry.sequence != sequence + 1:
            problems.append(f"Audit entry {sequence + 1} has been removed.")
        elif entry.hash != entry.hash_after(previous):
            problems.append(f"Audit entry {entry.sequence} has been changed or moved.")
        if entry.old != replayed.get(entry.key, "null"):  # or an honest edit would cover up a forged fact
            differing.append(entry.key)
        replayed[entry.key], sequence, previous = entry.new, entry.sequence, entry.hash
    if end != [(sequence, previous)] or not entries:
        problems.append("The audit trail does not end where it should: its last entries were removed or changed.")
    held = {Key(*key): value for *key, value in facts}
    differing += [key for key in held | replayed if held.get(key) != replayed.get(key)]
    problems += [f"The {key.field} of {key.kind} {key.number} is not what the audit trail says." for key in differing]
    return Integrity(problems, sequence, previous)


def _check_contents(store: Store, progress: Progress) -> Iterator[str]:
    names = {}
    for number in store.numbers("image"):
        source = stored.read_source(store.fields("image", number)["source", ""])
        names[source.sha256] = f"The original {source.file_name}"
    for number in store.numbers("mark"):
        for assessment in stored.read_numbered(store.fields("mark", number), "assessment"):
            names[assessment["content"]] = f"An assessment of mark {number}"
    for number in store.numbers(PRINT):
        fields = store.fields(PRINT, number)
        names[fields["source", ""]["sha256"]] = f"The original of known print {number}"
        names[fields["assessment", ""]["content"]] = f"The assessment of known print {number}"
    for sha256, name in counted(names.items(), len(names), "Checking the case", progress):
        digest = hashlib.sha256()
        for part in store.parts(sha256):
            digest.update(part)
        if digest.hexdigest() != sha256:
            yield f"{name} has been changed or removed."


def check(store: Store, progress: Progress) -> Integrity:
    found = check_trail(store)
    try:
        found.problems.extend(_check_contents(store, progress))
    except (KeyError, TypeError, AttributeError):
        found.problems.append("Some records are so changed that their originals cannot be checked.")
    return found
