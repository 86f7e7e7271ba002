"""Draws the scene that it is handed. It knows no case, so two viewers can show different images."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QResizeEvent

from workstation.drawing.layers import LAYERS, Layer
from workstation.drawing.scene import Scene
from workstation.drawing.shapes import Strokes, Tint
from workstation.gui.viewer.items import Raster, Sketch, colouring
from workstation.gui.viewer.pane import Pane
from workstation.gui.viewer.tools import Tool
from workstation.processing.adjustments import Adjustments
from workstation.processing.picture import Picture
from workstation.workspace.layer_list import LayerList

_LEAST_ZOOM, _MOST_ZOOM = 0.005, 64


def _thinned(field: np.ndarray) -> Sequence[np.ndarray]:
    """Levels must not be averaged, so this pyramid skips pixels; its steps are views, and cost nothing."""
    return [field[:: 2**step, :: 2**step] for step in range(7) if step == 0 or max(field.shape) >> step > 400]


def _in_brief(adjustments: Adjustments, shows_original: bool) -> list[str]:
    position = Adjustments(mirror=adjustments.mirror, rotation=adjustments.rotation).describe()
    if shows_original:
        return ["The original", *position]
    titles = ", ".join(step.title for step in adjustments.active)
    return [f"{titles} ({adjustments.seen_by})", *position] if titles else position


class _LayerItem(pg.ItemGroup):
    """One layer's shapes. They are worked out only when it is shown."""

    def __init__(self, layer: Layer) -> None:
        super().__init__()
        self._layer, self._sketch = layer, Sketch()
        self._rasters: list[Raster] = []
        self._scene: Scene | None = None
        self.addItem(self._sketch)

    def draw(self, scene: Scene | None) -> None:
        if scene is self._scene:
            return
        self._scene, shapes = scene, list(self._layer.draw(scene)) if scene else []
        self._sketch.set_strokes(*(shape for shape in shapes if isinstance(shape, Strokes)))
        tints = [shape for shape in shapes if isinstance(shape, Tint)]
        for tint in tints[len(self._rasters) :]:
            self._rasters.append(Raster(tint.is_smooth))
            self.addItem(self._rasters[-1])
        for raster in self._rasters[len(tints) :]:
            raster.set_content(())
        for raster, tint in zip(self._rasters, tints, strict=False):
            raster.set_content(_thinned(tint.values), tint.extent, colouring(tint.table))


class Viewer(Pane):
    """With no `layers` it shows the image alone. It keeps the mark fitted until the user zooms or pans."""

    tool_changed = Signal()

    def __init__(self, layers: LayerList | None = None) -> None:
        super().__init__()
        self._layers, self._items = layers, {layer: _LayerItem(layer) for layer in LAYERS}
        self.tool_sketch = Sketch()
        for item in (*self._items.values(), self.tool_sketch):
            self.content.addItem(item)
        self._shown: Scene | None = None
        self._picture: Picture | None = None
        self._adjustments, self._shows_original = Adjustments(), False
        self.is_fitted = True
        self.box.sigRangeChangedManually.connect(self.stop_fitting)
        if layers:
            layers.changed.connect(self._draw_layers)

    def show_scene(self, scene: Scene | None, picture: Picture | None, placeholder: str = "") -> None:
        """`picture` is the scene's image, made ready in the background."""
        is_same_place = bool(scene and self._shown and scene.box == self._shown.box and picture is self._picture)
        self._shown, self._picture = scene, picture
        self.shown_scale, self.placeholder = scene.scale if scene else None, placeholder
        self.show_adjusted(scene.adjustments if scene else Adjustments())
        self._draw_layers()
        if self.is_fitted or not is_same_place:
            self.fit()

    def show_adjusted(self, adjustments: Adjustments) -> None:
        """Also while a slider is being dragged, before anything is saved."""
        self._adjustments = adjustments
        steps = () if self._shows_original else adjustments.active
        self.image.show_processed(self._picture if self._shown else None, steps)
        self.notes = _in_brief(adjustments, self._shows_original)
        if self._shown:
            self.orient(self._shown.box, adjustments.rotation, adjustments.mirror)
        self.viewport().update()

    def show_original(self, is_on: bool) -> None:
        """With none of the steps, but still turned, so that nothing moves."""
        if is_on != self._shows_original:
            self._shows_original = is_on
            self.show_adjusted(self._adjustments)

    def _draw_layers(self) -> None:
        if not self._layers:
            return
        shown = self._layers.shown()
        for layer, item in self._items.items():
            item.setVisible(layer in shown)
            item.setOpacity(self._layers.opacity[layer.name] / 100)
            if layer in shown:
                item.draw(self._shown)

    def fit(self) -> None:
        self.is_fitted = True
        if self._shown:
            self.frame(self._shown.box)

    def stop_fitting(self) -> None:
        self.is_fitted = False

    def zoom_to(self, zoom: float) -> None:
        self.stop_fitting()
        self.set_zoom(min(max(zoom, _LEAST_ZOOM), _MOST_ZOOM))

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        QTimer.singleShot(0, self, self._keep_fitted)

    def _keep_fitted(self) -> None:
        if self.is_fitted:
            self.fit()

    def use_tool(self, tool: Tool | None) -> None:
        self.tool = tool
        self.tool_sketch.set_strokes()
        self.viewport().setCursor(Qt.CursorShape.CrossCursor if tool else Qt.CursorShape.OpenHandCursor)
        self.viewport().update()
        self.tool_changed.emit()


class Link:
    """Keeps two viewers of one image at the same place and zoom, however each is turned."""

    def __init__(self, one: Viewer, other: Viewer) -> None:
        self._is_following = False
        for moved, follower in ((one, other), (other, one)):
            moved.box.sigRangeChanged.connect(partial(self.follow, moved, follower))
            moved.box.sigRangeChangedManually.connect(partial(self.follow, moved, follower))

    def follow(self, moved: Viewer, follower: Viewer, *_range: object) -> None:
        if self._is_following or not (moved.isVisible() and follower.isVisible()):
            return
        self._is_following = True
        follower.is_fitted = moved.is_fitted
        if moved.is_fitted:
            follower.fit()
        else:
            seen = moved.box.viewRect()
            seen.moveCenter(follower.content.mapToParent(moved.content.mapFromParent(seen.center())))
            follower.box.setRange(seen, padding=0)
        self._is_following = False
