"""From format 1 to format 2. Nothing is rewritten: facts in the new forms are added beside the old ones."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from workstation.casework.audit import Key

NewFacts = Iterator[tuple[Key, Any]]


def change_schema(connection: sqlite3.Connection) -> None:
    connection.execute("ALTER TABLE audit ADD COLUMN account TEXT")
    connection.execute("PRAGMA user_version = 2")


def new_facts(connection: sqlite3.Connection) -> NewFacts:
    yield Key("case", 0, "migrated from format"), 1
    yield from _exhibits(connection)
    yield from _from_the_trail(connection)


def _exhibits(connection: sqlite3.Connection) -> NewFacts:
    """An exhibit was a text on an image."""
    marks = connection.execute(
        "SELECT mark.number, image.value FROM facts AS mark JOIN facts AS image"
        " ON image.kind = 'image' AND image.number = CAST(mark.value AS INTEGER) AND image.field = 'exhibit'"
        " WHERE mark.kind = 'mark' AND mark.field = 'image' ORDER BY mark.number"
    )
    numbers: dict[str, int] = {}
    for mark, text in marks.fetchall():
        if name := json.loads(text):
            yield Key("mark", mark, "exhibit"), numbers.setdefault(name, len(numbers) + 1)
    for name, number in numbers.items():
        yield Key("exhibit", number, "name"), name


def _box(connection: sqlite3.Connection, mark: int) -> dict[str, list[int]]:
    """Nothing, for a mark that is the whole image."""
    query = "SELECT value FROM facts WHERE kind = 'mark' AND number = ? AND field = 'outline'"
    for (outline,) in connection.execute(query, (mark,)):
        xs, ys = zip(*json.loads(outline), strict=True)
        return {"box": [min(xs), min(ys), max(xs) - min(xs) + 1, max(ys) - min(ys) + 1]}
    return {}


def _from_the_trail(connection: sqlite3.Connection) -> NewFacts:
    """Format 1 did not record whether a value decision or a markup was blind, so neither is claimed."""
    entries = connection.execute(
        "SELECT sequence, time, number, field, examiner, new FROM audit"
        " WHERE field IN ('value', 'minutiae', 'revealed', 'open up to mark') ORDER BY sequence"
    )
    histories: dict[Key, list[dict[str, Any]]] = defaultdict(list)
    markups = {}
    for sequence, time, number, field, examiner, new in entries.fetchall():
        value, stamp = json.loads(new), {"time": time, "entry": sequence}
        if field == "value":
            histories[Key("mark", number, "values", examiner)].append({"value": value or "", **stamp})
        elif field == "minutiae":
            markups[Key("mark", number, "markup", examiner)] = {"minutiae": value or [], **stamp}
        elif field == "revealed":
            disclosure = {"examiner": examiner, "time": time, "cause": "reveal", **_box(connection, number)}
            histories[Key("mark", number, "disclosures", examiner)].append(disclosure)
        else:
            disclosure = {"time": time, "cause": "not blind", "last_mark": value}
            histories[Key("case", 0, "disclosures")].append(disclosure)
    yield from histories.items()
    yield from markups.items()
