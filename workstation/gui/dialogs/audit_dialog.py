"""The audit trail, newest first."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QDialog, QWidget

from workstation.casework import trail
from workstation.gui.dialogs.tables import TextTable
from workstation.gui.widgets import button, column, label, row
from workstation.workspace.workspace import Workspace


class AuditDialog(QDialog):
    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        super().__init__(parent, windowTitle="Audit trail")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        workspace.save_pending()
        case, self._mark, self._lines = workspace.case, workspace.mark, list[trail.Line]()
        self.table, self._last_hash = TextTable(), label("Reading…", faint=True)
        self._last_hash.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.only_this = QCheckBox("Only the mark on screen", enabled=bool(self._mark))
        self.only_this.toggled.connect(self._list)
        self.setLayout(column(self.table, self._last_hash, row(self.only_this, None, button("Close", self.accept))))
        self.resize(1100, 560)
        job = workspace.jobs.start("trail", lambda _: case.trail(), self._arrived, self._last_hash.setText)
        self.finished.connect(job.cancel)

    def _arrived(self, lines: list[trail.Line]) -> None:
        self._lines = lines[::-1]
        self._last_hash.setText(f"{len(lines):,} entries. Last hash: {lines[-1].hash if lines else 'none'}")
        self._list()

    def _list(self) -> None:
        lines, mark = self._lines, self._mark
        if mark and self.only_this.isChecked():
            lines = [line for line in lines if line.is_about([mark.id], [mark.image_id])]
        self.table.fill(trail.HEADER, len(lines), lambda number: lines[number].cells())
