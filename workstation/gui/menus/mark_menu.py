"""The Edit and Mark menus: undo, outlines, scale, minutiae, and moving through the worklist."""

from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QCheckBox, QDoubleSpinBox

from workstation.casework.audit import Key
from workstation.casework.case import checked_outline
from workstation.casework.marks import Mark
from workstation.core.scale import HIGHEST_PPI, LOWEST_PPI, MM_PER_INCH, STANDARD_PPI, Scale
from workstation.gui import widgets
from workstation.gui.menus.actions import Actions
from workstation.gui.panels.record_panel import RecordPanel
from workstation.gui.panels.worklist import Worklist
from workstation.gui.viewer.minutia_tool import MinutiaTool
from workstation.gui.viewer.tools import Point, PolygonTool, RectangleTool, RulerTool, Tool
from workstation.gui.viewer.viewer import Viewer

_REGION_MARGIN_MM = 1.5


class MarkMenu:
    def __init__(self, actions: Actions, worklist: Worklist, viewer: Viewer, record_panel: RecordPanel) -> None:
        workspace = self._workspace = actions.workspace
        self._window, self._worklist, self._viewer = actions.window, worklist, viewer

        def editable() -> bool:
            return bool(workspace.picture) and not workspace.case.is_read_only

        def use(kind: type[Tool], done: Callable[[list[Point]], Any]) -> Callable[[bool], None]:
            return lambda is_on: viewer.use_tool(kind(viewer.tool_sketch, done) if is_on else None)

        edit = actions.menu("&Edit")
        actions.add(edit, "&Undo", workspace.undo, "Ctrl+Z", lambda: workspace.undoable, short="Undo")
        actions.add(edit, "&Redo", workspace.redo, "Ctrl+Shift+Z Ctrl+Y", lambda: workspace.redoable, short="Redo")
        actions.add(edit, "&Search the worklist", worklist.search.setFocus, "Ctrl+F")
        menu = actions.menu("&Mark")
        actions.add(menu, "&Next mark", partial(worklist.step, 1), "PgDown N")
        actions.add(menu, "&Previous mark", partial(worklist.step, -1), "PgUp P")
        menu.addSeparator()
        self._tools: dict[type[Tool], QAction] = {
            RectangleTool: actions.add(
                menu, "New mark: &rectangle", use(RectangleTool, self._outlined), "R", editable, "Rectangle", False
            ),
            PolygonTool: actions.add(
                menu, "New mark: pol&ygon", use(PolygonTool, self._outlined), "G", editable, "Polygon", False
            ),
        }
        actions.add(
            menu, "Draw this mark's outline again", lambda: use(PolygonTool, self._redrawn)(True), when=editable
        )
        actions.add(
            menu,
            "List the separate marks found",
            self.split,
            when=lambda: workspace.assessment and len(workspace.assessment.regions) > 1,
        )
        actions.add(
            menu,
            "Remove from the worklist",
            self._remove,
            when=lambda: workspace.mark and not workspace.case.is_read_only,
        )
        menu.addSeparator()
        self._tools[RulerTool] = actions.add(
            menu, "&Calibrate on a ruler", use(RulerTool, self._measured), "C", editable, "Ruler", False
        )
        actions.add(menu, "Set the re&solution…", self._ask_resolution, when=editable)
        menu.addSeparator()
        self._tools[MinutiaTool] = actions.add(
            menu,
            "Mark &minutiae",
            lambda is_on: record_panel.mark_minutiae() if is_on else viewer.use_tool(None),
            "A",
            lambda: editable() and workspace.can_record,
            "Minutiae",
            False,
        )
        actions.add(
            menu,
            "Delete the selected minutia",
            lambda: isinstance(viewer.pane.tool, MinutiaTool) and viewer.pane.tool.delete(),
            "Del",
        )
        self._put_down = actions.add(
            menu, "Put the tool down", lambda: viewer.use_tool(None), "Esc", lambda: viewer.pane.tool
        )
        menu.addSeparator()
        actions.add(
            menu,
            "Re&veal without scoring",
            self.reveal,
            when=lambda: workspace.can_record and not workspace.case.may_see(self._mark),
        )
        actions.add(
            menu,
            "&Assess again with the active model",
            lambda: workspace.assessor.want(worklist.selected(), again=True),
            "F5",
            editable,
        )
        actions.add(menu, "Assess all that are waiting", workspace.refresh, when=editable)
        viewer.tool_changed.connect(self._show_tool)

    @property
    def _mark(self) -> Mark:
        assert self._workspace.mark
        return self._workspace.mark

    def _show_tool(self) -> None:
        self._put_down.setEnabled(bool(self._viewer.pane.tool))
        for kind, action in self._tools.items():
            action.setChecked(isinstance(self._viewer.pane.tool, kind))

    def _add(self, outline: Any) -> int | None:
        workspace, mark = self._workspace, self._mark
        label = f"region {sum(bool(other.outline) for other in workspace.case.marks_on(mark.image_id)) + 1}"
        is_added = workspace.edit(lambda: workspace.case.add_mark(mark, outline, label))
        return workspace.undoable[-1][0].number if is_added else None

    def _outlined(self, outline: list[Point]) -> None:
        """From a whole image the tool stays in hand, since more marks usually follow."""
        number = self._add(outline)
        if number and self._mark.outline:
            self._workspace.show(number)

    def _redrawn(self, outline: list[Point]) -> None:
        mark, case = self._mark, self._workspace.case
        self._viewer.use_tool(None)
        self._workspace.edit(lambda: case.redraw(mark, outline))

    def split(self) -> None:
        assessment = self._workspace.assessment
        assert assessment and assessment.scale
        margin = _REGION_MARGIN_MM * assessment.scale.pixels_per_mm
        listed = [other.outline for other in self._workspace.case.marks_on(self._mark.image_id)]
        for box in sorted(region.box for region in assessment.regions):
            outline = np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * np.add(box[2:], 2 * margin) + box[:2] - margin
            if checked_outline(self._mark, outline) not in listed and not self._add(outline):
                break

    def _remove(self) -> None:
        self._workspace.save_pending()
        self._workspace.change(
            "Remove mark", {Key("mark", mark.id, "listed"): False for mark in self._worklist.selected()}
        )

    def reveal(self) -> None:
        mark, workspace = self._mark, self._workspace
        question = (
            "Show the model's result for this mark? This is recorded,"
            " and a score that you give it afterwards will not count as blind."
        )
        widgets.confirm(
            self._window, question, "Reveal", lambda: workspace.attempt(lambda: workspace.case.reveal(mark))
        )

    def _set_scale(self, action: str, marks: list[Mark], make: Callable[[], Scale | None]) -> bool:
        def change() -> Any:
            scale = make()
            return self._workspace.case.change(
                action, {Key("image", mark.image_id, "scale"): scale and asdict(scale) for mark in marks}
            )

        return self._workspace.edit(change)

    def _measured(self, ends: list[Point]) -> None:
        self._viewer.use_tool(None)
        length = QDoubleSpinBox(minimum=0.01, maximum=2000, value=10)
        units = widgets.choice({1: "mm", 10: "cm", MM_PER_INCH: "inches"})
        length.selectAll()
        calibrate = partial(
            self._set_scale,
            "Calibrate",
            [self._mark],
            lambda: Scale.from_ruler(ends[0], ends[1], length.value() * units.currentData()),
        )
        widgets.ask(
            self._window,
            "Calibrate",
            {"Length": widgets.row(length, units)},
            calibrate,
            "How far apart are the two points that you clicked?",
        )

    def _ask_resolution(self) -> None:
        marks, known = self._worklist.selected(), self._mark.scale(self._workspace.assessment)
        ppi = QDoubleSpinBox(
            minimum=LOWEST_PPI,
            maximum=HIGHEST_PPI,
            decimals=1,
            suffix=" ppi",
            value=known.ppi if known and known.is_measured else STANDARD_PPI,
        )
        automatic = QCheckBox("Go back to the file's tag, or an estimate")
        automatic.toggled.connect(ppi.setDisabled)
        apply = partial(
            self._set_scale,
            "Set resolution",
            marks,
            lambda: None if automatic.isChecked() else Scale(ppi.value(), "user"),
        )
        note = f"For the images of the {len(marks)} selected marks." * (len(marks) > 1)
        widgets.ask(self._window, "Resolution", {"Resolution": ppi, "": automatic}, apply, note)
