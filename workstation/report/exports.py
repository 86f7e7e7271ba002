"""Features and scores for other systems. An export from a case is an audit entry."""

import hashlib
from collections.abc import Iterator, Sequence
from pathlib import Path

import cv2
import numpy as np

from workstation.casework.case import Case, case_key
from workstation.casework.marks import Mark
from workstation.casework.results import Results
from workstation.core import output_kinds
from workstation.core.assessment import Assessment
from workstation.core.errors import UsageError, WorkstationError
from workstation.core.files import Output
from workstation.core.minutia import Minutia
from workstation.core.progress import Progress, counted, unwatched
from workstation.core.settings import load_settings
from workstation.formats import templates
from workstation.formats.an2k.writing import MOST_MARKS, Latent, write_transaction
from workstation.formats.spreadsheets import csv_bytes
from workstation.report.score_table import RESULT_COLUMNS, result_cells

FORMATS = {
    "efs": "ANSI/NIST-ITL with Extended Feature Set (*.lffs)",
    "iso": "ISO/IEC 19794-2 template (*.iso)",
    "xyt": "NBIS template (*.xyt)",
    "csv": "Scores as a spreadsheet (*.csv)",
}
_CASE_COLUMNS = ("id", "file", "index", "label", "exhibit", "sha256", *RESULT_COLUMNS, "filter_verdict")
_RECORD_COLUMNS = (
    "examiner",
    "score",
    "sigma",
    "blind",
    "time",
    "value",
    "complexity",
    "substrate",
    "development",
    "notes",
)
KINDS = {
    "efs": output_kinds.TRANSACTION,
    "iso": output_kinds.ISO_TEMPLATE,
    "xyt": output_kinds.XYT_TEMPLATE,
    "csv": output_kinds.table((*_CASE_COLUMNS, *_RECORD_COLUMNS)),
}


def output_from(case: Case, path: Path, kind: output_kinds.Kind) -> Output:
    """A case holds copies of its images, but a quick look reads them where they are."""
    output = Output(path, kind, [case.path] if case.path else [mark.source.file for mark in case.marks()])
    output.check()
    return output


def deliver(case: Case, output: Output, data: bytes, action: str, facts: dict[str, object]) -> None:
    """Writes the file, and puts it in place only once the audit entry is safe."""
    with output.replacing() as unfinished:
        unfinished.write_bytes(data)
        with case.editing(action) as transaction:
            number = sum(field.startswith("output") for field, _ in case.store.fields("case", 0)) + 1
            entry = {**facts, "file": output.path.name, "sha256": hashlib.sha256(data).hexdigest()}
            transaction.set(case_key(f"output {number}"), entry)


def _score_rows(results: Results, marks: Sequence[Mark], progress: Progress) -> Iterator[list[object]]:
    """One row for each mark and examiner."""
    for listed in counted(marks, len(marks), "Exporting", progress):
        mark, assessment = results.ready(listed)
        source, verdict = mark.source, results.verdict(mark)
        row = [mark.id, source.file, source.index, mark.label, mark.exhibit, source.sha256]
        row += result_cells(assessment.to_record() if assessment else {"status": "withheld"})
        row.append(verdict and ("effective" if verdict.effective else "ineffective"))
        records = results.case.visible_records(mark)
        for record in records:
            given = record.score
            score = [given.score, round(given.sigma, 2), int(given.blind), given.time] if given else [None] * 4
            yield [*row, record.examiner, *score, *(getattr(record, name) for name in _RECORD_COLUMNS[5:])]
        if not records:
            yield row + [None] * len(_RECORD_COLUMNS)


def _measured_ppi(mark: Mark, assessment: Assessment | None) -> float:
    scale = mark.scale(assessment)
    if not scale or not scale.is_measured:
        raise WorkstationError(
            f"{mark.name} has no measured resolution, and an estimate is never exported."
            " Calibrate it on a ruler, or give its resolution."
        )
    return scale.ppi


def _minutiae(case: Case, mark: Mark, assessment: Assessment | None) -> tuple[list[Minutia], str]:
    """The examiner's own where there are any, and otherwise the machine's; and how they were found."""
    if own := mark.record(case.examiner).minutiae:
        outline = np.array(mark.outline, np.float32) if mark.outline else None
        inside = [m for m in own if outline is None or cv2.pointPolygonTest(outline, (m.x, m.y), True) >= -1]
        if len(inside) < len(own):
            raise WorkstationError(f"Some of your minutiae lie outside the outline of {mark.name}.")
        return [minutia.minutia for minutia in own], "EDIT" if any(minutia.adopted for minutia in own) else "MAN"
    if not assessment:
        raise WorkstationError(
            f"The case is blind: the machine's minutiae for {mark.name} are withheld until the examiner has scored it."
        )
    return list(assessment.minutiae), "AUTO"


def _latent(results: Results, listed: Mark) -> Latent:
    case, (mark, assessment) = results.case, results.ready(listed)
    record = mark.record(case.examiner)
    decided = "SELECT max(time) FROM audit WHERE kind = 'mark' AND number = ? AND field = 'value' AND examiner = ?"
    return Latent(
        results.originals.image(mark).pixels,
        _measured_ppi(mark, assessment),
        mark.outline,
        *_minutiae(case, mark, assessment),
        singularities=assessment.singularities if assessment else (),
        algorithm=f"{assessment.model.name} {assessment.model.version}" if assessment else "",
        examiner=case.examiner,
        value=record.value,
        value_time=case.store.query(decided, mark.id, case.examiner)[0][0] if record.value else "",
        is_complex=record.complexity == "complex",
        comment=mark.name,
    )


def export(results: Results, marks: Sequence[Mark], kind: str, path: Path, progress: Progress = unwatched) -> None:
    case = results.case
    output = output_from(case, path, KINDS[kind])
    if kind == "csv":
        data = csv_bytes([(*_CASE_COLUMNS, *_RECORD_COLUMNS), *_score_rows(results, marks, progress)])
    elif kind == "efs":
        if not 1 <= len(marks) <= MOST_MARKS:
            raise UsageError(f"A transaction takes from 1 to {MOST_MARKS} marks, not {len(marks)}.")
        latents = (_latent(results, mark) for mark in counted(marks, len(marks), "Exporting", progress))
        data = write_transaction(latents, case.detail("lab") or load_settings().lab, case.detail("number"))
    elif len(marks) != 1:
        raise UsageError(f"This format takes one mark, and there are {len(marks)}. Choose one.")
    else:
        mark, assessment = results.ready(marks[0])
        minutiae, size = _minutiae(case, mark, assessment)[0], (mark.source.width, mark.source.height)
        if kind == "iso":
            data = templates.write_iso(minutiae, size, _measured_ppi(mark, assessment))
        else:
            data = templates.write_xyt(minutiae, size[1])
    deliver(case, output, data, "Export", {"format": kind, "marks": [mark.id for mark in marks]})
