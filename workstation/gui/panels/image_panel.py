"""The mark's label and source."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QWidget

from workstation.casework.edits import Relabel
from workstation.casework.marks import Mark
from workstation.gui.panels.autosave import Autosave
from workstation.gui.widgets import button, column, form, label, row
from workstation.workspace.workspace import Workspace


class ImagePanel(QWidget):
    def __init__(self, workspace: Workspace, set_exhibit: Callable[[], None]) -> None:
        super().__init__()
        self._workspace = workspace
        self._autosave = Autosave(self, workspace, self.refresh)
        self.label, self.exhibit, self._source = QLineEdit(), label(), label(faint=True)
        self._source.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        exhibit = row(self.exhibit, button("Change…", set_exhibit))
        exhibit.setStretch(0, 1)
        self.setLayout(column(form({"Label": self.label, "Exhibit": exhibit}), self._source, None))
        self.label.textEdited.connect(self._relabel)

    def _relabel(self, text: str) -> None:
        if mark := self._workspace.mark:
            self._autosave.note("label", Relabel(mark, text))

    def _source_in_words(self, mark: Mark) -> str:
        source, picture = mark.source, self._workspace.picture
        depth = f", {picture.steps[0].itemsize * 8} bits" if picture else ""
        digest = " ".join(source.sha256[start : start + 16] for start in range(0, 64, 16))
        return f"{source.name}: {source.width} × {source.height} pixels{depth}.\nSHA-256 {digest}\n{mark.import_note}"

    def refresh(self) -> None:
        workspace, mark = self._workspace, self._workspace.mark
        self.setEnabled(workspace.can_edit)
        if self.label.text() != (text := mark.label if mark else ""):
            self.label.setText(text)
        self.exhibit.setText(mark.exhibit.name if mark and mark.exhibit else "None")
        self._source.setText(self._source_in_words(mark) if mark else "")
