"""The middle of the window: the workspace's mark with its layers, and beside it, on request, the bare image."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from workstation.core import levels
from workstation.gui.viewer.layer_bar import LayerBar
from workstation.gui.viewer.viewer import Link, Viewer
from workstation.gui.widgets import column, row
from workstation.processing.adjustments import Adjustments
from workstation.workspace.workspace import Workspace


class Stage(QWidget):
    pointed = Signal(str)

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.viewer, self.bare, self.bar = Viewer(workspace.layers), Viewer(), LayerBar(workspace.layers)
        self._link = Link(self.viewer, self.bare)
        self.bare.hide()
        layout = column(row(self.bare, self.viewer), self.bar)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(2)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self.setFocusProxy(self.viewer)
        for viewer in (self.viewer, self.bare):
            viewer.hovered.connect(self._describe_point)
            viewer.left.connect(lambda: self.pointed.emit(""))
        workspace.changed.connect(self._refresh)
        workspace.changed.connect(self._put_tool_down_on_leaving)
        self._tool_is_for: object = None

    def set_side_by_side(self, is_on: bool) -> None:
        self.bare.setVisible(is_on)
        self._link.follow(self.viewer, self.bare)

    def show_adjusted(self, adjustments: Adjustments) -> None:
        for viewer in (self.viewer, self.bare):
            viewer.show_adjusted(adjustments)

    def show_original(self, is_on: bool) -> None:
        for viewer in (self.viewer, self.bare):
            viewer.show_original(is_on)

    def _put_tool_down_on_leaving(self) -> None:
        """But not on an undo, nor when something is saved."""
        case, mark = self._workspace.case, self._workspace.mark
        place = case, case.examiner, mark and mark.id
        if place != self._tool_is_for:
            self._tool_is_for = place
            self.viewer.use_tool(None)

    def _refresh(self) -> None:
        workspace = self._workspace
        scene = workspace.scene
        placeholder = (workspace.load_failure or "Opening…") if workspace.mark and not scene else ""
        for viewer in (self.viewer, self.bare):
            viewer.show_scene(scene, workspace.picture, placeholder)
        if scene:
            self.bar.offer_for(scene)
        self.pointed.emit("")  # the level last pointed at may be of another mark, or for another examiner

    def _describe_point(self, x: float, y: float) -> None:
        mark, assessment = self._workspace.mark, self._workspace.assessment
        if not mark or not (0 <= x + 0.5 < mark.source.width and 0 <= y + 0.5 < mark.source.height):
            self.pointed.emit("")
            return
        words = f"x {x:.0f}, y {y:.0f}"
        if assessment:
            level = assessment.maps.level_at(x, y)
            words += f": level {level} ({levels.level_range(level)})" if level else ": outside the ridge area"
        self.pointed.emit(words)
