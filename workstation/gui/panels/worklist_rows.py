"""Paints the worklist's rows: a mark with its thumbnail, state and score, or an exhibit's heading."""

from PySide6.QtCore import QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter, QPalette
from PySide6.QtWidgets import QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from workstation.casework.marks import Mark
from workstation.casework.verification import State
from workstation.core.levels import level_of
from workstation.gui.panels.worklist_model import Index, WorklistModel
from workstation.gui.widgets import text_colour_on
from workstation.workspace.listing import Heading
from workstation.workspace.workspace import Workspace

_THUMBNAIL, _CHIP = 48, QSize(36, 25)
_Role = QPalette.ColorRole


def _model_state(workspace: Workspace, mark: Mark) -> str:
    if not mark.is_open:
        return "Blind" if mark.analysis.score or mark.state is not State.UNSIGNED else "Blind: not yet scored"
    if workspace.assessor.failure(mark):
        return "Failed"
    if not mark.result:
        return "Not assessed"
    return "" if mark.quality else "No ridge detail"


def status_line(workspace: Workspace, mark: Mark) -> str:
    own, verdict = mark.analysis.score, workspace.case.results.verdict(mark)
    parts = (
        workspace.case.known.status(mark),
        mark.state is not State.UNSIGNED and mark.state.words,
        mark.review_reason and "⚑ Review",
        own and f"My score {own.given}",
        _model_state(workspace, mark),
        verdict and ("Effective" if verdict.effective else "Ineffective"),
        mark.exhibit_name,
    )
    return " · ".join(part for part in parts if part) or f"{mark.box.width} × {mark.box.height} pixels"


def _bold(font: QFont) -> QFont:
    return QFont(font.family(), font.pointSize(), QFont.Weight.Bold)


def _two_lines(painter: QPainter, option: QStyleOptionViewItem, place: QRect, title: str, detail: str) -> None:
    is_selected = bool(option.state & QStyle.StateFlag.State_Selected)
    lines = (
        (title, _Role.Text, Qt.TextElideMode.ElideMiddle),
        (detail, _Role.PlaceholderText, Qt.TextElideMode.ElideRight),
    )
    for number, (text, role, elision) in enumerate(lines):
        painter.setPen(option.palette.color(QPalette.ColorGroup.Active, _Role.HighlightedText if is_selected else role))
        half = QRect(place.x(), place.y() + number * place.height() // 2, place.width(), place.height() // 2)
        shortened = QFontMetrics(painter.font()).elidedText(text, elision, place.width())
        painter.drawText(half, Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine, shortened)
        painter.setFont(option.font)


class Rows(QStyledItemDelegate):
    def __init__(self, view: QListView, model: WorklistModel) -> None:
        super().__init__(view)
        self._view, self._model = view, model

    def sizeHint(self, _option: QStyleOptionViewItem, _index: Index) -> QSize:
        return QSize(100, max(_THUMBNAIL, 2 * self._view.fontMetrics().height()) + 8)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        row = self._model.at(index)
        painter.save()
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
        if isinstance(row, Heading):
            self._paint_heading(painter, option, row)
        else:
            self._paint_mark(painter, option, row)
        painter.restore()

    def _paint_heading(self, painter: QPainter, option: QStyleOptionViewItem, heading: Heading) -> None:
        painter.fillRect(option.rect.adjusted(0, 2, 0, -2), option.palette.alternateBase())
        painter.setFont(_bold(option.font))
        _two_lines(painter, option, option.rect.adjusted(8, 8, -6, -8), heading.name, heading.summary)

    def _paint_mark(self, painter: QPainter, option: QStyleOptionViewItem, mark: Mark) -> None:
        place, workspace = option.rect.adjusted(4, 4, -6, -4), self._model.workspace
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(option.rect, option.palette.highlight())
        thumbnail = self._model.thumbnail(mark, self._view.viewport().update)
        part = QRectF(*(side * thumbnail.width() / mark.source.width for side in mark.box))
        target = QRectF()
        target.setSize(part.size().scaled(_THUMBNAIL, _THUMBNAIL, Qt.AspectRatioMode.KeepAspectRatio))
        target.moveCenter(QRectF(place.x(), place.y(), _THUMBNAIL, place.height()).center())
        painter.drawImage(target, thumbnail, part)
        words = place.adjusted(_THUMBNAIL + 8, 0, -_CHIP.width() - 6 if mark.quality else 0, 0)
        _two_lines(painter, option, words, mark.name, status_line(workspace, mark))
        if mark.quality:
            chip = QRect(place.right() - _CHIP.width(), place.center().y() - _CHIP.height() // 2, *_CHIP.toTuple())
            colour = workspace.palette.colour(level_of(mark.quality))
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(*colour))
            painter.drawRoundedRect(chip, 5, 5)
            painter.setPen(text_colour_on(colour))
            painter.setFont(_bold(option.font))
            painter.drawText(chip, Qt.AlignmentFlag.AlignCenter, f"{mark.quality:.0f}")
