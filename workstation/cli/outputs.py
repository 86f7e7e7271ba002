"""`fingermark report` and `fingermark export`, on a case or on images."""

from argparse import Namespace
from collections.abc import Callable
from pathlib import Path

from workstation.casework.case import Case, is_case
from workstation.casework.marks import Mark
from workstation.cli.cases import take_in
from workstation.cli.terminal import Terminal, check_outputs, say
from workstation.core import levels
from workstation.core.errors import UsageError
from workstation.core.output_kinds import PDF, Kind
from workstation.core.progress import Progress
from workstation.core.settings import load_settings
from workstation.formats.folders import find_images
from workstation.report import exports


def _with_marks(options: Namespace, kind: Kind, write: Callable[[Case, list[Mark], Progress], None]) -> int:
    check_outputs((options.output, kind), inputs=find_images([options.path]))
    path, status = Path(options.path), 0
    with Case(path if is_case(path) else None, options.examiner) as case, Terminal() as terminal:
        if not case.path:
            status = take_in(case, [options.path], options.scale, [])
            if not case.marks():
                return status
        elif options.scale:
            raise UsageError("--ppi is for images. In a case, set a resolution when adding an image, or in the window.")
        marks = [case.find_mark(name) for name in options.mark] or case.marks()
        if withheld := sum(not mark.is_open for mark in marks):
            whom = f"they are still blind to {case.examiner}" if case.examiner else "no --examiner was named"
            say(f"The case is blind, so the results of {withheld} of {len(marks)} marks are withheld: {whom}.")
        write(case, marks, terminal.progress)
    return status


def report(options: Namespace) -> int:
    from workstation.report.case_report import ReportOptions, build_report

    choices = ReportOptions(
        page_size=options.page_size,
        logo=options.logo or load_settings().logo,
        with_audit_trail=options.audit_trail,
        palette=levels.COLOUR_BLIND if options.colour_blind else levels.STANDARD,
    )

    def write(case: Case, marks: list[Mark], progress: Progress) -> None:
        build_report(case, marks, choices, progress).save(case, options.output)

    return _with_marks(options, PDF, write)


def export(options: Namespace) -> int:
    if options.features and options.format not in ("efs", "iso", "xyt"):
        raise UsageError("--features is for the formats efs, iso and xyt.")
    if options.profile and options.format != "efs":
        raise UsageError("--profile is for the format efs.")
    remarks: list[str] = []

    def write(case: Case, marks: list[Mark], progress: Progress) -> None:
        source = options.features or ""
        remarks.extend(exports.export(case, marks, options.format, options.output, progress, source, options.profile))

    status = _with_marks(options, exports.KINDS[options.format], write)
    for remark in remarks:
        say(remark)
    return status
