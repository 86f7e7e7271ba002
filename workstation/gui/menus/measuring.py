"""Measuring a distance, and finding the ruler."""

import math

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QMenu

from workstation.casework.marks import Mark, box_around
from workstation.gui import widgets
from workstation.gui.dialogs.scale_forms import ask_length
from workstation.gui.menus.actions import Actions
from workstation.gui.panels.status import run_modally
from workstation.gui.viewer.distance_tool import DistanceTool, measuring_line
from workstation.gui.viewer.viewer import Viewer
from workstation.processing.rulers import Ruler, find_ruler

_NONE_FOUND = "No millimetre ruler was found. To calibrate by hand, press C and click two of its ticks."
_SQUARE_ENOUGH = 0.02
_MARGIN, _CAP = 0.2, 0.03  # of the ruler's length


class Measuring:
    def __init__(self, actions: Actions, menu: QMenu, viewer: Viewer) -> None:
        workspace = self._workspace = actions.workspace
        self._window, self._viewer = actions.window, viewer
        actions.add(
            menu, "&Find the ruler…", self._find, key="Shift+C", when=lambda: workspace.picture and workspace.can_edit
        )
        switch = actions.add_switch(
            menu, "Measure a &distance", self._measure, key="D", when=lambda: workspace.picture, toolbar="Measure"
        )
        viewer.tool_changed.connect(lambda: switch.setChecked(isinstance(viewer.tool, DistanceTool)))

    def _measure(self, is_on: bool) -> None:
        tool = DistanceTool(self._viewer.tool_sketch, lambda: self._workspace.assessed.scale)
        self._viewer.use_tool(tool if is_on else None)

    def _find(self) -> None:
        workspace, mark, picture = self._workspace, self._workspace.mark, self._workspace.picture
        assert mark and picture
        scale = workspace.assessed.scale
        ridge_ppi = scale.ppi if scale and scale.is_estimated else None
        run_modally(
            self._window,
            workspace,
            lambda _progress: find_ruler(picture.steps[0], ridge_ppi),
            lambda ruler: self._propose(mark, ruler) if ruler else widgets.tell(self._window, _NONE_FOUND),
        )

    def _propose(self, mark: Mark, ruler: Ruler) -> None:
        """The stretch that was measured is shown, with the question out of its way."""
        viewer, length = self._viewer, math.dist(ruler.start, ruler.end)
        viewer.use_tool(None)
        viewer.stop_fitting()
        viewer.frame(box_around([list(ruler.start), list(ruler.end)]).widened(round(length * _MARGIN)))
        viewer.tool_sketch.set_strokes(measuring_line(ruler.start, ruler.end, length * _CAP))
        note = (
            f"The line seems to span {ruler.millimetres} mm of a ruler, which gives {ruler.scale.ppi:.0f} ppi."
            " Check that the ruler is in millimetres, and that it lies level with the mark."
        )
        if ruler.unevenness > _SQUARE_ENOUGH:
            note += f" Its scale varies by {ruler.unevenness:.0%}, so the camera was not square to it."
        dialog = ask_length(self._window, self._workspace, mark, ruler.start, ruler.end, ruler.millimetres, note)
        dialog.move(viewer.mapToGlobal(QPoint(viewer.width() - dialog.width() // 4, viewer.height() - dialog.height())))
        dialog.finished.connect(self._put_away)

    def _put_away(self) -> None:
        self._viewer.tool_sketch.set_strokes()
        self._viewer.fit()
