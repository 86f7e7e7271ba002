"""The case's known prints: whose they are, of which finger, and how good."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QHeaderView, QLineEdit, QTreeWidget, QTreeWidgetItem, QWidget

from workstation.casework import edits
from workstation.casework.known.prints import FINGER_SOURCES, FINGERS, ROLES, KnownPrint
from workstation.drawing.side_by_side import scene_of_print
from workstation.gui import widgets
from workstation.gui.comparing.gate import WITHOUT_ANALYSIS
from workstation.gui.viewer.viewer import Viewer
from workstation.workspace.workspace import Picture, Workspace

_LANE = "known print"
_COLUMNS = ("Person and finger", "Quality", "Resolution", "Image")


class PrintsDialog(QDialog):
    """`add` asks for more prints. A picture shows only once known prints are open to this examiner for every mark."""

    def __init__(self, parent: QWidget, workspace: Workspace, add: Callable[[QWidget], None]) -> None:
        super().__init__(parent, windowTitle="Known prints")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._workspace, self._prints = workspace, list[KnownPrint]()
        self._items: dict[QTreeWidgetItem, Sequence[KnownPrint]] = {}
        self.tree = QTreeWidget(headerLabels=_COLUMNS, accessibleName="Known prints")
        self.tree.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.tree.currentItemChanged.connect(self._show_selected)
        self.viewer, self._about = Viewer(), widgets.label(faint=True)
        self.add_button = widgets.button("Add prints…", lambda: add(self))
        self.finger_button = widgets.button("Set the finger…", self._set_finger)
        self.person_button = widgets.button("Name and role…", self._describe_person)
        self.remove_button = widgets.button("Remove…", self._remove)
        self.open_button = widgets.button("Show the pictures…", self._open_for_all)
        sides = widgets.row(self.tree, widgets.column(self.viewer, self._about))
        sides.setStretch(0, 4)
        sides.setStretch(1, 3)
        editing = self.add_button, self.finger_button, self.person_button, self.remove_button
        buttons = widgets.row(*editing, None, self.open_button, widgets.button("Close", self.reject))
        self.setLayout(widgets.column(sides, buttons))
        self.resize(1080, 560)
        workspace.list_changed.connect(self._refresh)
        self.finished.connect(self._let_go)
        self._refresh()

    def _let_go(self) -> None:
        self._workspace.list_changed.disconnect(self._refresh)
        self._workspace.jobs.cancel_lane(_LANE)

    @property
    def _selected(self) -> Sequence[KnownPrint]:
        """One print, or all of a person's."""
        item = self.tree.currentItem()
        return self._items.get(item, ()) if item else ()

    def _refresh(self) -> None:
        known = self._workspace.case.known
        if (prints := known.prints()) != self._prints:
            selected = [one.id for one in self._selected]
            self._prints, self._items = prints, {}
            self.tree.clear()
            for person in known.people():
                heading, font = QTreeWidgetItem(self.tree, [str(person)]), self.tree.font()
                font.setBold(True)
                heading.setFont(0, font)
                self._items[heading] = known.prints(person)
                for one in self._items[heading]:
                    scale = (
                        f"{one.scale.ppi:.0f} ppi{'' if one.scale.is_measured else ', estimated'}" if one.scale else ""
                    )
                    self._items[
                        QTreeWidgetItem(heading, [one.finger_name, one.quality_in_words, scale, one.origin])
                    ] = [one]
            self.tree.expandAll()
            for item, held in self._items.items():
                if [one.id for one in held] == selected:
                    self.tree.setCurrentItem(item)
        self._show_selected()

    def _show_selected(self) -> None:
        workspace, case, selected = self._workspace, self._workspace.case, self._selected
        can_edit, closed = not case.is_read_only, case.known.marks_still_closed()
        self.add_button.setEnabled(can_edit)
        self.finger_button.setEnabled(can_edit and len(selected) == 1)
        for button in (self.person_button, self.remove_button):
            button.setEnabled(can_edit and bool(selected))
        self.open_button.setVisible(bool(closed and self._prints) and workspace.can_sign)
        self._about.clear()
        workspace.jobs.cancel_lane(_LANE)
        if len(selected) != 1:
            words = "Choose a print." if self._prints else "Add ten-print transactions, scanned cards or single prints."
            self.viewer.show_scene(None, None, words)
            return
        [known] = selected
        self._about.setText(f"{known.finger_name}, {FINGER_SOURCES[known.finger_source]}." if known.finger else "")
        if closed:
            words = "Analysis comes first. Pictures show here once the known prints are open to you for every mark."
            self.viewer.show_scene(None, None, words)
            return
        scene = scene_of_print(known, partial(case.known_image, known))
        shown, failed = partial(self.viewer.show_scene, scene), partial(self.viewer.show_scene, None, None)
        workspace.jobs.start(_LANE, lambda _: Picture.of(scene.image()), shown, failed)

    def _open_for_all(self) -> None:
        workspace, closed = self._workspace, self._workspace.case.known.marks_still_closed()
        unsigned = sum(not mark.analysis.signature for mark in closed)
        openings = [edits.OpenKnownPrints(mark, without_analysis=bool(unsigned)) for mark in closed]

        def open_all() -> None:
            workspace.attempt(lambda: workspace.case.apply(*openings))

        if unsigned:
            question = (
                f"You have not signed {unsigned:,} of the marks. Go on without their analyses? {WITHOUT_ANALYSIS}"
            )
            widgets.confirm(self, question, "Go on", open_all)
        else:
            open_all()

    def _set_finger(self) -> None:
        [known], finger = self._selected, widgets.choice(FINGERS)
        widgets.choose(finger, known.finger)

        def save() -> bool:
            return self._workspace.apply(edits.SetFinger(known, finger.currentData()))

        widgets.ask(self, "Set the finger", {"Finger": finger}, save, f"For {known.origin}.")

    def _describe_person(self) -> None:
        person = self._selected[0].person
        name, role = QLineEdit(person.name), widgets.choice(ROLES)
        widgets.choose(role, person.role)

        def save() -> bool:
            return self._workspace.apply(edits.DescribePerson(person, name.text(), role.currentData()))

        widgets.ask(self, "Name and role", {"Name or reference": name, "Role": role}, save)

    def _remove(self) -> None:
        prints = self._selected
        what = f"all {len(prints)} prints of {prints[0].person.name}" if len(prints) > 1 else prints[0].name
        question = f"Take {what} off the list, and out of later searches? The original stays in the case."
        widgets.confirm(self, question, "Remove", lambda: self._workspace.apply(*map(edits.RemovePrint, prints)))
