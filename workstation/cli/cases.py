"""`fingermark case`: making a case, and what goes into it and comes out. Only `split` may load torch."""

from argparse import Namespace

from workstation.casework import edits, extracting
from workstation.casework.case import Case, create_case
from workstation.casework.intake import Added, add_files
from workstation.casework.marks import Mark
from workstation.casework.view import Details
from workstation.cli import terminal
from workstation.core.errors import UsageError
from workstation.core.findings import Table
from workstation.core.scale import Scale
from workstation.formats.folders import find_images


def new(options: Namespace) -> None:
    details = Details(options.number, options.exhibits, options.lab, options.notes)
    create_case(options.case, options.examiner, not options.not_blind, details)


def _rescale_held(case: Case, held: list[Mark], scale: Scale) -> list[str]:
    """Returns a message for each mark that keeps its scale."""
    kept = []
    for number in (mark.id for mark in held):
        mark = case.mark(number)
        if mark.set_scale and mark.set_scale.ppi == scale.ppi:
            continue
        if any(other.worked_on_by for other in case.marks_on(mark.image_id)):
            kept.append(f"{mark.name} is in the case already, and an examiner has worked on it, so its scale stays.")
        elif mark.set_scale and mark.set_scale.source == "ruler":
            kept.append(f"{mark.name} is in the case already, and was calibrated on a ruler, so its scale stays.")
        else:
            case.apply(edits.SetScale(mark, scale))
    return kept


def _finish_adding(case: Case, added: Added, scale: Scale | None, exhibit: str) -> int:
    """Returns the exit status."""
    if added.remark:
        terminal.say(added.remark)
    if added.held and case.path:
        terminal.say(f"{added.held[0].source.file_name} is in the case already, and was not added again.")
    if exhibit and (without := [mark for mark in added.held if not mark.exhibit]):
        case.apply(edits.SetExhibit(without, exhibit))
    return terminal.report_failures(added.failures + (_rescale_held(case, added.held, scale) if scale else []))


def take_in(case: Case, paths: list[str], scale: Scale | None, marks: list[Mark], exhibit: str = "") -> int:
    """Puts each file's marks in `marks` as soon as they are saved, and returns the exit status."""
    status = 0
    with terminal.Terminal() as watcher:
        for added in add_files(case, list(find_images(paths, terminal.say)), scale, exhibit, watcher.progress):
            marks += added.marks
            status |= _finish_adding(case, added, scale, exhibit)
    return status


def _list(marks: list[Mark]) -> None:
    if marks:
        terminal.show(Table("Marks", ["Id", "Image"], [[str(mark.id), mark.name] for mark in marks]).as_text())


def add(options: Namespace) -> int:
    with Case(options.case, options.examiner) as case:
        marks: list[Mark] = []
        try:
            return take_in(case, options.paths, options.scale, marks, options.exhibit)
        except KeyboardInterrupt:
            terminal.say("The marks that are listed were saved. Give the command again to add the rest.")
            raise
        finally:
            _list(marks)


def exhibit(options: Namespace) -> None:
    with Case(options.case, options.examiner) as case:
        if options.description is not None and not options.name.strip():
            raise UsageError("An exhibit needs a name.")
        case.apply(edits.SetExhibit([case.find_mark(name) for name in options.marks], options.name))
        if options.description is not None and (known := case.find_exhibit(options.name)):
            case.apply(edits.DescribeExhibit(known, known.name, options.description))


def split(options: Namespace) -> None:
    with Case(options.case, options.examiner) as case:
        card = case.find_mark(options.mark)
        if not card.is_assessed:
            card = case.results.assess_again(card)
        case.apply(*edits.split(case, card, case.results.load(card)))
        _list(case.marks_on(card.image_id))


def extract(options: Namespace) -> int:
    if options.known and not options.examiner.strip():
        raise UsageError("Taking out known prints is recorded as opening them, so --known needs --examiner.")
    with Case(options.case, options.examiner) as case:
        if case.known.people() and not options.known:
            terminal.say("The known prints are left out, since analysis comes first. Give --known for them too.")
        with terminal.Terminal() as watcher:
            written, failures = extracting.extract(case, options.output, watcher.progress, options.known)
    for path in written:
        terminal.show(str(path))
    return terminal.report_failures(failures)


def verify(options: Namespace) -> int:
    with Case(options.case) as case, terminal.Terminal() as watcher:
        found = case.check(watcher.progress)
    if found.problems:
        return terminal.report_failures([str(found)])
    terminal.show(str(found))
    return 0
