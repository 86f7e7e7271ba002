"""The columns in which an assessment appears in a spreadsheet."""

from typing import Any

RESULT_COLUMNS = (
    "status",
    "quality",
    "sd",
    "median",
    "interval_low",
    "interval_high",
    "minutiae",
    "regions",
    *(f"area_mm2_level_{level}" for level in range(1, 6)),
    "ppi",
    "ppi_source",
    "model",
    "model_sha256",
    "message",
)
# These come after all the columns of release 0.1.0, so that none of those has moved.
LATER_RESULT_COLUMNS = ("clear_area_mm2", "processing")


def result_cells(record: dict[str, Any]) -> dict[str, Any]:
    """An `assess` record, with one plain value for each column that it can fill."""
    cells = {**record, "processing": "; ".join(record.get("processing") or ())}
    for name in ("minutiae", "regions"):
        cells[name] = len(record[name]) if record.get("quality") else None
    if interval := record.get("interval"):
        cells["interval_low"], cells["interval_high"] = interval
    for level, area in enumerate(record.get("area_mm2") or (), 1):
        cells[f"area_mm2_level_{level}"] = area
    if model := record.get("model"):
        cells["model"], cells["model_sha256"] = model["name"], model["sha256"]
    return cells
