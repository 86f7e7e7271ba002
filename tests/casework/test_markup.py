"""Markup beyond minutiae: its stored form, its history, its differences and its legibility."""

from dataclasses import replace

import pytest

from tests.casework.steps import do
from workstation.casework import edits, stored_markup
from workstation.casework.analysis import Analysis, Opinion, Stamp
from workstation.casework.case import Case
from workstation.casework.differences import differences
from workstation.casework.markup import ExaminerMinutia, ExaminerSingularity, Markup
from workstation.core import levels
from workstation.core.clarity import Clarity
from workstation.core.description import Description
from workstation.core.features import Decision, Features, Person
from workstation.core.maps import Box
from workstation.core.minutia import Minutia
from workstation.drawing.shapes import Strokes

WHOLE = Markup(
    (ExaminerMinutia(10, 20, 30, "other", "yellow", "imported"), ExaminerMinutia(90, 20, 30, adopted="machine")),
    (ExaminerSingularity(50, 60, "core", directions=(270,)),),
    Clarity(-0.5, -0.5, 4, ("4D", "2C2F")),
    Description(100, 15, ("whorl",), (2,), "light", "no"),
)
STORED = {
    "minutiae": [
        {"x": 10, "y": 20, "angle": 30, "type": "other", "colour": "yellow", "adopted": True, "source": "imported"},
        {"x": 90, "y": 20, "angle": 30, "type": "ending", "colour": "green", "adopted": True},
    ],
    "singularities": [{"x": 50, "y": 60, "type": "core", "directions": [270], "adopted": False}],
    "clarity": {"left": -0.5, "top": -0.5, "cell": 4, "rows": "4D 2C2F"},
    "description": {
        "up": 100,
        "uncertainty": 15,
        "patterns": ["whorl"],
        "positions": [2],
        "ridges": "light",
        "mirrored": "no",
    },
}


def described(**changes):
    return replace(WHOLE, description=replace(WHOLE.description, **changes))


def test_the_stored_form_stays_as_it_is():
    assert stored_markup.store_markup(WHOLE) == STORED and stored_markup.read_markup(STORED) == WHOLE


def test_what_changed_after_the_reveal_stands_beside_what_was_blind(case_path):
    with Case(case_path, "Ann") as case:
        do(case, edits.Draw, 1, WHOLE)
        do(case, edits.Reveal, 1)
        moved = replace(WHOLE.minutiae[0], x=15), WHOLE.minutiae[1]
        do(case, edits.Draw, 1, replace(described(patterns=("arch",), ridges=""), minutiae=moved))
        words = case.mark(1).analysis.markups_in_words(None)
    assert words["Pattern"] == ["Arch; not blind", "Earlier: Whorl; blind"]
    assert words["Ridges"] == ["Taken back; not blind", "Earlier: Light (reversed); blind"]
    assert words["Finger or palm"] == ["Right index finger; blind"]
    assert [line.rpartition("; ")[2] for line in words["Minutiae"]] == ["not blind", "blind"]


@pytest.mark.parametrize(
    ("other", "differing"),
    [
        (described(up=110), []),
        (described(up=130), ["Orientation"]),
        (described(patterns=("arch",), positions=()), ["Pattern", "Finger or palm"]),
        (described(ridges="dark", mirrored="yes"), ["Ridges", "Mirrored"]),
        (replace(WHOLE, singularities=(ExaminerSingularity(55, 60, "core"),)), []),
        (replace(WHOLE, singularities=(ExaminerSingularity(50, 60, "delta"),)), ["Cores and deltas"]),
        (replace(WHOLE, clarity=Clarity(-0.5, -0.5, 4, ("4D", "2CEF"))), []),
        (replace(WHOLE, clarity=Clarity(-0.5, -0.5, 4, ("2C2F", "4D"))), ["Clarity"]),
    ],
)
def test_a_verifier_is_shown_which_parts_differ(other, differing):
    first, second = (Analysis("", markups=(Opinion(markup, Stamp("")),)) for markup in (WHOLE, other))
    assert [row.subject for row in differences(first, second, None).rows if row.differs] == differing


def test_an_outline_gets_no_imported_opinion_on_its_neighbour():
    decision = Decision("none", Person("Doe"), "20200101")
    imported = Features(
        (Minutia(300, 50, 0, "other"),), (), Clarity(280, 40, 4, ("9D",)), WHOLE.description, decision=decision
    )
    assert not imported.within(Box(0, 0, 200, 200)) and imported.within(Box(200, 0, 200, 200)) == imported


def lightness(colour):
    red, green, blue = ((channel / 255) ** 2.2 for channel in colour)
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05


@pytest.mark.parametrize(
    "colour",
    [*levels.CONFIDENCE_COLOURS.values(), levels.MINUTIA_COLOUR, levels.SINGULARITY_COLOUR, levels.IMPORTED_COLOUR],
)
def test_a_point_stands_out_from_its_own_edge_whatever_lies_beneath(colour):
    darker, lighter = sorted(map(lightness, (colour, Strokes([], colour).edge)))
    assert lighter / darker > 3
