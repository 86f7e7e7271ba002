"""The marks of the open case as a sorted, filtered list."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QAbstractListModel, QModelIndex, QPersistentModelIndex, Qt, QTimer
from PySide6.QtGui import QImage

from workstation.casework.marks import Mark
from workstation.casework.records import review_reason
from workstation.formats.folders import natural_order
from workstation.gui.widgets import tooltip
from workstation.gui.workspace import Workspace

ORDERS = {"added": "As added", "name": "By name", "best": "Best first", "worst": "Worst first"}
FILTERS = {"all": "All marks", "unscored": "Not scored by me", "review": "For review", "ineffective": "Ineffective"}
_KEPT_THUMBNAILS = 1500
Index = QModelIndex | QPersistentModelIndex


class WorklistModel(QAbstractListModel):
    """What an examiner may not yet see does not affect order, filter or search either."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.workspace, self.ids = workspace, list[int]()
        self._order, self._filter, self._search = "added", "all", ""
        self._thumbnails: dict[int, QImage] = {}
        self._soon = QTimer(self, singleShot=True, interval=60, timeout=self.rebuild)
        workspace.opened.connect(self._start_over)
        workspace.marks_changed.connect(lambda _numbers: self._soon.isActive() or self._soon.start())

    def _start_over(self) -> None:
        self.beginResetModel()
        self._thumbnails, self.ids = {}, []
        self.endResetModel()
        self.rebuild()

    def arrange(self, order: str, only: str, search: str) -> None:
        self._order, self._filter, self._search = order, only, search.strip().casefold()
        self.rebuild()

    def review_reason(self, mark: Mark) -> str:
        return review_reason(self.workspace.case.visible_records(mark), self.workspace.results.quality(mark))

    def _is_listed(self, mark: Mark) -> bool:
        case, results = self.workspace.case, self.workspace.results
        tests: dict[str, Callable[[], Any]] = {
            "all": lambda: True,
            "unscored": lambda: not any(record.score and record.examiner == case.examiner for record in mark.records),
            "review": lambda: self.review_reason(mark),
            "ineffective": lambda: (verdict := results.verdict(mark)) and not verdict.effective,
        }
        if self._search:
            notes = (f"{r.notes} {r.substrate} {r.development}" for r in case.visible_records(mark))
            if self._search not in " ".join([mark.name, mark.exhibit, *notes]).casefold():
                return False
        return bool(tests[self._filter]())

    def rebuild(self) -> None:
        marks, quality = self.workspace.case.marks(), self.workspace.results.quality
        # A long list is rebuilt less often, so that results arriving do not make it stutter.
        self._soon.setInterval(60 + len(marks) // 8)
        if self._search or self._filter != "all":
            marks = list(filter(self._is_listed, marks))
        if self._order == "name":
            marks.sort(key=lambda mark: natural_order(mark.name))
        elif self._order != "added":
            sign = -1 if self._order == "best" else 1
            marks.sort(
                key=lambda mark: (
                    not (mark.assessment and self.workspace.case.may_see(mark)),
                    sign * (quality(mark) or 0),
                )
            )
        self.layoutAboutToBeChanged.emit()
        rows = {mark.id: row for row, mark in enumerate(marks)}
        held = self.persistentIndexList()
        moved = [rows.get(self.ids[index.row()], -1) for index in held]
        self.ids = list(rows)
        self.changePersistentIndexList(held, [self.index(row) for row in moved])
        self.layoutChanged.emit()

    def rowCount(self, parent: Index = QModelIndex()) -> int:  # noqa: B008
        return 0 if parent.isValid() else len(self.ids)

    def mark(self, index: Index) -> Mark:
        return self.workspace.case.mark(self.ids[index.row()])

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role == Qt.ItemDataRole.DisplayRole:
            return self.mark(index).name
        return (
            tooltip(f"Mark {self.mark(index).id}: {self.mark(index).source.file}")
            if role == Qt.ItemDataRole.ToolTipRole
            else None
        )

    def thumbnail(self, mark: Mark, arrived: Callable[[], None]) -> QImage:
        """Empty until it has been read in the background."""
        if mark.image_id not in self._thumbnails:
            if len(self._thumbnails) > _KEPT_THUMBNAILS:
                self._thumbnails.clear()
            self._thumbnails[mark.image_id] = QImage()
            originals = self.workspace.originals

            def keep(png: bytes) -> None:
                self._thumbnails[mark.image_id] = QImage.fromData(png)
                arrived()

            self.workspace.jobs.start(
                "thumbnails", lambda _: originals.thumbnail(mark), keep, self.workspace.notice.emit
            )
        return self._thumbnails[mark.image_id]
