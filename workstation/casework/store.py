"""A case's facts, held in memory and changed only together with an audit entry."""

import hashlib
import json
import sqlite3
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from workstation.casework.audit import Entry, Key, encode, storable
from workstation.casework.database import explaining
from workstation.core.errors import CaseError
from workstation.core.progress import now

_PART_BYTES = 4 * 2**20
_PAGE = 2000
Fields = Mapping[tuple[str, str], Any]


class Store:
    """Safe to use from several threads, and beside other processes: their edits arrive through the trail."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self.connection = connection
        self.listeners: list[Callable[[list[Entry]], None]] = []
        self._lock = threading.RLock()
        self._facts: dict[str, dict[int, Fields]] = {"case": {}, "image": {}, "mark": {}}
        with self.reading():
            self._sequence, self._hash = self._chain_end()
            try:
                self._remember((key, value) for *key, value in connection.execute("SELECT * FROM facts"))
            except (ValueError, TypeError, KeyError) as error:
                raise CaseError("The case file is damaged: one of its records cannot be read.") from error

    def close(self) -> None:
        with self._lock:
            self.connection.close()

    def copy_to(self, path: Path) -> None:
        with self._lock, explaining(f"{path} cannot be written."), closing(sqlite3.connect(path)) as copy:
            self.connection.backup(copy)

    def _chain_end(self) -> tuple[int, str]:
        return self.connection.execute("SELECT * FROM chain_end").fetchone() or (0, "")

    def _remember(self, facts: Iterable[tuple[Sequence[Any], str]]) -> None:
        """Each subject is replaced whole, images first, so that other threads can read without the lock."""
        changed: dict[tuple[str, int], dict[tuple[str, str], Any]] = {}
        for (kind, number, field, examiner), value in facts:
            if (kind, number) not in changed:
                changed[kind, number] = dict(self.fields(kind, number))
            changed[kind, number][field, examiner] = json.loads(value)
        for kind, number in sorted(changed):
            self._facts[kind][number] = changed[kind, number]

    def numbers(self, kind: str) -> list[int]:
        return list(self._facts[kind])

    def next_number(self, kind: str) -> int:
        return next(reversed(self._facts[kind]), 0) + 1

    def fields(self, kind: str, number: int) -> Fields:
        return self._facts[kind].get(number, {})

    def get(self, key: Key, default: Any = None) -> Any:
        value = self.fields(key.kind, key.number).get((key.field, key.examiner))
        return default if value is None else value

    def query(self, sql: str, *values: Any) -> list[Any]:
        with self._lock, explaining("The case cannot be read."):
            return self.connection.execute(sql, values).fetchall()

    @contextmanager
    def reading(self) -> Iterator[None]:
        """All queries inside see the same moment."""
        with self._lock, explaining("The case cannot be read."), self.connection:
            self.connection.execute("BEGIN")
            yield

    def entries(self, after: int = 0) -> Iterator[Entry]:
        while page := self.query("SELECT * FROM audit WHERE sequence > ? ORDER BY sequence LIMIT ?", after, _PAGE):
            yield from map(Entry._make, page)
            after = page[-1][0]

    def catch_up(self) -> list[Entry]:
        """Takes in the entries written since the last look, and tells the listeners."""
        with self._lock:
            fresh = list(self.entries(self._sequence))
            self._remember((entry.key, entry.new) for entry in fresh)
            if fresh:
                self._sequence, self._hash = fresh[-1].sequence, fresh[-1].hash
        for listener in self.listeners if fresh else ():
            listener(fresh)
        return fresh

    def look_for_outside_changes(self) -> bool:
        """Never waits, so that a window can ask from a timer."""
        if not self._lock.acquire(blocking=False):
            return False
        try:
            [(patience,)] = self.query("PRAGMA busy_timeout")
            self.query("PRAGMA busy_timeout = 0")
            try:
                return bool(self.catch_up())
            except CaseError:
                return False
            finally:
                self.query(f"PRAGMA busy_timeout = {patience}")
        finally:
            self._lock.release()

    @contextmanager
    def transaction(self, who: str, action: str) -> Iterator["Transaction"]:
        """When the block ends without an error, everything in it is on the disk."""
        with self._lock:
            with explaining("Nothing was saved."), self.connection:
                self.connection.execute("BEGIN IMMEDIATE")
                self.catch_up()
                yield Transaction(self.connection, storable(who), action, self._sequence, self._hash)
            self.catch_up()

    def parts(self, sha256: str) -> Iterator[bytes]:
        number = 0
        while rows := self.query(
            "SELECT CAST(data AS BLOB) FROM contents WHERE sha256 = ? AND part = ?", sha256, number
        ):
            yield rows[0][0] or b""
            number += 1

    def content(self, sha256: str, name: str) -> bytes:
        data = b"".join(self.parts(sha256))
        if hashlib.sha256(data).hexdigest() != sha256:
            raise CaseError(f"{name} has been changed inside the case: it no longer has its recorded SHA-256.")
        return data


class Transaction:
    def __init__(self, connection: sqlite3.Connection, who: str, action: str, sequence: int, last_hash: str) -> None:
        self.connection, self._who, self._action = connection, who, action
        self._sequence, self._hash = sequence, last_hash
        self.entries: list[Entry] = []

    def set(self, key: Key, value: Any) -> None:
        where = "kind = ? AND number = ? AND field = ? AND examiner = ?"
        (old,) = self.connection.execute(f"SELECT value FROM facts WHERE {where}", key).fetchone() or ("null",)
        new = storable(encode(value))
        if new == old:
            return
        entry = Entry(self._sequence + 1, now(), self._who, self._action, *key, old, new)
        entry = entry._replace(hash=entry.hash_after(self._hash))
        self._sequence, self._hash = entry.sequence, entry.hash
        self.connection.execute("INSERT OR REPLACE INTO facts VALUES (?, ?, ?, ?, ?)", (*key, new))
        self.connection.execute("INSERT INTO audit VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", entry)
        self.connection.execute("UPDATE chain_end SET sequence = ?, hash = ?", (self._sequence, self._hash))
        self.entries.append(entry)

    def keep(self, data: bytes) -> str:
        """Stores bytes under their SHA-256, in parts, since SQLite limits one value to a gigabyte."""
        sha256, view = hashlib.sha256(data).hexdigest(), memoryview(data)
        parts = [view[start : start + _PART_BYTES] for start in range(0, len(data), _PART_BYTES)]
        rows = ((sha256, number, part) for number, part in enumerate(parts))
        self.connection.executemany("INSERT OR IGNORE INTO contents VALUES (?, ?, ?)", rows)
        return sha256
