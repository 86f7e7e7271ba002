"""The real window. Each figure runs until the viewer has been painted."""

import itertools
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QApplication

from benchmarks.timing import Inputs, Row, beside, nfiq2_on_folder, once, python, seconds
from workstation.casework.audit import Key
from workstation.casework.case import Case, create_case
from workstation.casework.edits import GiveScore
from workstation.casework.intake import add_file
from workstation.core.settings import change_settings
from workstation.gui.dialogs.report_dialog import ReportDialog
from workstation.gui.window import Window

_FIRST_PAINT = """
from PySide6.QtWidgets import QApplication
from workstation.gui.window import Window
application = QApplication([])
window = Window()
window.show()
window.repaint()
application.processEvents()
window.close()
"""


def until(condition: Callable[[], Any]) -> None:
    while not condition():
        QApplication.processEvents()
        time.sleep(0.001)


def large_case(inputs: Inputs, count: int) -> Path:
    """Every mark assessed and scored. They share twenty originals, which opening does not read."""
    create_case(path := inputs.folder / "large.fmcase", "A")
    with Case(path, "A") as case:
        marks = [case.results.complete(*add_file(case, str(file)).new) for file in inputs.marks(20).iterdir()]
        case.apply(*(GiveScore(mark, 50) for mark in marks))
        store = case._store  # copying facts is far quicker than assessing as many marks
        with store.transaction("A", "Copy") as transaction:
            for number, mark in zip(range(21, count + 1), itertools.cycle(marks)):
                source = store.get(Key("image", mark.id, "source"))
                transaction.set(Key("image", number, "source"), source)
                transaction.keep_thumbnail(number, store.thumbnail(mark.id))
                for (field, examiner), value in {**store.fields("mark", mark.id), ("image", ""): number}.items():
                    transaction.set(Key("mark", number, field, examiner), value)
    return path


def window(inputs: Inputs) -> Iterator[Row]:
    yield beside("Window: start to drawn, and closed again", seconds(lambda: python(_FIRST_PAINT), 3))
    change_settings(examiner="A")
    case = large_case(inputs, 10_000)
    application = QApplication.instance() or QApplication([])
    shown = Window()
    shown.show()
    workspace, pane, rows = shown.workspace, shown.viewer, shown.worklist.view
    until(lambda: workspace.jobs.is_idle)

    def score_and_go_on() -> None:
        shown.score_bar.begin_with("42")
        shown.score_bar.save(True)

    def painted(action: Callable[[], Any]) -> Callable[[], None]:
        def run() -> None:
            action()
            application.processEvents()
            until(lambda: workspace.assessment and workspace.picture)
            application.processEvents()

        return run

    yield beside(
        "Window: open a mark, to its result", once(painted(lambda: shown.files.open_paths([str(inputs.marks(1))])))
    )
    workspace.open(None)
    folder, started = str(inputs.marks(count := 100 * inputs.times)), time.perf_counter()
    shown.files.open_paths([folder])
    until(lambda: workspace.jobs.is_idle and all(mark.is_assessed for mark in workspace.case.marks()))
    own = time.perf_counter() - started
    yield beside(f"Window: open and assess a folder of {count:,}", own, "NFIQ 2", nfiq2_on_folder(Path(folder)))
    dialog = ReportDialog(shown, workspace, workspace.case.marks())
    yield beside("Window: preview a report on them", once(lambda: until(lambda: dialog.report)))
    dialog.reject()
    yield beside("Window: open a case of 10,000 marks", once(painted(lambda: shown.files.show_case(case))))
    until(lambda: workspace.jobs.is_idle)
    yield beside("Window: next mark in it", seconds(painted(lambda: shown.worklist.step(1)), 15))
    yield beside(
        "Window: score and go on",
        seconds(painted(score_and_go_on), 15),
    )
    yield beside("Window: sort it by quality", once(painted(lambda: shown.worklist.order.setCurrentText("Best first"))))
    yield beside(
        "Window: scroll it by a page",
        seconds(painted(lambda: rows.verticalScrollBar().setValue(rows.verticalScrollBar().value() + 600)), 30),
    )
    yield beside("Window: toggle a layer", seconds(painted(shown.stage.bar.switches["heat"].click), 20))
    workspace.open(None)
    path = str(inputs.card)
    yield beside("Window: open 100 megapixels, to its result", once(painted(lambda: shown.files.open_paths([path]))))
    steps = itertools.cycle([9] * 10 + [-9] * 10)
    for zoom in (pane.zoom, 0.3, 1):
        shown.viewer.zoom_to(zoom)
        frame = seconds(painted(lambda zoom=zoom: pane.box.translateBy(x=next(steps) / zoom)), 40)  # type: ignore[misc]
        yield f"Window: pan on it at {zoom:.0%}", f"{1 / frame:.0f} frames a second", ""
    shown.close()
