"""The case file: one SQLite database, its schema, and its errors in plain words."""

import os
import sqlite3
import stat
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from workstation.core.errors import CaseError

FORMAT_VERSION = 2
_APPLICATION_ID = int.from_bytes(b"FMWS")
BUSY_SECONDS = 10.0
NOTHING_SAVED = "Nothing was saved."
_SCHEMA = f"""
PRAGMA application_id = {_APPLICATION_ID};
PRAGMA user_version = {FORMAT_VERSION};
CREATE TABLE facts (
    kind TEXT, number INTEGER, field TEXT, examiner TEXT, value TEXT NOT NULL,
    PRIMARY KEY (kind, number, field, examiner)
) WITHOUT ROWID;
CREATE TABLE audit (
    sequence INTEGER PRIMARY KEY, time TEXT, who TEXT, action TEXT,
    kind TEXT, number INTEGER, field TEXT, examiner TEXT, old TEXT, new TEXT, hash TEXT, account TEXT
);
CREATE TABLE chain_end (sequence INTEGER, hash TEXT);
INSERT INTO chain_end VALUES (0, '');
CREATE TABLE contents (sha256 TEXT, part INTEGER, data BLOB, PRIMARY KEY (sha256, part));
CREATE TABLE thumbnails (image INTEGER PRIMARY KEY, png BLOB);
""" + "".join(
    f"CREATE TRIGGER no_{change}_{table} BEFORE {change} ON {table} BEGIN SELECT RAISE(ABORT, 'append-only'); END;"
    for table in ("audit", "contents")
    for change in ("update", "delete")
)
_CAUSES = {
    sqlite3.SQLITE_FULL: "The disk is full.",
    sqlite3.SQLITE_READONLY: "The case is read-only, or was moved while open.",
    sqlite3.SQLITE_BUSY: "Another window or program is writing to the case. Try again.",
    sqlite3.SQLITE_IOERR: "The disk is full or has failed.",
    sqlite3.SQLITE_CANTOPEN: "The case or its folder cannot be opened.",
    sqlite3.SQLITE_CORRUPT: "The case file is damaged.",
    sqlite3.SQLITE_NOTADB: "The file is not a case.",
}


@contextmanager
def explaining(outcome: str) -> Iterator[None]:
    try:
        yield
    except sqlite3.Error as error:
        cause = _CAUSES.get(getattr(error, "sqlite_errorcode", 0) & 0xFF, f"The case file is damaged ({error}).")
        raise CaseError(f"{outcome} {cause}") from error


def _connect(address: str) -> sqlite3.Connection:
    return sqlite3.connect(address, BUSY_SECONDS, isolation_level=None, check_same_thread=False, uri=True)


def is_case(path: Path) -> bool:
    """Asked through SQLite: closing any other handle on the file would drop this process's locks on it."""
    try:
        if not path.is_file():
            return False
        with closing(_connect(f"{path.resolve().as_uri()}?immutable=1")) as connection:
            connection.execute("PRAGMA writable_schema = ON")  # a cut-off case is still a case
            return bool(connection.execute("PRAGMA application_id").fetchone()[0] == _APPLICATION_ID)
    except (sqlite3.Error, OSError):
        return False


def format_version(connection: sqlite3.Connection) -> int:
    return int(connection.execute("PRAGMA user_version").fetchone()[0])


def is_read_only(path: Path) -> bool:
    writable = os.access(path, os.W_OK) and os.access(path.resolve().parent, os.W_OK)
    return not (writable and path.stat().st_mode & (stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH))


def open_scratch() -> sqlite3.Connection:
    """An empty case that SQLite discards when it is closed."""
    connection = _connect("")
    connection.executescript(_SCHEMA)
    return connection


def open_file(path: Path) -> sqlite3.Connection:
    """The rollback journal, unlike a write-ahead log, leaves the case whole in one file after every edit."""
    if not path.is_file():
        raise CaseError(f"There is no case at {path}.")
    if not is_case(path):
        raise CaseError(f"{path} is not a case, or is damaged.")
    with explaining(f"{path} cannot be opened."):
        connection = _connect(f"{path.resolve().as_uri()}?mode={'ro' if is_read_only(path) else 'rw'}")
        if format_version(connection) > FORMAT_VERSION:
            connection.close()
            raise CaseError(f"{path} was made by a newer release of this program. It has not been changed.")
        connection.executescript("PRAGMA synchronous = EXTRA; PRAGMA fullfsync = ON; PRAGMA trusted_schema = OFF")
    return connection
