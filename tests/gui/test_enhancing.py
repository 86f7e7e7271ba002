import cv2
import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QLabel

from tests.helpers import pdf_pages, pixels, save
from trainer.evaluation.ruler_photographs import METRIC, lay_ruler
from workstation.casework.results import Results
from workstation.processing.colour_steps import Channel, Mix
from workstation.processing.local_steps import Flatten
from workstation.processing.patterns import RemovePatterns
from workstation.processing.tone_steps import Levels

LEFT = Qt.MouseButton.LeftButton
RESIDUE = 1 - pixels("clear-print")[60:412, 80:400] / np.float32(255)
LINES = np.sin(np.add.outer(np.arange(352) * 0.35, np.arange(320) * 0.5))


@pytest.fixture
def ruled(tmp_path):
    return save(tmp_path / "ruled.png", (160 - RESIDUE * 14 + LINES * 70).astype(np.uint8))


def enhancing(user, *paths):
    user.open(*paths)
    user.window.show_tab(user.window.enhance_panel)
    user.workspace.layers.set_bare(True)
    return user.window.enhance_panel.adjuster


def saved_steps(user):
    user.workspace.save_pending()
    return user.workspace.mark.analysis.adjustments.steps


def lines_on_screen(user):
    return np.ptp([user.colour_at(x, 170)[0] for x in range(150, 170, 2)])


def test_peaks_levels_the_original_and_the_exported_image(user, ruled, tmp_path):
    adjuster = enhancing(user, ruled)
    adjuster.add_buttons["Pattern"].click()
    spectrum = adjuster.editors[RemovePatterns].view
    on_peak = spectrum.on_screen((0.5 / 2 / np.pi, 0.35 / 2 / np.pi)).toPoint() + QPoint(1, 1)
    for is_removed in (True, False, True):
        user.qtbot.mouseClick(spectrum, LEFT, pos=on_peak)
        assert (lines_on_screen(user) < 25) == is_removed
    user.qtbot.keyPress(user.focus(), Qt.Key.Key_O)
    assert lines_on_screen(user) > 100 and "The original" in user.pane.caption
    user.qtbot.keyRelease(user.focus(), Qt.Key.Key_O)
    assert lines_on_screen(user) < 25

    user.menu("Add step: levels")
    editor = adjuster.editors[Levels]
    user.qtbot.mouseClick(editor.histogram, LEFT, pos=QPoint(round(editor.histogram.x_of(0.25)), 50))
    editor.fields["gamma"].setValue(1.5)
    assert (saved_steps(user)[1].black, saved_steps(user)[1].gamma) == (pytest.approx(0.25, abs=0.01), 1.5)

    user.pane.zoom_to(4)
    user.choosing(path := tmp_path / "enhanced.png")
    user.menu("Processed image as PNG or TIFF")
    user.settle()
    with Image.open(path) as exported:
        assert exported.info["dpi"][0] == pytest.approx(500, abs=0.1) and exported.size == (320, 352)
        assert user.colour_at(160, 176)[0] == pytest.approx(exported.getpixel((160, 176)), abs=2)


def test_steps_are_reordered_switched_off_removed_and_undone(user, case_path):
    adjuster = enhancing(user, case_path)
    assert not adjuster.add_buttons["Colour"].isEnabled()
    for name in ("Invert", "Flatten"):
        adjuster.add_buttons[name].click()
    adjuster.editors[Flatten].size_slider.bar.setValue(50)
    adjuster.steps.up_button.click()
    adjuster.steps.rows.item(1).setCheckState(Qt.CheckState.Unchecked)
    user.wait(lambda: not adjuster.shown.steps[1].is_on)
    flatten, invert = saved_steps(user)
    assert flatten == Flatten(98.4) and "Invert" not in user.pane.caption
    adjuster.steps.remove_button.click()
    assert saved_steps(user) == (invert,)
    user.menu("Undo")
    assert adjuster.shown.steps == (flatten, invert)
    user.menu("Next mark")
    assert adjuster.steps.rows.count() == 0


def test_two_clicks_keep_one_colour_and_remove_another(user, tmp_path):
    printing, dye = np.zeros_like(RESIDUE), np.float32(RESIDUE > 0.5)
    printing[:, 40:100], dye[:, :70], dye[200:230, 200:230] = 1, 0, 1
    light = np.exp(-0.1 - dye[..., None] * (0.3, 0.7, 0.2) - printing[..., None] * (1.2, 0.4, 0.1))
    adjuster = enhancing(user, save(tmp_path / "printed.png", (light * 255).astype(np.uint8)))
    adjuster.add_buttons["Colour"].click()
    user.click(215, 215)
    assert "to remove" in user.pane.caption and np.ptp(user.colour_at(55, 200)) > 100
    user.click(55, 200)
    paper, printed, ridge = (user.colour_at(*place)[0] for place in ((20, 200), (55, 200), (215, 215)))
    assert isinstance(saved_steps(user)[0], Mix) and abs(paper - printed) < 15 and ridge < paper - 100
    adjuster.colour_editor.channel_buttons["blue"].click()
    assert saved_steps(user) == (Channel("blue"),)


def test_suggest_uses_the_network_only_once_the_mark_is_open(user, fingermark, ruled, tmp_path, monkeypatch):
    fingermark("case", "new", case := tmp_path / "case")
    fingermark("case", "add", case, ruled)
    enhancing(user, case)
    with monkeypatch.context() as blind:
        blind.delattr(Results, "suggest")
        user.menu("Suggest steps")
        user.settle()
    mark = user.workspace.mark
    assert isinstance(saved_steps(user)[0], RemovePatterns)
    assert not (mark.is_open or mark.analysis.adjustments.for_network or mark.analysis.adjustments.was_suggested)
    user.menu("Reveal without scoring")
    user.answer("Reveal")
    assert user.workspace.mark.quality is None
    user.menu("Suggest steps")
    assert "remove pattern" in user.answer("Replace")
    user.wait(lambda: user.workspace.mark.quality)
    assert user.workspace.mark.quality > 60
    fingermark("report", case, "--examiner", "Ann", "-o", tmp_path / "report.pdf")
    text = " ".join(pdf_pages(tmp_path / "report.pdf"))
    assert "0.52 mm apart at 55°" in text and "began as the model's suggestion" in text


def test_the_ruler_is_proposed_confirmed_and_then_measures(user, ruled, tmp_path):
    scene = np.full((900, 1100, 3), 110, np.uint8)
    lay_ruler(np.random.default_rng(0), scene, 640, METRIC["half millimetres"])
    user.open(save(tmp_path / "scene.png", cv2.blur(scene, (2, 2)), None))
    user.menu("Measure a distance")
    user.drag((100, 100), (700, 100))
    assert "scale is not known" in user.pane.caption
    user.menu("Find the ruler")
    user.settle()
    assert "640 ppi" in user.dialog().findChild(QLabel).text() and not user.workspace.mark.set_scale
    user.accept()
    assert str(user.workspace.mark.set_scale) == "640 ppi, calibrated on a ruler"
    user.menu("Measure a distance")
    user.click(100, 100)
    user.click(100 + 640 * 0.8, 100 + 640 * 0.6)
    assert float(user.pane.caption.split()[0]) == pytest.approx(25.4, abs=0.15)
    user.open(ruled)
    user.menu("Find the ruler")
    assert "No millimetre ruler" in user.answer()
