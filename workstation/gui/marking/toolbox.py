"""Puts a markup tool in the examiner's hand, and takes it away when the mark can no longer be marked."""

from typing import Literal

from workstation.gui.marking.brush import Brush
from workstation.gui.marking.marker import Marker
from workstation.gui.marking.point_tool import Kind, PointTool
from workstation.gui.marking.up_tool import UpTool
from workstation.gui.viewer.tools import Tool
from workstation.gui.viewer.viewer import Viewer
from workstation.workspace.workspace import Workspace

ToolName = Kind | Literal["up", "clarity"]


class Toolbox:
    def __init__(self, workspace: Workspace, viewer: Viewer) -> None:
        self.marker, self._viewer = Marker(workspace), viewer
        self.marker.changed.connect(self._follow)
        viewer.tool_changed.connect(lambda: self.marker.select(None))

    @property
    def in_hand(self) -> str:
        tool = self._viewer.tool
        if isinstance(tool, PointTool):
            return tool.kind
        if isinstance(tool, UpTool):
            return "up"
        return "clarity" if isinstance(tool, Brush) else ""

    def use(self, name: ToolName, is_on: bool = True) -> None:
        if is_on:
            self.marker.workspace.layers.switch("clarity" if name == "clarity" else "own", True)
        self._viewer.use_tool(self._tool(name) if is_on else None)
        self._viewer.setFocus()

    def _tool(self, name: ToolName) -> Tool:
        sketch = self._viewer.tool_sketch
        if name == "up":
            return UpTool(sketch, self._point_up)
        if name == "clarity":
            return Brush(sketch, self.marker)
        return PointTool(sketch, self.marker, name)

    def _point_up(self, angle: int) -> None:
        self._viewer.use_tool(None)
        self.marker.describe(up=angle)

    def _follow(self) -> None:
        if self.in_hand and not self.marker.workspace.can_record:
            self._viewer.use_tool(None)
        elif isinstance(self._viewer.tool, PointTool):
            self._viewer.tool.redraw()
