"""The worklist's rows, as Qt wants them."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QAbstractListModel, QModelIndex, QObject, QPersistentModelIndex, Qt, QTimer
from PySide6.QtGui import QImage

from workstation.casework.marks import Mark
from workstation.gui.widgets import tooltip
from workstation.workspace.listing import Heading, Listing
from workstation.workspace.workspace import Workspace

_KEPT_THUMBNAILS = 1500
Index = QModelIndex | QPersistentModelIndex


class WorklistModel(QAbstractListModel):
    """`ids` are the listed marks, and `rows` has the headings among them."""

    def __init__(self, parent: QObject, workspace: Workspace) -> None:
        super().__init__(parent)
        self.workspace, self._listing = workspace, Listing()
        self.rows: list[Heading | int] = []
        self.ids: list[int] = []
        self.row_of: dict[Heading | int, int] = {}
        self._thumbnails: dict[int, QImage] = {}
        self._soon = QTimer(self, singleShot=True, interval=60, timeout=self.rebuild)
        workspace.opened.connect(self._start_over)
        workspace.examiner_changed.connect(self.rebuild)  # at once, since the order can tell of results
        workspace.list_changed.connect(self._rebuild_soon)

    def _start_over(self) -> None:
        self.beginResetModel()
        self._thumbnails, self.rows, self.ids, self.row_of = {}, [], [], {}
        self.endResetModel()
        self.rebuild()

    def _rebuild_soon(self) -> None:
        if not self._soon.isActive():
            self._soon.start()

    def arrange(self, listing: Listing) -> None:
        self._listing = listing
        self.rebuild()

    def rebuild(self) -> None:
        rows = self._listing.rows(self.workspace.case)
        # A long list is rebuilt less often, so that results arriving do not make it stutter.
        self._soon.setInterval(60 + len(rows) // 8)
        self.layoutAboutToBeChanged.emit()
        self.row_of = {row: place for place, row in enumerate(rows)}
        held = self.persistentIndexList()
        moved = [self.row_of.get(self.rows[index.row()], -1) for index in held]
        self.rows, self.ids = rows, [row for row in rows if isinstance(row, int)]
        self.changePersistentIndexList(held, [self.index(place) for place in moved])
        self.layoutChanged.emit()

    def rowCount(self, parent: Index = QModelIndex()) -> int:  # noqa: B008
        return 0 if parent.isValid() else len(self.rows)

    def at(self, index: Index) -> Mark | Heading:
        row = self.rows[index.row()]
        return row if isinstance(row, Heading) else self.workspace.case.mark(row)

    def flags(self, index: Index) -> Qt.ItemFlag:
        if index.isValid() and isinstance(self.rows[index.row()], Heading):
            return Qt.ItemFlag.NoItemFlags
        return Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role == Qt.ItemDataRole.DisplayRole:
            return self.at(index).name
        if role == Qt.ItemDataRole.ToolTipRole and isinstance(mark := self.at(index), Mark):
            return tooltip(f"Mark {mark.id}: {mark.source.file}")
        return None

    def thumbnail(self, mark: Mark, arrived: Callable[[], None]) -> QImage:
        """Empty until it has been read in the background."""
        if mark.image_id not in self._thumbnails:
            if len(self._thumbnails) > _KEPT_THUMBNAILS:
                self._thumbnails.clear()
            self._thumbnails[mark.image_id] = QImage()
            workspace, originals = self.workspace, self.workspace.case.originals

            def keep(png: bytes) -> None:
                self._thumbnails[mark.image_id] = QImage.fromData(png)
                arrived()

            workspace.jobs.start("thumbnails", lambda _: originals.thumbnail(mark), keep, workspace.notice.emit)
        return self._thumbnails[mark.image_id]
