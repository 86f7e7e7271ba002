import os
import shutil
import subprocess
import sys

import numpy as np
import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QApplication, QLabel

import workstation
from tests.helpers import pixels, sample, save, written
from workstation.core import levels


def test_a_dropped_mark_shows_its_quality_layers_and_level(user):
    window, expected = user.window, workstation.assess(sample("lift-card"))
    assert window.welcome.isVisible() and len(window.welcome.samples) == 4
    dropped = QMimeData()
    dropped.setUrls([QUrl.fromLocalFile(str(sample("lift-card")))])
    window.dropEvent(
        QDropEvent(
            QPointF(), Qt.DropAction.CopyAction, dropped, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
        )
    )
    user.settle()
    assert window.result_panel.score.text() == f"{expected.quality:.0f}" and window.device.text().startswith(
        "Running on"
    )
    assert window.minimumSizeHint().width() <= 1366 and window.minimumSizeHint().height() <= 700

    level_5 = np.lib.stride_tricks.sliding_window_view(expected.levels == 5, (9, 9)).all((2, 3))
    y, x = (np.argwhere(level_5)[0] + 4).tolist()
    user.qtbot.mouseMove(user.pane.viewport(), user.at(x, y))
    assert "level 5" in window.pointed.text()
    user.keys("m")
    window.stage.bar.opacities["levels"].setValue(100)
    assert user.colour_at(x, y) == levels.STANDARD.colour(5)
    user.menu("Colours for colour-blind users")
    assert user.colour_at(x, y) == levels.COLOUR_BLIND.colour(5)
    user.qtbot.keyPress(user.focus(), "b")
    assert len(set(user.colour_at(x, y))) == 1
    user.qtbot.keyRelease(user.focus(), "b")
    user.keys("q", "h")
    assert user.colour_at(x, y) != levels.COLOUR_BLIND.colour(5) and len(set(user.colour_at(x, y))) > 1

    user.keys("z")
    assert user.pane.zoom == pytest.approx(1, abs=0.01)
    user.keys("s", "+")
    user.settle()
    views = [pane.box.viewRect() for pane in (user.pane, window.stage.bare)]
    assert views[0].center().x() == pytest.approx(views[1].center().x()) and views[0].width() == pytest.approx(
        views[1].width(), rel=0.01
    )
    user.menu("Copy the overlay")
    user.settle()
    assert QApplication.clipboard().image().size().toTuple() == (1120, 640)


def test_a_folder_fills_the_worklist_and_no_result_lands_on_another_image(user, tmp_path):
    for name in ("clear-print", "faint-fragment", "powdered-mark"):
        shutil.copy(sample(name), tmp_path)
    save(tmp_path / "<b>blank.png", np.full((200, 300), 99, np.uint8))
    written(tmp_path / "broken.png", "no picture")
    window, seen = user.window, set()
    user.workspace.changed.connect(
        lambda: user.workspace.assessment and seen.add((user.workspace.mark.id, user.workspace.assessment.quality))
    )
    window.files.open_paths([str(tmp_path)])
    user.wait(lambda: len(window.worklist.model.ids) == 4)
    for number in (2, 3, 4, 2, 4, 3, 1):
        user.workspace.show(number)
        user.qtbot.wait(15)
    user.settle()
    assert all(quality == user.workspace.case.mark(number).quality for number, quality in seen)
    assert "broken.png" in window.notices.messages[0] and window.result_panel.headline.text() == "No ridge detail"
    window.worklist.order.setCurrentText("Best first")
    assert window.worklist.model.ids == [2, 4, 3, 1] and user.workspace.mark.id == 1
    window.worklist.search.setText("FRAG")
    assert window.worklist.model.ids == [3]
    assert all(
        label.textFormat() == Qt.TextFormat.PlainText for label in window.findChildren(QLabel) if "<b>" in label.text()
    )


def test_cancelling_stops_the_background_work(user, fingers):
    user.window.files.open_paths([str(fingers)])
    user.wait(lambda: len(user.workspace.case.marks()) == 48 and user.window.assessing.isVisible())
    user.qtbot.wait(50)
    user.window.assessing.cancel_button.click()
    user.settle()
    assert sum(mark.is_assessed for mark in user.workspace.case.marks()) < 48


def test_layout_theme_and_recent_files_are_remembered(user, tmp_path):
    user.open(path := save(tmp_path / "a&b.png", pixels("clear-print")))
    user.menu("Dark")
    user.menu("Heat map")
    user.window.worklist.parent().close()
    user.quit()
    user.start()
    assert user.window.palette().window().color().lightness() < 80
    assert user.window.stage.bar.switches["heat"].isChecked() and not user.window.worklist.isVisible()
    user.window.files.recent_menu.aboutToShow.emit()
    user.window.files.recent_menu.actions()[0].trigger()
    user.wait(lambda: user.workspace.picture)
    assert user.workspace.mark.source.file == str(path)


def test_the_casework_mark_in_the_window(user, data):
    user.open(data / "formats/an2k/type-9-13-std.an2")
    assert (
        user.window.stage.bar.switches["imported"].isVisible() and 20 < int(user.window.result_panel.score.text()) < 95
    )
    assert len(set(user.colour_at(500, 380))) > 1 and len(set(user.colour_at(690, 330))) == 1  # ridges; handwriting


@pytest.mark.skipif(not shutil.which("xvfb-run"), reason="needs Xvfb")
def test_the_command_opens_a_real_window_under_xvfb():
    script = f"""
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication
from workstation.cli.main import main
from workstation.gui.window import Window

def show(window):
    def look():
        if window.result_panel.score.text() and window.windowHandle().isExposed():
            print(QApplication.platformName(), window.devicePixelRatio(), window.result_panel.score.text())
            window.close()
    QTimer(window, interval=100, timeout=look).start()
    window.showNormal()

Window.show = show
raise SystemExit(main(["open", {str(sample("clear-print"))!r}]))
"""
    command = ["xvfb-run", "-a", "-s", "-screen 0 2732x1536x24", sys.executable, "-c", script]
    environment = os.environ | {"QT_QPA_PLATFORM": "xcb", "QT_SCALE_FACTOR": "2"}
    ran = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=120)
    assert (ran.returncode, ran.stdout.split()) == (
        0,
        ["xcb", "2.0", f"{workstation.assess(sample('clear-print')).quality:.0f}"],
    ), ran.stderr
