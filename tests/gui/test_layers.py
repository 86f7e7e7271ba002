"""One list of layers behind every canvas, and viewers that know no case."""

import numpy as np
import pypdfium2
import pytest
from PySide6.QtWidgets import QHBoxLayout, QWidget

from tests.helpers import pixels, sample
from workstation.core.image import MarkImage
from workstation.core.maps import Box
from workstation.drawing import layers
from workstation.drawing.scene import Scene
from workstation.drawing.shapes import Tint
from workstation.gui.viewer.viewer import Viewer
from workstation.processing.picture import Picture
from workstation.report import overlays
from workstation.workspace.layer_list import LayerList

PINK = (255, 0, 128)


@pytest.fixture
def viewer_of(qtbot):
    holder = QWidget()
    qtbot.addWidget(holder)
    holder.setLayout(layout := QHBoxLayout())
    holder.resize(900, 400)
    holder.show()

    def make(array):
        image, viewer = MarkImage(array), Viewer(LayerList())
        layout.addWidget(viewer)
        viewer.show_scene(Scene(lambda: image, Box(0, 0, *image.size), None), Picture.of(image))
        qtbot.wait(10)
        return viewer

    yield make  # so that the holder is kept


def colour_at(viewer, x, y):
    return viewer.viewport().grab().toImage().pixelColor(viewer.on_screen(x, y).toPoint()).getRgb()[:3]


def test_two_viewers_show_different_images(viewer_of):
    dark, light = viewer_of(np.full((50, 80), 30, np.uint8)), viewer_of(np.full((90, 40), 220, np.uint8))
    assert (colour_at(dark, 70, 10), colour_at(light, 10, 80)) == ((30, 30, 30), (220, 220, 220))


def test_one_entry_puts_a_layer_in_the_viewer_the_overlay_and_the_report(viewer_of, fingermark, monkeypatch, tmp_path):
    def patch(_scene):
        table = np.array([(0, 0, 0, 0)] + [(*PINK, 255)] * 255, np.uint8)
        yield Tint(np.ones((2, 2), np.uint8), Box(20, 20, 100, 100), table, is_smooth=False, printed_side=200)

    with_patch = (*layers.LAYERS, layers.Layer("patch", patch, places=("overlay", "original")))
    for module in ("drawing.layers", "workspace.layer_list", "gui.viewer.viewer"):
        monkeypatch.setattr(f"workstation.{module}.LAYERS", with_patch)
    image = MarkImage(pixels("faint-fragment"))
    assert colour_at(viewer_of(image.pixels), 70, 70) == PINK
    assert tuple(overlays.overlay(Scene(lambda: image, Box(0, 0, *image.size), None))[70, 70]) == PINK
    fingermark("report", sample("faint-fragment"), "-o", tmp_path / "r.pdf")
    with pypdfium2.PdfDocument(tmp_path / "r.pdf") as document:
        assert (document[1].render(rev_byteorder=True).to_numpy()[..., :3] == PINK).all(2).sum() > 500
