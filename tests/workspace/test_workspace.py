"""The workspace and the layers, with no window."""

import json
import queue
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

import workstation
from tests.casework.steps import do, sign
from tests.helpers import sample, written
from workstation.casework import edits
from workstation.casework.case import Case
from workstation.core.child_process import ChildProcess
from workstation.core.settings import change_settings
from workstation.pfqa.filter_library import activate_filter
from workstation.report import exports
from workstation.workspace.listing import Heading, Listing
from workstation.workspace.workspace import Workspace

FILTER = Path(__file__).parent.parent / "stored/filter-format-1.json"


class Desk(Workspace):
    def __init__(self):
        self._posted, self.refusals = queue.Queue(), []
        super().__init__(self._posted.put)
        self.refused.connect(lambda message, _unsaved: self.refusals.append(message))

    def settle(self):
        while not (self.jobs.is_idle and self._posted.empty()):
            self._posted.get(timeout=120)()


@pytest.fixture
def desk(monkeypatch, case_path):
    """The networks run in this process, where they are loaded already."""
    call = ChildProcess.call
    monkeypatch.setattr(
        ChildProcess, "call", lambda child, run, *a: call(child, run, *a) if child._seconds else run(*a)
    )
    change_settings(examiner="Ann")
    workspace = Desk()
    yield workspace
    workspace.close()


def test_it_needs_no_qt():
    script = "import sys, workstation.workspace.workspace; assert 'PySide6' not in sys.modules"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


def test_undo_passes_over_a_score_and_goes_to_the_mark_that_it_changes(desk, case_path):
    desk.open(case_path)
    desk.apply(edits.Write(desk.mark, "Smudged"))
    desk.show(2)
    desk.apply(edits.GiveScore(desk.mark, 30))
    desk.show(3)
    desk.undo()
    assert (desk.mark.id, desk.mark.analysis.score.given) == (2, 30) and "cannot be undone" in desk.refusals[0]
    desk.undo()
    assert (desk.mark.id, desk.mark.analysis.notes) == (1, "")
    desk.redo()
    assert desk.mark.analysis.notes == "Smudged"


def test_a_change_of_examiner_takes_the_result_off_the_scene_at_once(desk, case_path):
    desk.open(case_path)
    desk.show(3)
    desk.apply(edits.Reveal(desk.mark))
    desk.settle()
    assert desk.scene.assessment and len(desk.scene.separate_marks) == 2
    desk.work_as("Bo")
    assert desk.scene.assessment is None and not desk.history.undoable
    desk.settle()
    assert (desk.scene.assessment, desk.scene.separate_marks, len(desk.assessed.separate_marks)) == (None, (), 2)


def test_opening_a_case_writes_no_verdict_and_nothing_in_the_examiners_name(desk, case_path, tmp_path):
    with Case(case_path, "Ann") as case:
        do(case, edits.Reveal, 1)
        before = len(case.trail())
    ours = json.loads(FILTER.read_text()) | {"model_sha256": workstation.assess(sample("faint-fragment")).model.sha256}
    activate_filter(written(tmp_path / "filter.json", json.dumps(ours)))
    desk.open(case_path)
    desk.settle()
    assert desk.case.results.verdict(desk.case.mark(1)) and not desk.case.results.verdict(desk.case.mark(2))
    added = [line.cells() for line in desk.case.trail()[before:]]
    assert len(added) == 3 and all(
        who.startswith("(program)") and "verdict" not in what for _, _, who, what, *_ in added
    )
    exports.export(desk.case, desk.case.marks(), "csv", tmp_path / "scores.csv")
    [(who, what)] = [line.cells()[2:4] for line in desk.case.trail() if "verdict" in line.cells()[3]]
    assert who.startswith("(program)") and what == "Apply filter: mark 1, verdict 1"


def test_the_list_groups_by_exhibit_and_filters_by_state(case_path):
    with Case(case_path, "Bo") as case:
        case.apply(edits.SetExhibit([case.mark(1)], "K10"))
        case.apply(edits.SetExhibit([case.mark(3)], "K2"))
        do(case, edits.Write, 2, "Bo's secret")
        sign(case, 2, "none")
        names = [row.name if isinstance(row, Heading) else row for row in Listing().rows(case)]
        assert names == ["Exhibit K2", 3, "Exhibit K10", 1, "No exhibit", 2]
        listing = Listing(order="added")
        assert replace(listing, only="to_verify").rows(case) == [] and replace(listing, search="secret").rows(case) == [
            2
        ]
        case.work_as("Ann")
        assert (
            replace(listing, only="to_verify").rows(case) == [2] and replace(listing, search="secret").rows(case) == []
        )
        assert replace(listing, only="unsigned").rows(case) == [1, 3]
