"""A case's facts, held in memory and changed only together with an audit entry."""

import hashlib
import json
import sqlite3
import threading
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, closing, contextmanager
from pathlib import Path
from typing import Any

from workstation.casework import migration
from workstation.casework.audit import PROGRAM, Entry, Key, encode, storable, system_account
from workstation.casework.database import FORMAT_VERSION, NOTHING_SAVED, explaining, format_version
from workstation.core.errors import CaseError
from workstation.core.progress import now

_PART_BYTES = 4 * 2**20
_PAGE = 2000
Fields = Mapping[tuple[str, str], Any]
_NO_FIELDS: Fields = {}


class Store:
    """Safe to use from several threads, and beside other processes: their edits arrive through the trail.

    An older case is read as if it had been migrated. Its file is migrated together with the first edit.
    """

    def __init__(self, connection: sqlite3.Connection) -> None:
        self.connection = connection
        self.listeners: list[Callable[[list[Entry]], None]] = []
        self._lock = threading.RLock()
        self._facts: dict[str, dict[int, Fields]] = defaultdict(dict)
        with self.reading():
            self._sequence, self._hash = self._chain_end()
            self._remember(connection.execute("SELECT * FROM facts").fetchall())
            self._read_as_migrated()

    def close(self) -> None:
        with self._lock:
            self.connection.close()

    def copy_to(self, path: Path) -> None:
        with self._lock, explaining(f"{path} cannot be written."), closing(sqlite3.connect(path)) as copy:
            self.connection.backup(copy)

    def _chain_end(self) -> tuple[int, str]:
        return self.connection.execute("SELECT * FROM chain_end").fetchone() or (0, "")

    def _read_as_migrated(self) -> None:
        if format_version(self.connection) < FORMAT_VERSION:
            self._remember([(*key, encode(value)) for key, value in migration.new_facts(self.connection)])

    def _remember(self, facts: Sequence[Sequence[Any]]) -> None:
        """Takes rows as in the table of facts.

        Each subject is replaced whole, images before marks, so that other threads can read without the lock.
        """
        changed: dict[tuple[str, int], dict[tuple[str, str], Any]] = {}
        try:
            values = json.loads(f"[{','.join(fact[-1] for fact in facts)}]")  # far quicker than one by one
            for (kind, number, field, examiner, _), value in zip(facts, values, strict=True):
                if (kind, number) not in changed:
                    changed[kind, number] = dict(self.fields(kind, number))
                changed[kind, number][field, examiner] = value
        except (ValueError, TypeError, KeyError) as error:
            raise CaseError("The case file is damaged: one of its records cannot be read.") from error
        for kind, number in sorted(changed):
            self._facts[kind][number] = changed[kind, number]

    def numbers(self, kind: str) -> list[int]:
        return list(self._facts[kind])

    def fields(self, kind: str, number: int) -> Fields:
        return self._facts[kind].get(number, _NO_FIELDS)

    def get(self, key: Key, default: Any = None) -> Any:
        value = self.fields(key.kind, key.number).get((key.field, key.examiner))
        return default if value is None else value

    def query(self, sql: str, *values: Any) -> list[Any]:
        with self._lock, explaining("The case cannot be read."):
            return self.connection.execute(sql, values).fetchall()

    def alone(self) -> AbstractContextManager[object]:
        """Keeps other threads from changing the facts."""
        return self._lock

    @contextmanager
    def reading(self) -> Iterator[None]:
        """All queries inside see the same moment."""
        with self._lock, explaining("The case cannot be read."), self.connection:
            self.connection.execute("BEGIN")
            yield

    def entries(self, after: int = 0) -> Iterator[Entry]:
        while page := self.query("SELECT * FROM audit WHERE sequence > ? ORDER BY sequence LIMIT ?", after, _PAGE):
            yield from (Entry(*row) for row in page)
            after = page[-1][0]

    def catch_up(self) -> list[Entry]:
        """Takes in the entries written since the last look, and tells the listeners."""
        with self._lock:
            fresh = list(self.entries(self._sequence))
            self._remember([(*entry.key, entry.new) for entry in fresh])
            if fresh:
                self._sequence, self._hash = fresh[-1].sequence, fresh[-1].hash
                self._read_as_migrated()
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
            with explaining(NOTHING_SAVED), self.connection:
                self.connection.execute("BEGIN IMMEDIATE")
                self.catch_up()
                end = self._migrate()
                yield Transaction(self.connection, storable(who), action, *end)
            self.catch_up()

    def _migrate(self) -> tuple[int, str]:
        """Returns the number and hash of the entry that is then the last."""
        version = format_version(self.connection)
        if version > FORMAT_VERSION:
            raise CaseError(f"{NOTHING_SAVED} A newer release of this program has meanwhile taken the case over.")
        transaction = Transaction(self.connection, PROGRAM, "Migrate", self._sequence, self._hash)
        if version < FORMAT_VERSION:
            facts = list(migration.new_facts(self.connection))
            migration.change_schema(self.connection)
            for key, value in facts:
                transaction.set(key, value)
        return transaction.sequence, transaction.hash

    def thumbnail(self, image: int) -> bytes:
        return b"".join(png for (png,) in self.query("SELECT png FROM thumbnails WHERE image = ?", image))

    def examiners(self) -> list[str]:
        return [name for (name,) in self.query("SELECT DISTINCT examiner FROM facts")]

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
    """`sequence` and `hash` are those of the last entry so far."""

    def __init__(self, connection: sqlite3.Connection, who: str, action: str, sequence: int, last_hash: str) -> None:
        self._connection, self._who, self._action = connection, who, action
        self.sequence, self.hash, self.account = sequence, last_hash, system_account()
        self.entries: list[Entry] = []

    def _stored(self, key: Key) -> str:
        where = "kind = ? AND number = ? AND field = ? AND examiner = ?"
        (value,) = self._connection.execute(f"SELECT value FROM facts WHERE {where}", key).fetchone() or ("null",)
        return str(value)

    def next_number(self, kind: str) -> int:
        (last,) = self._connection.execute("SELECT max(number) FROM facts WHERE kind = ?", (kind,)).fetchone()
        return int(last or 0) + 1

    def set(self, key: Key, value: Any) -> None:
        old, new = self._stored(key), storable(encode(value))
        if new == old:
            return
        entry = Entry(self.sequence + 1, now(), self._who, self._action, *key, old, new, "", self.account)
        entry = entry._replace(hash=entry.hash_after(self.hash))
        self.sequence, self.hash = entry.sequence, entry.hash
        self._connection.execute("INSERT OR REPLACE INTO facts VALUES (?, ?, ?, ?, ?)", (*key, new))
        self._connection.execute("INSERT INTO audit VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", entry)
        self._connection.execute("UPDATE chain_end SET sequence = ?, hash = ?", (self.sequence, self.hash))
        self.entries.append(entry)

    def append(self, key: Key, item: Any) -> None:
        """For a fact that is a history."""
        self.set(key, [*(json.loads(self._stored(key)) or ()), item])

    def add(self, kind: str, **fields: Any) -> int:
        """A new numbered thing."""
        number = self.next_number(kind)
        for field, value in fields.items():
            self.set(Key(kind, number, field), value)
        return number

    def keep(self, data: bytes) -> str:
        """Stores bytes under their SHA-256, in parts, since SQLite limits one value to a gigabyte."""
        sha256, view = hashlib.sha256(data).hexdigest(), memoryview(data)
        parts = [view[start : start + _PART_BYTES] for start in range(0, len(data), _PART_BYTES)]
        rows = ((sha256, number, part) for number, part in enumerate(parts))
        self._connection.executemany("INSERT OR IGNORE INTO contents VALUES (?, ?, ?)", rows)
        return sha256

    def keep_thumbnail(self, image: int, png: bytes) -> None:
        self._connection.execute("INSERT INTO thumbnails VALUES (?, ?)", (image, png))
