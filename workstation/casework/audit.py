"""Entries of the audit trail. Each one's hash covers the hash before it."""

import hashlib
import json
from typing import Any, NamedTuple


class Key(NamedTuple):
    """Names one fact: a field of the case, of an image or of a mark; with `examiner`, of that person's record."""

    kind: str
    number: int
    field: str
    examiner: str = ""


class Entry(NamedTuple):
    """`old` and `new` are JSON."""

    sequence: int
    time: str
    who: str
    action: str
    kind: str
    number: int
    field: str
    examiner: str
    old: str
    new: str
    hash: str = ""

    @property
    def key(self) -> Key:
        return Key(self.kind, self.number, self.field, self.examiner)

    def hash_after(self, previous: str) -> str:
        return hashlib.sha256(json.dumps([previous, *self[:-1]], default=repr).encode()).hexdigest()


def encode(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, allow_nan=False, sort_keys=True)


def storable(text: str) -> str:
    """A file name or an argument that is not valid Unicode is kept with its odd bytes spelled out."""
    return text.encode(errors="backslashreplace").decode()
