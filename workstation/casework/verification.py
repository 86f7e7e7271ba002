"""Checks a case against its own audit trail."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass

from workstation.casework.audit import Key
from workstation.casework.case import Case
from workstation.casework.store import Store
from workstation.core.progress import Progress, counted, unwatched


@dataclass(frozen=True)
class Verification:
    problems: list[str]
    entries: int
    last_hash: str

    def __str__(self) -> str:
        if self.problems:
            more = [f"... and {len(self.problems) - 20} more."] * (len(self.problems) > 20)
            return "\n".join(["The case has been altered or damaged:", *self.problems[:20], *more])
        return f"The originals and all {self.entries:,} audit entries are intact. Last hash: {self.last_hash}"


def check_trail(store: Store) -> Verification:
    """Replays the trail, which must lead to exactly the facts that the case holds."""
    with store.reading():
        entries, facts = list(store.entries()), store.query("SELECT * FROM facts")
        end = store.query("SELECT * FROM chain_end")
    problems, sequence, previous = [], 0, ""
    replayed: dict[Key, str] = {}
    for entry in entries:
        if entry.sequence != sequence + 1:
            problems.append(f"Audit entry {sequence + 1} has been removed.")
        elif entry.hash != entry.hash_after(previous):
            problems.append(f"Audit entry {entry.sequence} has been changed or moved.")
        replayed[entry.key], sequence, previous = entry.new, entry.sequence, entry.hash
    if end != [(sequence, previous)] or not entries:
        problems.append("The audit trail does not end where it should: its last entries were removed or changed.")
    stored = {Key(*key): value for *key, value in facts}
    differing = [key for key in {**stored, **replayed} if stored.get(key) != replayed.get(key)]
    problems += [f"The {key.field} of {key.kind} {key.number} is not what the audit trail says." for key in differing]
    return Verification(problems, sequence, previous)


def _check_contents(case: Case, progress: Progress) -> Iterator[str]:
    names = {}
    for mark in case.marks(with_removed=True):
        names[mark.source.sha256] = f"The original {mark.source.file_name}"
        names |= {stored["content"]: f"An assessment of mark {mark.id}" for stored in mark.results("assessment")}
    for sha256, name in counted(names.items(), len(names), "Checking the case", progress):
        digest = hashlib.sha256()
        for part in case.store.parts(sha256):
            digest.update(part)
        if digest.hexdigest() != sha256:
            yield f"{name} has been changed or removed."


def verify(case: Case, progress: Progress = unwatched) -> Verification:
    trail = check_trail(case.store)
    try:
        trail.problems.extend(_check_contents(case, progress))
    except (KeyError, TypeError):
        trail.problems.append("Some records are so changed that their originals cannot be checked.")
    return trail
