"""`fingermark report` and `fingermark export`, on a case or on images."""

from argparse import Namespace
from collections.abc import Callable
from pathlib import Path

from workstation.casework.case import Case
from workstation.casework.database import is_case
from workstation.casework.marks import Mark
from workstation.casework.originals import Originals
from workstation.casework.results import Results
from workstation.cli.cases import take_in
from workstation.cli.terminal import Terminal, check_outputs, say
from workstation.core import levels
from workstation.core.errors import UsageError
from workstation.core.output_kinds import PDF, Kind
from workstation.core.progress import Progress
from workstation.core.settings import load_settings
from workstation.formats.folders import find_images
from workstation.report import exports


def _with_marks(options: Namespace, kind: Kind, write: Callable[[Results, list[Mark], Progress], None]) -> int:
    check_outputs((options.output, kind), inputs=find_images([options.path]))
    path, status = Path(options.path), 0
    with Case(path if is_case(path) else None, options.examiner) as case, Terminal() as terminal:
        originals = Originals(case)
        if not case.path:
            added, status = take_in(originals, options, [options.path])
            if not added:
                return status
        elif options.scale:
            raise UsageError("--ppi is for images. In a case, set a resolution when adding an image, or in the window.")
        marks = [case.find_mark(name) for name in options.mark] or case.marks()
        if withheld := sum(not case.may_see(mark) for mark in marks):
            whom = f"{case.examiner} has not scored" if case.examiner else "no --examiner was named for"
            say(
                f"The case is blind, so the model's results are withheld where {whom} a mark:"
                f" {withheld} of {len(marks)}."
            )
        write(Results(originals), marks, terminal.progress)
    return status


def report(options: Namespace) -> int:
    from workstation.report.case_report import ReportOptions, build_report

    palette = levels.COLOUR_BLIND if options.colour_blind else levels.STANDARD
    choices = ReportOptions(
        options.page_size, options.reviewer, options.logo or load_settings().logo, options.audit_trail, palette
    )
    return _with_marks(
        options,
        PDF,
        lambda results, marks, progress: build_report(results, marks, choices, progress).save(
            results.case, options.output
        ),
    )


def export(options: Namespace) -> int:
    return _with_marks(
        options,
        exports.KINDS[options.format],
        lambda results, marks, progress: exports.export(results, marks, options.format, options.output, progress),
    )
