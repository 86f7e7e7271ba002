"""Prepared prints kept in a file, so that a later search need not read their ridges again."""

import hashlib
import io
import json
import sqlite3
import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import asdict, fields
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from workstation import __version__
from workstation.core.errors import WorkstationError
from workstation.core.files import Output
from workstation.core.maps import Box
from workstation.core.output_kinds import Kind, begins_with
from workstation.core.ridges import Ridges
from workstation.core.scale import Scale
from workstation.matching import Template
from workstation.matching.weights import SHIPPED_WEIGHTS
from workstation.searching.prepared import Piece, Prepared

PRINT_CACHE = Kind("a cache of prints", begins_with(rb"SQLite format 3\0.{52}FMPC"))
_SCHEMA = f"""
BEGIN;
PRAGMA application_id = {int.from_bytes(b"FMPC")};
CREATE TABLE IF NOT EXISTS prints (key TEXT PRIMARY KEY, layout TEXT, arrays BLOB);
COMMIT;
"""
_PRINTS_IN_A_COMMIT = 100
_BUSY_SECONDS = 60


@cache
def _matcher_edition() -> str:
    return f"{__version__} {hashlib.sha256(SHIPPED_WEIGHTS.read_bytes()).hexdigest()}"


def _pack(part: Template | Ridges, arrays: io.BytesIO) -> dict[str, Any]:
    """Each array goes into `arrays`, and leaves its place and shape in the layout."""
    layout = {}
    for field in fields(part):
        value = getattr(part, field.name)
        if isinstance(value, Ridges):
            value = _pack(value, arrays)
        elif isinstance(value, np.ndarray):
            place = {"shape": value.shape, "dtype": value.dtype.str, "offset": arrays.tell()}
            arrays.write(value.tobytes() + bytes(-value.nbytes % 8))
            value = place
        layout[field.name] = value
    return layout


def _unpack(layout: dict[str, Any], arrays: bytes) -> dict[str, Any]:
    values = {}
    for name, value in layout.items():
        if name == "ridges":
            value = Ridges(**_unpack(value, arrays))
        elif isinstance(value, dict):
            value = np.ndarray(value["shape"], value["dtype"], arrays, value["offset"])
        elif isinstance(value, list):
            value = tuple(value)
        values[name] = value
    return values


def _stored(prepared: Prepared) -> tuple[str, bytes]:
    arrays = io.BytesIO()
    pieces = [(_pack(piece.template, arrays), piece.box) for piece in prepared.pieces]
    scale = prepared.scale and asdict(prepared.scale)
    return json.dumps([prepared.status, prepared.message, scale, pieces]), arrays.getvalue()


def _restored(layout: str, arrays: bytes) -> Prepared:
    status, message, scale, stored = json.loads(layout)
    pieces = (Piece(Template(**_unpack(template, arrays)), Box(*box) if box else None) for template, box in stored)
    return Prepared(status, message, tuple(pieces), scale and Scale(**scale))


class PrintCache:
    """For any thread. What another release or matcher stored is never used."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database, self._lock = database, threading.Lock()
        self._unsaved: list[tuple[str, str, bytes]] = []

    def get_or_make(self, key: str, make: Callable[[], Prepared]) -> Prepared:
        key = f"{key} {_matcher_edition()}"
        with self._lock, _explaining():
            row = self._database.execute("SELECT layout, arrays FROM prints WHERE key = ?", [key]).fetchone()
        if row:
            return _restored(*row)
        prepared = make()
        with self._lock:
            self._unsaved.append((key, *_stored(prepared)))
        if len(self._unsaved) >= _PRINTS_IN_A_COMMIT:
            self.save()
        return prepared

    def save(self) -> None:
        with self._lock, _explaining(), self._database:
            self._database.executemany("INSERT OR REPLACE INTO prints VALUES (?, ?, ?)", self._unsaved)
            self._unsaved.clear()


class CacheError(WorkstationError):
    """It stops a search, where a print that cannot be read does not."""


@contextmanager
def _explaining() -> Iterator[None]:
    try:
        yield
    except sqlite3.Error as error:
        raise CacheError(f"The cache cannot be used: {error}. Delete it, or name another.") from error


@contextmanager
def open_cache(path: Path | None) -> Iterator[PrintCache | None]:
    """What was prepared is saved even if the search is stopped."""
    if not path:
        yield None
        return
    Output(path, PRINT_CACHE).check()
    with _explaining(), closing(sqlite3.connect(path, _BUSY_SECONDS, check_same_thread=False)) as database:
        database.executescript(_SCHEMA)
        prints = PrintCache(database)
        try:
            yield prints
        finally:
            prints.save()
