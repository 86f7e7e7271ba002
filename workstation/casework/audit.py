"""Entries of the audit trail. Each one's hash covers the hash before it."""

import getpass
import hashlib
import json
from typing import Any, NamedTuple

PROGRAM = "(program)"  # who, for what nobody asked for by name: assessments, verdicts and migrations


class Key(NamedTuple):
    """Names one fact: a field of the case, or of a numbered thing in it. With `examiner`, it is that person's own."""

    kind: str
    number: int
    field: str
    examiner: str = ""


class Entry(NamedTuple):
    """`old` and `new` are JSON. Entries written in format 1 have no `account`."""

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
    hash: str
    account: str | None = None

    @property
    def key(self) -> Key:
        return Key(self.kind, self.number, self.field, self.examiner)

    def hash_after(self, previous: str) -> str:
        *columns, _hash, account = self
        if account is not None:
            columns.append(account)
        return hashlib.sha256(json.dumps([previous, *columns], default=repr).encode()).hexdigest()


def system_account() -> str:
    try:
        return storable(getpass.getuser())
    except (KeyError, OSError):  # a container can run under a number that has no name
        return "unknown"


def encode(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, allow_nan=False, sort_keys=True)


def storable(text: str) -> str:
    """A file name or an argument that is not valid Unicode is kept with its odd bytes spelled out."""
    return text.encode(errors="backslashreplace").decode()
