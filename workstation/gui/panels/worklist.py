"""The list of marks, with search, order and filter."""

from PySide6.QtCore import QItemSelectionModel
from PySide6.QtWidgets import QLineEdit, QListView, QWidget

from workstation.casework.marks import Mark
from workstation.gui.panels.worklist_model import Index, WorklistModel
from workstation.gui.panels.worklist_rows import Rows
from workstation.gui.widgets import choice, column, row
from workstation.workspace.listing import FILTERS, ORDERS, Listing
from workstation.workspace.workspace import Workspace


class Worklist(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self.model = workspace, WorklistModel(self, workspace)
        self.search = QLineEdit(placeholderText="Search names, exhibits and notes", clearButtonEnabled=True)
        self.order, self.only = choice(ORDERS), choice({name: only.words for name, only in FILTERS.items()})
        self.view = QListView(uniformItemSizes=True, selectionMode=QListView.SelectionMode.ExtendedSelection)
        self.view.setModel(self.model)
        self.view.setItemDelegate(Rows(self.view, self.model))
        self.view.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        layout = column(self.search, row(self.order, self.only), self.view)
        layout.setContentsMargins(6, 4, 2, 4)
        self.setLayout(layout)
        self._last_place = 0  # among the marks, for going on from one that has left the list
        for signal in (self.search.textChanged, self.order.currentIndexChanged, self.only.currentIndexChanged):
            signal.connect(self._arrange)
        self.view.selectionModel().currentChanged.connect(self._picked)
        self.model.layoutChanged.connect(self._follow)
        workspace.opened.connect(self._start_at_the_top)
        workspace.changed.connect(self._follow)

    def _arrange(self) -> None:
        self.model.arrange(Listing(self.order.currentData(), self.only.currentData(), self.search.text()))

    def _start_at_the_top(self) -> None:
        self._last_place = 0
        if self.model.ids:
            self._workspace.show(self.model.ids[0])

    def _picked(self, index: Index) -> None:
        if index.isValid() and isinstance(mark := self.model.at(index), Mark):
            self._last_place = self.model.ids.index(mark.id)
            self._workspace.show(mark.id)

    def _follow(self) -> None:
        mark, ids = self._workspace.mark, self.model.ids
        if mark:
            row = self.model.row_of.get(mark.id, self.view.currentIndex().row())
            if row != self.view.currentIndex().row():
                only_this = QItemSelectionModel.SelectionFlag.ClearAndSelect
                self.view.selectionModel().setCurrentIndex(self.model.index(row), only_this)
        elif ids:
            nearest = self._workspace.case.mark(ids[min(self._last_place, len(ids) - 1)])
            if not nearest.is_removed:
                self._workspace.show(nearest.id)
        self.view.viewport().update()

    def neighbour(self, step: int) -> int | None:
        """The id of the next or the previous mark."""
        mark, ids = self._workspace.mark, self.model.ids
        is_listed = mark and mark.id in self.model.row_of
        target = ids.index(mark.id) + step if mark and is_listed else self._last_place + min(step, 0)
        return ids[target] if 0 <= target < len(ids) else None

    def step(self, step: int) -> None:
        if number := self.neighbour(step):
            self._workspace.show(number)

    def selected(self) -> list[Mark]:
        """Several, or else the mark on screen."""
        rows = map(self.model.at, sorted(self.view.selectedIndexes(), key=lambda index: index.row()))
        marks = [row for row in rows if isinstance(row, Mark)]
        return marks if len(marks) > 1 or not self._workspace.mark else [self._workspace.mark]
