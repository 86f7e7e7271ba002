"""Edits in a line each. Every one reads the mark afresh, as a window would show it."""

from workstation.casework import edits
from workstation.casework.markup import ExaminerMinutia, Markup

LEFT, RIGHT = [[20, 60], [540, 60], [540, 570], [20, 570]], [[590, 60], [1100, 60], [1100, 570], [590, 570]]


def fresh(case, number):
    case.look_for_outside_changes()
    return case.mark(number)


def do(case, edit, number, *arguments):
    """Returns the edits that undo it."""
    return case.apply(edit(fresh(case, number), *arguments))


def outline(case, number, corners):
    do(case, edits.AddMarks, number, [corners])
    return case.marks()[-1].id


def markup(*points):
    return Markup(tuple(ExaminerMinutia(*point) for point in points))


def scores_blind(case, number):
    do(case, edits.GiveScore, number, 50)
    return case.mark(number).analysis.score.stamp.blind


def sign(case, number, value):
    do(case, edits.DecideValue, number, value)
    do(case, edits.Sign, number)
