"""Marking up in the real window, and sending the result."""

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit

from tests.helpers import pdf_pages, pixels, sample, save, written
from workstation.casework.case import Case
from workstation.core import clarity
from workstation.core.description import Description
from workstation.core.minutia import Minutia
from workstation.formats import templates
from workstation.formats.an2k.profile import load_profile
from workstation.formats.images import ImageFile
from workstation.gui.dialogs.search_file_dialog import SearchFileDialog


def own(user):
    return user.workspace.mark.analysis.markup


def pick(box, value):
    box.setCurrentIndex(box.findData(value))
    box.activated.emit(box.currentIndex())


def double_click(user, x, y):
    user.click(x, y)
    user.qtbot.mouseDClick(user.pane.viewport(), Qt.MouseButton.LeftButton, pos=user.at(x, y))


def reveal(user):
    user.menu("Reveal without scoring")
    user.answer("Reveal")


def add_move_turn_restyle_and_undo(user):
    panel = user.window.markup_panel
    user.menu("Mark minutiae")
    user.click(50, 50)
    user.drag((100, 200), (140, 160))
    [first] = own(user).minutiae
    assert (first.x, first.y, first.angle) == pytest.approx((100, 200, 45), abs=2)
    user.drag((100, 200), (300, 120))
    user.drag(own(user).minutiae[0].minutia.tail(15), (300, 220))
    [first] = own(user).minutiae
    assert (first.x, first.y, first.angle) == pytest.approx((300, 120, 270), abs=2)

    pick(panel.next["colour"], "red")
    user.menu("Change the next minutia's type")
    assert own(user).minutiae == (first,)
    user.drag((200, 300), (240, 300))
    pick(panel.selected["colour"], "yellow")
    assert [(m.type, m.colour) for m in own(user).minutiae] == [("ending", "green"), ("bifurcation", "yellow")]
    user.menu("Undo")
    assert own(user).minutiae[1].colour == "red"
    user.click(300, 120, Qt.MouseButton.RightButton)
    assert len(own(user).minutiae) == 1

    user.menu("Mark a core")
    user.drag((250, 200), (250, 260))
    user.menu("Mark a delta")
    user.click(380, 400)
    assert [(point.type, point.directions) for point in own(user).singularities] == [("core", (270,)), ("delta", ())]
    user.menu("Delete the selected point")
    assert [point.type for point in own(user).singularities] == ["core"]


def test_points_are_edited_and_adopted_with_their_source_and_an_unknown_type(user, fingermark, case_path, tmp_path):
    points = [Minutia(x, 30, 90, "other") for x in (100, 200, 300)]
    written(tmp_path / "sent.xyt", templates.write_xyt(points, 512))
    fingermark("case", "add", case_path, save(tmp_path / "sent.png", pixels("clear-print")))
    user.open(case_path)
    add_move_turn_restyle_and_undo(user)
    user.workspace.show(4)
    user.settle()
    adopt = user.window.markup_panel.adopt
    assert not adopt["machine"].isEnabled() and not adopt["imported"].isEnabled()
    reveal(user)
    user.menu("Mark minutiae")
    double_click(user, 200, 30)
    user.menu("Adopt the imported points")
    assert [(m.x, m.type, m.colour, m.adopted) for m in own(user).minutiae] == [
        (200, "other", "red", "imported"),
        (100, "other", "yellow", "imported"),
        (300, "other", "yellow", "imported"),
    ]
    user.menu("Adopt the machine's points")
    assert sum(m.adopted == "machine" for m in own(user).minutiae) == len(user.workspace.assessment.minutiae)


def describe_and_paint(user):
    panel = user.window.markup_panel
    user.menu("Show which way is up")
    user.drag((200, 300), (300, 200))
    panel.description.patterns.options["left_loop"].trigger()
    panel.description.positions.options[33].trigger()
    pick(panel.description.ridges, "dark")
    pick(panel.description.mirrored, "possibly")
    pick(panel.brush_colour, 4)
    user.drag((100, 100), (300, 100))


def send_what_the_dialog_shows(user, tmp_path):
    user.menu("Mark minutiae")
    user.drag((100, 200), (140, 160))
    user.menu("Search file for an AFIS")
    dialog = user.dialog(SearchFileDialog)
    user.wait(lambda: dialog.file)
    assert "My own features: 1 minutia" in dialog.facts.text() and "surname" in dialog.remarks.text()
    assert not dialog.save_button.isEnabled()
    pick(dialog.source, "machine")
    user.settle()
    assert "blind" in dialog.remarks.text() and not dialog.file
    pick(dialog.source, "mine")

    dialog.profile_button.click()
    form = user.dialog()
    form.findChild(QLineEdit, "origin").setText("GB1234567")
    form.findChild(QLineEdit, "surname").setText("Lée")
    user.accept()
    assert "plain ASCII" in user.answer()
    form.findChild(QLineEdit, "surname").setText("Lee")
    user.accept()
    assert load_profile().spelling("Ann") == ("Lee", "")
    shown = dialog.file.impressions[0].latent
    user.choosing(tmp_path / "search.lffs")
    dialog.save_button.click()
    back = ImageFile.open(tmp_path / "search.lffs").image()
    assert np.array_equal(back.pixels, shown.pixels) and back.imported.origins[0].person.surname == "Lee"
    assert back.imported.description == Description(90, 15, ("left_loop",), (33,), "", "possibly")
    assert "features mine" in user.workspace.case.trail()[-1].cells()[-1]


def test_a_description_and_a_clarity_map_are_shown_sent_and_locked_by_signing(user, fingermark, case_path, tmp_path):
    user.open(case_path)
    describe_and_paint(user)
    drawn, layers = own(user), user.workspace.layers
    assert drawn.description == Description(45, 15, ("left_loop",), (33,), "dark", "possibly")
    assert drawn.clarity.codes_at(np.array([200, 200, 350]), np.array([100, 140, 100])).tolist() == [4, 0, 0]
    assert layers.is_on["clarity"] and not layers.is_on["levels"]
    layers.set_opacity("clarity", 100)
    assert (user.colour_at(200, 100), user.colour_at(200, 300)) == (clarity.COLOURS[4], clarity.COLOURS[0])
    user.menu("Quality map")
    assert not layers.is_on["clarity"]
    user.menu("Turn upright")
    start, tip = user.at(200, 300), user.at(300, 200)
    assert abs(tip.x() - start.x()) <= 1 and tip.y() < start.y()

    user.choosing(tmp_path / "overlay.png")
    user.menu("Overlay as PNG or TIFF")
    user.settle()
    red, _, blue = np.asarray(Image.open(tmp_path / "overlay.png"), int)[75:125, 200].T
    assert (blue - red).max() > 150
    fingermark("report", case_path, "--mark", 1, "--examiner", "Ann", "-o", tmp_path / "report.pdf")
    words = " ".join(pdf_pages(tmp_path / "report.pdf"))
    assert all(part in words for part in ("45° clockwise", "Left-slant loop; blind", "Right hypothenar", "blue 2"))

    send_what_the_dialog_shows(user, tmp_path)
    drawn = own(user)
    pick(user.window.record_panel.choices["value"], "identification")
    user.menu("Sign my analysis")
    user.answer("Sign")
    assert not user.pane.tool and not user.window.commands.named["Paint clarity"].isEnabled()
    with Case(case_path, "Ann") as case:
        assert case.mark(1).analysis.signature.analysis.markup == drawn


def test_a_new_outline_is_selected_and_labelled_and_enter_closes_a_polygon(user):
    user.open(sample("lift-card"))
    user.menu("New mark: polygon")
    for corner in ((40, 60), (520, 80), (300, 560)):
        user.click(*corner)
    user.qtbot.keyClick(user.pane, Qt.Key.Key_Return)
    assert len(user.workspace.mark.outline) == 3
    user.menu("New mark: rectangle")
    user.drag((620, 80), (1060, 560))
    user.settle()
    scene = user.workspace.scene
    assert (scene.label, [label for label, _ in scene.neighbours]) == ("3: region 2", ["2: region 1"])
    assert [mark.id for mark in user.window.worklist.selected()] == [3] and scene.box.x == pytest.approx(620, abs=2)
