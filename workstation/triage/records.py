"""A backlog as records for programs, and as a table for a spreadsheet."""

from typing import Any

from workstation.core import output_kinds
from workstation.triage.backlog import Backlog
from workstation.triage.entries import Entry

COLUMNS = (
    *("file", "case", "mark", "quality", "hit_probability", "advice", "hit_low", "hit_high", "case_number", "exhibit"),
    *("value", "state", "index", "status", "message", "model", "model_sha256", "sha256"),
)
TABLE = output_kinds.table(COLUMNS)


def record_of(backlog: Backlog, entry: Entry) -> dict[str, Any]:
    """In the order of `COLUMNS`."""
    low, high = entry.hit_interval or (None, None)
    return {
        "file": entry.file,
        "case": entry.case,
        "mark": entry.mark,
        "quality": entry.quality,
        "hit_probability": entry.hit_probability,
        "advice": backlog.advice(entry),
        "hit_low": low,
        "hit_high": high,
        "case_number": entry.case_name or None,
        "exhibit": entry.exhibit or None,
        "value": entry.value or None,
        "state": entry.state,
        "index": entry.index,
        "status": entry.status,
        "message": entry.message,
        "model": entry.model,
        "model_sha256": entry.model_sha256,
        "sha256": entry.sha256,
    }
