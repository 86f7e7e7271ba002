"""Triage through the command and the window, on a folder and on 10,000 marks in cases."""

import shutil
from collections.abc import Iterator

from PySide6.QtWidgets import QApplication

from benchmarks.timing import Inputs, Row, beside, command, nfiq2_on_folder, once, seconds
from benchmarks.window import large_case, until
from workstation.core.settings import change_settings
from workstation.gui.window import Window
from workstation.pfqa.filter_library import activate_filter
from workstation.triage.bands import Advice

_CASES, _MARKS_IN_A_CASE = 100, 100


def backlog(inputs: Inputs) -> Iterator[Row]:
    work = inputs.folder / "backlog"
    (cases := work / "cases").mkdir(parents=True)
    case = large_case(Inputs(work, 1), _MARKS_IN_A_CASE)
    for number in range(_CASES):
        shutil.copy(case, cases / f"{number}.fmcase")
    command("match", inputs.marks(40), "-o", work / "log.csv")
    command("pfqa", "fit", "--log", work / "log.csv", "--images", inputs.marks(40), "--rank", 1, "-o", work / "filter")
    outputs = "--filter", work / "filter", "--csv", work / "triage.csv", "-o", work / "triage.pdf"
    marks = f"{_CASES * _MARKS_IN_A_CASE:,} assessed marks in {_CASES} cases"
    yield f"Command: triage {marks}", str(command("triage", cases, "--examiner", "A", *outputs)), ""
    revealing = command("triage", cases, "--examiner", "B", "--reveal", *outputs)
    yield "Command: the same, revealing them all", str(revealing), ""

    change_settings(examiner="A")
    activate_filter(work / "filter")
    application = QApplication.instance() or QApplication([])
    window = Window()
    window.files.show_backlog()
    dialog = window.files.backlog
    assert dialog
    until(lambda: window.workspace.jobs.is_idle)

    def gather() -> None:
        dialog.add([str(cases)])
        until(lambda: not dialog.desk.is_reading)

    def sort() -> None:
        dialog.sort_by(3)
        application.processEvents()

    def drag() -> None:
        line = dialog.bands.lines[Advice.SEARCH]
        line.sigDragged.emit(line)
        application.processEvents()

    yield beside(f"Window: gather {marks}", once(gather))
    yield beside("Window: sort them by name", seconds(sort))
    yield beside("Window: one step of dragging a cut-off", seconds(drag))
    window.close()
    activate_filter(None)

    folder = inputs.marks(count := 500 * inputs.times)
    own = command("triage", folder, *outputs)
    work_done, _, ratio = beside(
        f"Command: triage a folder of {count:,}", own.seconds, "NFIQ 2", nfiq2_on_folder(folder)
    )
    yield work_done, str(own), ratio
