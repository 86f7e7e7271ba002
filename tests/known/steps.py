"""Comparing in a line each. The prints are those of the `scene` fixture."""

from tests.casework.steps import do, fresh, sign
from workstation.casework import edits
from workstation.casework.known.comparison import Pair, Sheet

VERAS_LEFT_INDEX, SAMS_THUMB, SAMS_MIDDLE = 7, 11, 13


def analyse(case, number):
    sign(case, number, "identification")
    do(case, edits.OpenKnownPrints, number)


def conclude(case, number, shown, outcome, notes="", pairs=()):
    sheet = Sheet(tuple(Pair(*pair) for pair in pairs))
    do(case, edits.Conclude, number, case.known.print(shown), sheet, outcome, notes)


def comparison(case, number, shown):
    return case.known.comparison(fresh(case, number), case.known.print(shown).person)


def verify(case, number, shown, outcome, note=""):
    do(case, edits.VerifyConclusion, number, comparison(case, number, shown), outcome, note)


def trail_text(case):
    case.look_for_outside_changes()
    return "\n".join(" ".join(line.cells()) for line in case.trail())
