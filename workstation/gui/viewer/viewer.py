"""Shows the workspace's mark: one pane with the layers, and beside it, on request, one with the bare image."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from workstation.core import levels, symbols
from workstation.core.adjustments import Adjustments
from workstation.core.maps import Box
from workstation.core.tone_range import look_up
from workstation.gui.viewer.items import Raster, Sketch, colouring
from workstation.gui.viewer.layers import LayerBar
from workstation.gui.viewer.minutia_tool import own_minutiae, radius_in
from workstation.gui.viewer.pane import Pane
from workstation.gui.viewer.tools import Tool
from workstation.gui.widgets import column, row
from workstation.gui.workspace import Workspace

_OUTLINE_COLOUR, _OTHER_COLOUR = (20, 20, 20), (130, 130, 130)


def _thinned(field: np.ndarray) -> Sequence[np.ndarray]:
    """Levels must not be averaged, so this pyramid skips pixels; its steps are views, and cost nothing."""
    return [field[:: 2**step, :: 2**step] for step in range(7) if step == 0 or max(field.shape) >> step > 400]


def _toned(adjustments: Adjustments, table: np.ndarray, part: np.ndarray) -> np.ndarray:
    return look_up(table, adjustments.choose_channel(part))


def _corners(box: Box) -> np.ndarray:
    return np.array([(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)]) * box[2:] + box[:2] - 0.5


class Viewer(QWidget):
    pointed = Signal(str)
    tool_changed = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self.level_palette = workspace, levels.STANDARD
        self.pane, self.bare_pane, self.bar = Pane(), Pane(), LayerBar()
        self.layers: dict[str, Any] = {
            "levels": Raster(is_smooth=False),
            "heat": Raster(),
            "imported": Sketch(),
            "minutiae": Sketch(),
            "own": Sketch(2),
        }
        self._outlines, self.tool_sketch = Sketch(1), Sketch(2)
        for item in (*self.layers.values(), self._outlines, self.tool_sketch):
            self.pane.content.addItem(item)
        self._is_bare = self._is_linking = False
        self._is_fitted = True
        self._framed: tuple[object, ...] = ()
        self._steps: list[str] = []
        self.bare_pane.hide()
        layout = column(row(self.bare_pane, self.pane), self.bar)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(2)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self.setFocusProxy(self.pane)
        for pane, other in ((self.pane, self.bare_pane), (self.bare_pane, self.pane)):
            pane.hovered.connect(self._describe_point)
            pane.box.sigRangeChanged.connect(lambda *_, pane=pane, other=other: self._link(pane, other))
            pane.box.sigRangeChangedManually.connect(self._stop_fitting)
        self.bar.changed.connect(self._apply_switches)
        workspace.changed.connect(self.refresh)
        workspace.leaving_mark.connect(lambda: self.use_tool(None))

    def _link(self, moved: Pane, other: Pane) -> None:
        if not self._is_linking and self.bare_pane.isVisible():
            self._is_linking = True
            other.box.setRange(moved.box.viewRect(), padding=0)
            self._is_linking = False

    def _stop_fitting(self) -> None:
        self._is_fitted = False

    def _keep_fitted(self) -> None:
        QTimer.singleShot(0, self, lambda: self.fit() if self._is_fitted else self._link(self.pane, self.bare_pane))

    def resizeEvent(self, _event: QResizeEvent) -> None:
        self._keep_fitted()

    def fit(self) -> None:
        if self._workspace.mark:
            self.pane.fit(self._workspace.mark.box)
            self._link(self.pane, self.bare_pane)
        self._is_fitted = True

    def zoom_to(self, zoom: float) -> None:
        self._is_fitted = False
        self.pane.set_zoom(min(max(zoom, 0.005), 64))

    def set_side_by_side(self, is_on: bool) -> None:
        self.bare_pane.setVisible(is_on)
        self._keep_fitted()

    def set_bare(self, is_bare: bool) -> None:
        self._is_bare = is_bare
        self._apply_switches()

    def set_level_palette(self, palette: levels.Palette) -> None:
        self.level_palette = palette
        self._workspace.changed.emit()

    def use_tool(self, tool: Tool | None) -> None:
        self.pane.tool = tool
        self.tool_sketch.set_strokes()
        self.pane.viewport().setCursor(Qt.CursorShape.CrossCursor if tool else Qt.CursorShape.OpenHandCursor)
        self._caption()
        self.tool_changed.emit()

    def _caption(self) -> None:
        self.pane.caption = "\n".join([self.pane.tool.hint, *self._steps] if self.pane.tool else self._steps)
        self.pane.viewport().update()

    def _apply_switches(self) -> None:
        for name, item in self.layers.items():
            item.setVisible(self.bar.switches[name].isChecked() and not self._is_bare)
            item.setOpacity(self.bar.opacities[name].value() / 100)
        self._outlines.setVisible(not self._is_bare)

    def show_adjusted(self, adjustments: Adjustments) -> None:
        mark, picture = self._workspace.mark, self._workspace.picture
        self._steps = adjustments.describe()
        self._caption()
        for pane in (self.pane, self.bare_pane):
            if mark and picture:
                table = (adjustments.tone_table(picture.tones, picture.steps[0].dtype) * 255).round().astype(np.uint8)
                whole = Box(0, 0, mark.source.width, mark.source.height)
                pane.image.set_content(picture.steps, whole, partial(_toned, adjustments, table))
                pane.orient(mark.box, adjustments.rotation, adjustments.mirror)
            else:
                pane.image.set_content(())

    def refresh(self) -> None:
        workspace = self._workspace
        mark, assessment, radius = workspace.mark, workspace.assessment, radius_in(workspace)
        self.show_adjusted(mark.adjustments if mark else Adjustments())
        for pane in (self.pane, self.bare_pane):
            pane.shown_scale = mark.scale(assessment) if mark and workspace.picture else None
            pane.placeholder = "" if workspace.picture or not mark else workspace.load_failure or "Opening…"
        for name, table in (("levels", levels.level_table(self.level_palette)), ("heat", levels.heat_table())):
            content = (
                (_thinned(getattr(assessment.maps, name)), assessment.maps.extent, colouring(table))
                if assessment
                else ((),)
            )
            self.layers[name].set_content(*content)
        self.layers["minutiae"].set_strokes(
            (symbols.minutia_lines(assessment.minutiae if assessment else (), radius), levels.MINUTIA_COLOUR),
            (
                symbols.singularity_lines(assessment.singularities if assessment else (), radius),
                levels.SINGULARITY_COLOUR,
            ),
        )
        imported, own = (mark.imported[0], own_minutiae(workspace)) if mark and workspace.picture else ([], [])
        self.layers["imported"].set_strokes((symbols.minutia_lines(imported, radius), levels.IMPORTED_COLOUR))
        self.layers["own"].set_strokes(
            *(
                (symbols.minutia_lines((m.minutia for m in own if m.colour == name), radius), shade)
                for name, shade in levels.CONFIDENCE_COLOURS.items()
            )
        )
        self._draw_outlines()
        self.bar.offer("imported", bool(mark and mark.imported[0]))
        self.bar.offer("own", bool(workspace.case.path))
        self.bar.show_palette(self.level_palette)
        self._apply_switches()
        framed = (workspace.case, mark.id, mark.box, bool(workspace.picture)) if mark else ()
        if framed != self._framed or self._is_fitted:
            self._framed = framed
            self.fit()
            self._keep_fitted()

    def _draw_outlines(self) -> None:
        mark, assessment = self._workspace.mark, self._workspace.assessment
        marks = (
            [other for other in self._workspace.case.marks_on(mark.image_id) if other.outline]
            if mark and self._workspace.picture
            else []
        )
        found = (
            [_corners(region.box) for region in assessment.regions]
            if assessment and len(assessment.regions) > 1
            else []
        )
        lines = {other: np.array([*(other.outline or ()), *(other.outline or ())[:1]]) for other in marks}
        own = [lines.pop(mark)] if mark in lines else []
        self._outlines.set_strokes(([*lines.values(), *found], _OTHER_COLOUR), (own, _OUTLINE_COLOUR))

    def _describe_point(self, x: float, y: float) -> None:
        mark, assessment = self._workspace.mark, self._workspace.assessment
        if not mark or not (0 <= x + 0.5 < mark.source.width and 0 <= y + 0.5 < mark.source.height):
            self.pointed.emit("")
            return
        level = assessment.maps.level_at(x, y) if assessment else None
        words = f"level {level} ({levels.level_range(level)})" if level else "outside the ridge area"
        self.pointed.emit(f"x {x:.0f}, y {y:.0f}" + f": {words}" * (level is not None))
