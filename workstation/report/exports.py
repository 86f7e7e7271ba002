"""Features and scores for other systems. An export from a case is an audit entry."""

from collections.abc import Sequence
from pathlib import Path

from workstation.casework.case import Case
from workstation.casework.marks import Mark
from workstation.core import output_kinds
from workstation.core.errors import UsageError, WorkstationError
from workstation.core.features import Person
from workstation.core.progress import Progress, counted, unwatched
from workstation.formats import templates
from workstation.formats.an2k.profile import load_profile
from workstation.formats.spreadsheets import csv_bytes
from workstation.report import case_table
from workstation.report.feature_choice import Chosen, choose_features, measured_ppi
from workstation.report.image_export import processed_image
from workstation.report.outputs import output_from
from workstation.report.search_file import build_search_file

FORMATS = {
    "efs": "Search file for an AFIS (*.lffs)",
    "iso": "ISO/IEC 19794-2 template (*.iso)",
    "xyt": "NBIS template (*.xyt)",
    "csv": "Scores as a spreadsheet (*.csv)",
    "image": "Processed image as PNG or TIFF (*.png *.tif)",
}
KINDS = {
    "efs": output_kinds.TRANSACTION,
    "iso": output_kinds.ISO_TEMPLATE,
    "xyt": output_kinds.XYT_TEMPLATE,
    "csv": output_kinds.table(case_table.COLUMNS),
    "image": output_kinds.PICTURE,
}
_NOT_SPELT = (
    "A surname cannot be guessed, so the examiner's whole name was written as one."
    " Give it under File > Search profile, or in a --profile."
)


def _template(case: Case, listed: Mark, kind: str, source: str) -> tuple[bytes, Chosen]:
    """In the whole original's pixels."""
    if source == "none":
        raise UsageError("A template holds only minutiae, so it cannot be sent with none.")
    mark, assessed = case.results.ready(listed)
    usual = "mine" if mark.analysis.markup.minutiae else "machine"  # an imported template may be this very output
    chosen = choose_features(mark, assessed, source or usual, Person())
    minutiae = chosen.features.minutiae
    if not minutiae:
        raise WorkstationError(f"{mark.name} has no minutiae, so no template was written.")
    if kind == "iso":
        size = mark.source.width, mark.source.height
        return templates.write_iso(minutiae, size, measured_ppi(mark, assessed)), chosen
    return templates.write_xyt(minutiae, mark.source.height), chosen


def export(
    case: Case,
    marks: Sequence[Mark],
    kind: str,
    path: Path,
    progress: Progress = unwatched,
    source: str = "",
    profile: Path | None = None,
) -> list[str]:
    """`source` says whose features are wanted. Returns remarks for the user, such as what was left out."""
    output, numbers = output_from(case, path, KINDS[kind]), [mark.id for mark in marks]
    if kind == "efs":
        file = build_search_file(case, marks, source, load_profile(profile), progress)
        file.save(case, path)
        return [*file.remarks, _NOT_SPELT] if file.needs_spelling else file.remarks
    if kind == "csv":
        in_turn = counted(marks, len(marks), "Exporting", progress)
        rows = [case_table.COLUMNS, *(row for mark in in_turn for row in case_table.rows(case, mark))]
        case.deliver(output, csv_bytes(rows), "Export", numbers, format=kind)
        return []
    if len(marks) != 1:
        raise UsageError(f"This format takes one mark, and there are {len(marks)}. Choose one.")
    if kind == "image":
        data, remarks = processed_image(case, marks[0], path)
        case.deliver(output, data, "Export", numbers, format=kind)
        return remarks
    data, chosen = _template(case, marks[0], kind, source)
    case.deliver(output, data, "Export", numbers, format=kind, features=chosen.source)
    return chosen.remarks
