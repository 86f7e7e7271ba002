"""Guards the file that a report or an export is written to."""

from pathlib import Path

from workstation.casework.case import Case
from workstation.core.files import Output
from workstation.core.output_kinds import Kind


def output_from(case: Case, path: Path, kind: Kind) -> Output:
    """A case holds copies of its images, but a quick look reads them where they are."""
    output = Output(path, kind, [case.path] if case.path else [mark.source.file for mark in case.marks()])
    output.check()
    return output
