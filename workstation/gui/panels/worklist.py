"""The list of marks, with search, order and filter."""

from PySide6.QtCore import QItemSelectionModel, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPalette
from PySide6.QtWidgets import QLineEdit, QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from workstation.casework.marks import Mark
from workstation.core.levels import level_of
from workstation.gui.panels.worklist_model import FILTERS, ORDERS, Index, WorklistModel
from workstation.gui.viewer.layers import text_colour_on
from workstation.gui.viewer.viewer import Viewer
from workstation.gui.widgets import choice, column, row
from workstation.gui.workspace import Workspace

_THUMBNAIL = 48


def status_line(model: WorklistModel, mark: Mark) -> str:
    workspace = model.workspace
    own = next((record.score for record in mark.records if record.examiner == workspace.case.examiner), None)
    verdict = workspace.results.verdict(mark)
    if not workspace.case.may_see(mark):
        return "Blind: not yet scored"
    state = "Failed" if workspace.assessor.failure(mark) else "Not assessed" if not mark.assessment else ""
    parts = (
        "⚑ Review" if model.review_reason(mark) else "",
        f"My score {own.given}" if own else "",
        state or ("" if workspace.results.quality(mark) else "No ridge detail"),
        verdict and ("Effective" if verdict.effective else "Ineffective"),
        mark.exhibit,
    )
    return " · ".join(filter(None, parts)) or f"{mark.box.width} × {mark.box.height} pixels"


class _Rows(QStyledItemDelegate):
    def __init__(self, view: QListView, model: WorklistModel, viewer: Viewer) -> None:
        super().__init__(view)
        self._view, self._model, self._viewer = view, model, viewer

    def sizeHint(self, _option: QStyleOptionViewItem, _index: Index) -> QSize:
        return QSize(100, max(_THUMBNAIL, 2 * self._view.fontMetrics().height()) + 8)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        mark = self._model.mark(index)
        place = option.rect.adjusted(4, 4, -6, -4)
        roles = QPalette.ColorRole
        is_selected = bool(option.state & QStyle.StateFlag.State_Selected)
        painter.save()
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
        if is_selected:
            painter.fillRect(option.rect, option.palette.highlight())
        thumbnail = self._model.thumbnail(mark, self._view.viewport().update)
        zoom = thumbnail.width() / mark.source.width
        part = QRectF(*(side * zoom for side in mark.box))
        target = QRectF(
            QRectF().topLeft(), part.size().scaled(_THUMBNAIL, _THUMBNAIL, Qt.AspectRatioMode.KeepAspectRatio)
        )
        target.moveCenter(QRectF(place.x(), place.y(), _THUMBNAIL, place.height()).center())
        painter.drawImage(target, thumbnail, part)
        quality = self._model.workspace.results.quality(mark)
        words = place.adjusted(_THUMBNAIL + 8, 0, -42 if quality else 0, 0)
        for line, (text, role) in enumerate(
            ((mark.name, roles.Text), (status_line(self._model, mark), roles.PlaceholderText))
        ):
            painter.setPen(option.palette.color(roles.HighlightedText if is_selected else role))
            shortened = option.fontMetrics.elidedText(
                text, Qt.TextElideMode.ElideRight if line else Qt.TextElideMode.ElideMiddle, words.width()
            )
            half = QRect(words.x(), words.y() + line * words.height() // 2, words.width(), words.height() // 2)
            painter.drawText(half, Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine, shortened)
        if quality:
            chip = QRect(place.right() - 36, place.center().y() - 12, 36, 25)
            colour = self._viewer.level_palette.colour(level_of(quality))
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(*colour))
            painter.drawRoundedRect(chip, 5, 5)
            painter.setPen(text_colour_on(colour))
            painter.setFont(QFont(option.font.family(), option.font.pointSize(), QFont.Weight.Bold))
            painter.drawText(chip, Qt.AlignmentFlag.AlignCenter, f"{quality:.0f}")
        painter.restore()


class Worklist(QWidget):
    def __init__(self, workspace: Workspace, viewer: Viewer) -> None:
        super().__init__()
        self._workspace, self.model = workspace, WorklistModel(workspace)
        self.search = QLineEdit(placeholderText="Search names, exhibits and notes", clearButtonEnabled=True)
        self.order, self.only = choice(ORDERS), choice(FILTERS)
        self.view = QListView(uniformItemSizes=True, selectionMode=QListView.SelectionMode.ExtendedSelection)
        self.view.setModel(self.model)
        self.view.setItemDelegate(_Rows(self.view, self.model, viewer))
        self.view.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        layout = column(self.search, row(self.order, self.only), self.view)
        layout.setContentsMargins(6, 4, 2, 4)
        self.setLayout(layout)
        self._last_row = 0
        for signal in (self.search.textChanged, self.order.currentIndexChanged, self.only.currentIndexChanged):
            signal.connect(
                lambda: self.model.arrange(self.order.currentData(), self.only.currentData(), self.search.text())
            )
        self.view.selectionModel().currentChanged.connect(self._picked)
        self.model.layoutChanged.connect(self._follow)
        workspace.changed.connect(self._follow)

    def _picked(self, index: Index) -> None:
        if index.isValid():
            self._last_row = index.row()
            self._workspace.show(self.model.ids[index.row()])

    def _row(self) -> int | None:
        mark = self._workspace.mark
        return self.model.ids.index(mark.id) if mark and mark.id in self.model.ids else None

    def _follow(self) -> None:
        row, listed = self._row(), self.model.ids[self._last_row :][:1] or self.model.ids[-1:]
        if row is not None and row != self.view.currentIndex().row():
            self.view.selectionModel().setCurrentIndex(
                self.model.index(row), QItemSelectionModel.SelectionFlag.ClearAndSelect
            )
        elif not self._workspace.mark and listed and not self._workspace.case.mark(listed[0]).is_removed:
            self._workspace.show(listed[0])
        self.view.viewport().update()

    def neighbour(self, step: int) -> int | None:
        """The id of the next or the previous mark."""
        row = self._row()
        target = row + step if row is not None else self._last_row + min(step, 0)
        return self.model.ids[target] if 0 <= target < len(self.model.ids) else None

    def step(self, step: int) -> None:
        if number := self.neighbour(step):
            self._workspace.show(number)

    def selected(self) -> list[Mark]:
        marks = [self.model.mark(index) for index in sorted(self.view.selectedIndexes(), key=lambda index: index.row())]
        return marks if len(marks) > 1 or not self._workspace.mark else [self._workspace.mark]
