"""Features and scores for other systems. An export from a case is an audit entry."""

from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np

from workstation.casework.case import Case
from workstation.casework.marks import Mark
from workstation.casework.results import Assessed
from workstation.core import output_kinds
from workstation.core.errors import UsageError, WorkstationError
from workstation.core.files import Output
from workstation.core.minutia import Minutia
from workstation.core.progress import Progress, counted, unwatched
from workstation.core.settings import load_settings
from workstation.formats import templates
from workstation.formats.an2k.writing import MOST_MARKS, Latent, write_transaction
from workstation.formats.spreadsheets import csv_bytes
from workstation.report import case_table

FORMATS = {
    "efs": "ANSI/NIST-ITL with Extended Feature Set (*.lffs)",
    "iso": "ISO/IEC 19794-2 template (*.iso)",
    "xyt": "NBIS template (*.xyt)",
    "csv": "Scores as a spreadsheet (*.csv)",
}
KINDS = {
    "efs": output_kinds.TRANSACTION,
    "iso": output_kinds.ISO_TEMPLATE,
    "xyt": output_kinds.XYT_TEMPLATE,
    "csv": output_kinds.table(case_table.COLUMNS),
}


def output_from(case: Case, path: Path, kind: output_kinds.Kind) -> Output:
    """A case holds copies of its images, but a quick look reads them where they are."""
    output = Output(path, kind, [case.path] if case.path else [mark.source.file for mark in case.marks()])
    output.check()
    return output


def _measured_ppi(mark: Mark, assessed: Assessed) -> float:
    scale = assessed.scale
    if scale and scale.is_measured:
        return scale.ppi
    reason = "An estimate is never exported."
    if scale and not scale.is_estimated:
        reason = "A tag that is doubted, or that may be a camera's default, is never exported."
    remedy = "Calibrate it on a ruler, or give its resolution (--ppi)."
    sentences = f"{mark.name} has no measured resolution.", scale.doubt if scale else "", reason, remedy
    raise WorkstationError(" ".join(filter(None, sentences)))


def _minutiae(mark: Mark, assessed: Assessed) -> tuple[list[Minutia], str]:
    """The examiner's own where there are any, and otherwise the machine's; and how they were found."""
    if own := mark.analysis.markup.minutiae:
        outline = np.array(mark.outline, np.float32) if mark.outline else None
        inside = [m for m in own if outline is None or cv2.pointPolygonTest(outline, (m.x, m.y), True) >= -1]
        if len(inside) < len(own):
            raise WorkstationError(f"Some of your minutiae lie outside the outline of {mark.name}.")
        return [minutia.minutia for minutia in own], "EDIT" if any(minutia.adopted for minutia in own) else "MAN"
    if not assessed.assessment:
        raise WorkstationError(
            f"The case is blind: the machine's minutiae for {mark.name} are withheld until the examiner has scored it."
        )
    return list(assessed.assessment.minutiae), "AUTO"


def _latent(case: Case, listed: Mark) -> Latent:
    mark, assessed = case.results.ready(listed)
    analysis, assessment = mark.analysis, assessed.assessment
    return Latent(
        case.originals.image(mark).pixels,
        _measured_ppi(mark, assessed),
        mark.outline,
        *_minutiae(mark, assessed),
        singularities=[point for point in assessment.singularities if not point.inferred] if assessment else (),
        algorithm=f"{assessment.model.name} {assessment.model.version}" if assessment else "",
        examiner=case.examiner,
        value=analysis.value,
        value_time=analysis.values[-1].stamp.time if analysis.value else "",
        is_complex=analysis.complexity == "complex",
        comment=mark.name,
    )


def _template(case: Case, listed: Mark, kind: str) -> bytes:
    mark, assessed = case.results.ready(listed)
    minutiae, _ = _minutiae(mark, assessed)
    if not minutiae:
        raise WorkstationError(f"{mark.name} has no minutiae, so no template was written.")
    if kind == "iso":
        return templates.write_iso(minutiae, (mark.source.width, mark.source.height), _measured_ppi(mark, assessed))
    return templates.write_xyt(minutiae, mark.source.height)


def export(case: Case, marks: Sequence[Mark], kind: str, path: Path, progress: Progress = unwatched) -> None:
    output, in_turn = output_from(case, path, KINDS[kind]), counted(marks, len(marks), "Exporting", progress)
    if kind == "csv":
        data = csv_bytes([case_table.COLUMNS, *(row for mark in in_turn for row in case_table.rows(case, mark))])
    elif kind == "efs":
        if not 1 <= len(marks) <= MOST_MARKS:
            raise UsageError(f"A transaction takes from 1 to {MOST_MARKS} marks, not {len(marks)}.")
        latents = (_latent(case, mark) for mark in in_turn)
        data = write_transaction(latents, case.details.lab or load_settings().lab, case.details.number)
    elif len(marks) != 1:
        raise UsageError(f"This format takes one mark, and there are {len(marks)}. Choose one.")
    else:
        data = _template(case, marks[0], kind)
    case.deliver(output, data, "Export", [mark.id for mark in marks], format=kind)
