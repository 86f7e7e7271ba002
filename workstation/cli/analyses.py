"""`fingermark case`: an examiner's analysis of a mark, its signing and its verification."""

from argparse import Namespace
from collections.abc import Callable

from workstation.casework import edits
from workstation.casework.analysis import TEXT_FIELDS
from workstation.casework.case import Case
from workstation.casework.marks import Mark
from workstation.cli.terminal import say
from workstation.core.errors import UsageError


def _apply(options: Namespace, make: Callable[[Mark], edits.Edit]) -> Mark:
    with Case(options.case, options.examiner) as case:
        mark = case.find_mark(options.mark)
        case.apply(make(mark))
        return case.mark(mark.id)


def _say_state(mark: Mark) -> None:
    say(f"Mark {mark.id}, {mark.name}: {mark.state.words.lower()}.")


def score(options: Namespace) -> None:
    mark = _apply(options, lambda mark: edits.GiveScore(mark, options.score, options.out_of, options.confidence))
    say(f"Saved for mark {mark.id}, {mark.name}: {mark.analysis.score}.")
    if not mark.is_open:
        say("It awaits your verification, so it stays blind until you sign your analysis.")


def reveal(options: Namespace) -> None:
    _apply(options, edits.Reveal)


def record(options: Namespace) -> None:
    texts = {field: text for field in TEXT_FIELDS if (text := getattr(options, field)) is not None}
    if not (texts or options.value):
        raise UsageError(f"Give at least one of --value, --{', --'.join(TEXT_FIELDS)}.")
    with Case(options.case, options.examiner) as case:
        mark = case.find_mark(options.mark)
        changes: list[edits.Edit] = [edits.Write(mark, text, field) for field, text in texts.items()]
        if options.value:
            changes.append(edits.DecideValue(mark, options.value))
        case.apply(*changes, action="Record")
        say(". ".join([f"Saved for mark {mark.id}, {mark.name}", *case.mark(mark.id).analysis.values_in_words()]) + ".")


def sign(options: Namespace) -> None:
    with Case(options.case, options.examiner) as case:
        marks = list(dict.fromkeys(map(case.find_mark, options.marks)))
        case.apply(*map(edits.Sign, marks))
        for mark in marks:
            _say_state(case.mark(mark.id))


def reopen(options: Namespace) -> None:
    _say_state(_apply(options, lambda mark: edits.Reopen(mark, options.reason)))


def agree(options: Namespace) -> None:
    _say_state(_apply(options, lambda mark: edits.Agree(mark, options.note)))


def conflict(options: Namespace) -> None:
    _say_state(_apply(options, lambda mark: edits.RecordConflict(mark, options.note)))


def resolve(options: Namespace) -> None:
    _say_state(_apply(options, lambda mark: edits.Resolve(mark, options.note)))
