"""The Edit and Mark menus: undo, outlines, scale, signing, and moving through the worklist."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu

from workstation.casework import edits
from workstation.casework.marks import Mark
from workstation.gui import widgets
from workstation.gui.dialogs.exhibits import ask_exhibit
from workstation.gui.dialogs.scale_forms import ask_length, ask_resolution
from workstation.gui.menus.actions import Actions
from workstation.gui.menus.measuring import Measuring
from workstation.gui.panels.signing_bar import SigningBar
from workstation.gui.panels.worklist import Worklist
from workstation.gui.viewer.tools import Point, PolygonTool, RectangleTool, RulerTool, Tool
from workstation.gui.viewer.viewer import Viewer


class MarkMenu:
    def __init__(self, actions: Actions, worklist: Worklist, viewer: Viewer, signing: SigningBar) -> None:
        workspace = self._workspace = actions.workspace
        self._actions, self._window, self._worklist, self._viewer = actions, actions.window, worklist, viewer
        self._tools: dict[type[Tool], QAction] = {}
        add = partial(actions.add, actions.menu("&Edit"))
        add("&Undo", workspace.undo, key="Ctrl+Z", when=lambda: workspace.history.undoable, toolbar="Undo")
        add("&Redo", workspace.redo, key="Ctrl+Shift+Z Ctrl+Y", when=lambda: workspace.history.redoable, toolbar="Redo")
        add("&Search the worklist", worklist.search.setFocus, key="Ctrl+F")
        menu = actions.menu("&Mark")
        actions.add(menu, "&Next mark", partial(worklist.step, 1), key="PgDown N")
        actions.add(menu, "&Previous mark", partial(worklist.step, -1), key="PgUp P")
        self._add_outlines(menu)
        self._add_scale(menu)
        actions.add(menu, "Put the tool down", lambda: viewer.use_tool(None), key="Esc", when=lambda: viewer.tool)
        self._add_judging(menu, signing)
        viewer.tool_changed.connect(self._show_tool)

    @property
    def _mark(self) -> Mark:
        assert self._workspace.mark
        return self._workspace.mark

    def _is_editable(self) -> bool:
        return bool(self._workspace.picture) and self._workspace.can_edit

    def _add_tool(
        self, menu: QMenu, text: str, kind: type[Tool], done: Callable[[list[Point]], object], key: str, toolbar: str
    ) -> None:
        def use(is_on: bool) -> None:
            self._viewer.use_tool(kind(self._viewer.tool_sketch, done) if is_on else None)

        self._tools[kind] = self._actions.add_switch(menu, text, use, key=key, when=self._is_editable, toolbar=toolbar)

    def _add_outlines(self, menu: QMenu) -> None:
        workspace, add = self._workspace, partial(self._actions.add, menu)
        menu.addSeparator()
        self._add_tool(menu, "New mark: &rectangle", RectangleTool, self._outlined, key="R", toolbar="Rectangle")
        self._add_tool(menu, "New mark: pol&ygon", PolygonTool, self._outlined, key="G", toolbar="Polygon")
        add("Draw this mark's outline again", self._redraw, when=self._is_editable)
        add(
            "List the separate marks found",
            self.split,
            when=lambda: workspace.can_edit and workspace.assessed.separate_marks,
        )
        add("Set the e&xhibit…", self.set_exhibit, when=lambda: workspace.can_edit)
        add("Remove from the worklist", self._remove, when=lambda: workspace.can_edit)

    def _add_scale(self, menu: QMenu) -> None:
        def set_resolution() -> None:
            ask_resolution(self._window, self._workspace, self._worklist.selected())

        menu.addSeparator()
        self._add_tool(menu, "&Calibrate on a ruler", RulerTool, self._measured, key="C", toolbar="Ruler")
        self._actions.add(menu, "Set the re&solution…", set_resolution, when=self._is_editable)
        self._measuring = Measuring(self._actions, menu, self._viewer)

    def _add_judging(self, menu: QMenu, signing: SigningBar) -> None:
        workspace, add = self._workspace, partial(self._actions.add, menu)

        def assess_again() -> None:
            workspace.assessor.want(self._worklist.selected(), again=True)

        menu.addSeparator()
        add("Si&gn my analysis…", signing.sign, key="Ctrl+Return", when=lambda: workspace.can_record)
        add("Re&open my analysis…", signing.reopen, when=signing.can_reopen)
        add("Compare the analyses…", signing.compare, key="V", when=signing.can_compare)
        add("Re&veal without scoring", self.reveal, when=lambda: workspace.can_sign and not self._mark.is_open)
        menu.addSeparator()
        add("&Assess again with the active model", assess_again, key="F5", when=self._is_editable)
        add("Assess all that are waiting", workspace.refresh, when=self._is_editable)

    def _show_tool(self) -> None:
        self._actions.refresh()
        for kind, action in self._tools.items():
            action.setChecked(isinstance(self._viewer.tool, kind))

    def _outlined(self, outline: list[Point]) -> None:
        """The new mark is selected. The view and the tool stay, since more marks usually follow."""
        mark, workspace, viewer = self._mark, self._workspace, self._viewer
        tool, seen = viewer.tool, viewer.box.viewRect()
        if not workspace.apply(edits.AddMarks(mark, [outline])):
            return
        workspace.show(workspace.case.marks_on(mark.image_id)[-1].id)
        viewer.use_tool(tool)
        if not (mark.analysis.adjustments.rotation or mark.analysis.adjustments.mirror):
            viewer.stop_fitting()
            viewer.box.setRange(seen, padding=0)

    def _redraw(self) -> None:
        def drawn(outline: list[Point]) -> None:
            self._viewer.use_tool(None)
            self._workspace.apply(edits.Redraw(self._mark, [list(corner) for corner in outline]))

        self._viewer.use_tool(PolygonTool(self._viewer.tool_sketch, drawn))

    def split(self) -> None:
        workspace = self._workspace
        workspace.save_pending()
        card = self._mark
        listed = {mark.id for mark in workspace.case.marks_on(card.image_id)}
        if workspace.apply(*edits.split(workspace.case, card, workspace.assessed)):
            if added := [mark.id for mark in workspace.case.marks_on(card.image_id) if mark.id not in listed]:
                workspace.show(added[0])
            else:
                workspace.notice.emit("Those marks are on the worklist already.")

    def set_exhibit(self) -> None:
        workspace, marks = self._workspace, self._worklist.selected()
        note = f"For the {len(marks):,} selected marks." if len(marks) > 1 else f"For {marks[0].name}."
        ask_exhibit(
            self._window,
            workspace,
            note,
            lambda name: workspace.apply(edits.SetExhibit(marks, name)),
            marks[0].exhibit_name,
        )

    def _remove(self) -> None:
        self._workspace.save_pending()
        self._workspace.apply(*map(edits.Remove, self._worklist.selected()))

    def reveal(self) -> None:
        reveal = edits.Reveal(self._mark)
        question = (
            "Show the model's result and other examiners' work for this mark? This is recorded,"
            " and nothing that you record afterwards will count as blind."
        )
        widgets.confirm(self._window, question, "Reveal", lambda: self._workspace.apply(reveal))

    def _measured(self, ends: list[Point]) -> None:
        self._viewer.use_tool(None)
        ask_length(self._window, self._workspace, self._mark, ends[0], ends[1])
