"""The columns in which an assessment appears in a spreadsheet."""

from typing import Any

RESULT_COLUMNS = (
    *("status", "quality", "sd", "median", "interval_low", "interval_high", "minutiae", "regions"),
    *(f"area_mm2_level_{level}" for level in range(1, 6)),
    *("ppi", "ppi_source", "model", "model_sha256", "message"),
)


def result_cells(record: dict[str, Any]) -> list[object]:
    """An `assess` record under `RESULT_COLUMNS`."""
    model = record.get("model") or {}
    counts = [len(record[name]) if record.get("quality") else None for name in ("minutiae", "regions")]
    return [
        *map(record.get, ("status", "quality", "sd", "median")),
        *(record.get("interval") or [None] * 2),
        *counts,
        *(record.get("area_mm2") or [None] * 5),
        *(record.get("ppi"), record.get("ppi_source"), model.get("name"), model.get("sha256"), record.get("message")),
    ]
