"""A read-only table whose rows are made only when they are looked at."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtWidgets import QTableView

from workstation.gui.widgets import tooltip

Index = QModelIndex | QPersistentModelIndex


class _Rows(QAbstractTableModel):
    def __init__(
        self, view: QTableView, header: Sequence[str], count: int, row: Callable[[int], Sequence[str]]
    ) -> None:
        super().__init__(view)
        self._header, self._count, self._row = header, count, lru_cache(500)(row)

    def rowCount(self, _parent: Index | None = None) -> int:
        return self._count

    def columnCount(self, _parent: Index | None = None) -> int:
        return len(self._header)

    def headerData(self, section: int, _orientation: Qt.Orientation, role: int = 0) -> Any:
        return self._header[section] if role == Qt.ItemDataRole.DisplayRole and section < len(self._header) else None

    def data(self, index: Index, role: int = 0) -> Any:
        if role not in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.ToolTipRole):
            return None
        text = self._row(index.row())[index.column()]
        return tooltip(text[:3000]) if role == Qt.ItemDataRole.ToolTipRole else text[:300]


class TextTable(QTableView):
    def __init__(self) -> None:
        super().__init__(alternatingRowColors=True, wordWrap=False, showGrid=False)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 8)
        self.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        self.horizontalHeader().setStretchLastSection(True)
        self.horizontalHeader().setResizeContentsPrecision(60)
        self.horizontalHeader().setMaximumSectionSize(900)

    def fill(self, header: Sequence[str], count: int, row: Callable[[int], Sequence[str]]) -> None:
        replaced = self.model(), self.selectionModel()
        self.setModel(_Rows(self, header, count, row))
        for old in filter(None, replaced):
            old.deleteLater()
        self.resizeColumnsToContents()
        for section in range(len(header)):
            self.setColumnWidth(section, min(self.columnWidth(section) + 12, 340))
