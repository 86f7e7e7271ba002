"""The audit trail, newest first."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QDialog, QWidget

from workstation.casework import trail
from workstation.casework.audit import Entry
from workstation.gui.dialogs.tables import TextTable
from workstation.gui.widgets import button, column, label, row
from workstation.gui.workspace import Workspace


class AuditDialog(QDialog):
    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        super().__init__(parent, windowTitle="Audit trail")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        workspace.save_pending()
        self._case, self._mark, self._entries = workspace.case, workspace.mark, list[Entry]()
        self.table, self._last_hash = TextTable(), label("Reading…", faint=True)
        self._last_hash.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.only_this = QCheckBox("Only the mark on screen", enabled=bool(self._mark))
        self.only_this.toggled.connect(self._list)
        self.setLayout(column(self.table, self._last_hash, row(self.only_this, None, button("Close", self.accept))))
        self.resize(1100, 560)
        job = workspace.jobs.start(
            "trail", lambda _: list(self._case.store.entries()), self._arrived, self._last_hash.setText
        )
        self.finished.connect(job.cancel)

    def _arrived(self, entries: list[Entry]) -> None:
        self._entries = entries[::-1]
        self._last_hash.setText(f"{len(entries):,} entries. Last hash: {entries[-1].hash if entries else 'none'}")
        self._list()

    def _list(self) -> None:
        own = (
            (("mark", self._mark.id), ("image", self._mark.image_id))
            if self._mark and self.only_this.isChecked()
            else None
        )
        entries = [entry for entry in self._entries if not own or (entry.kind, entry.number) in own]
        self.table.fill(trail.HEADER, len(entries), lambda number: trail.entry_row(self._case, entries[number]))
