"""Small building blocks. Text that a user typed is never taken for markup."""

import html
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPalette, QPixmap
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QFormLayout,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QLineEdit,
    QMessageBox,
    QPushButton,
    QScrollArea,
    QVBoxLayout,
    QWidget,
)

from workstation.core.levels import Colour
from workstation.gui.preferences import preferences

TITLE = "Fingermark Workstation"
Part = QWidget | QLayout | None


def label(text: str = "", size: float = 1, bold: bool = False, faint: bool = False, wrap: bool = True) -> QLabel:
    made = QLabel()
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setText(text)
    made.setWordWrap(wrap)
    font = made.font()
    font.setPointSizeF(font.pointSizeF() * size)
    font.setBold(bold)
    made.setFont(font)
    if faint:
        made.setForegroundRole(QPalette.ColorRole.PlaceholderText)
    return made


def tooltip(text: str) -> str:
    return f"<p style='white-space: pre-wrap'>{html.escape(text)}</p>"


def button(text: str, action: Callable[[], Any]) -> QPushButton:
    made = QPushButton(text, autoDefault=False)
    made.clicked.connect(lambda: action())
    return made


def choice(options: Mapping[Any, str]) -> QComboBox:
    made = QComboBox()
    made.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    made.setMinimumContentsLength(min(max(map(len, options.values()), default=8), 12))
    for value, text in options.items():
        made.addItem(text, value)
    return made


def choose(box: QComboBox, value: Any) -> None:
    box.setCurrentIndex(max(box.findData(value), 0))


def swatch(colour: Colour) -> QPixmap:
    pixmap = QPixmap(13, 13)
    pixmap.fill(QColor(*colour))
    return pixmap


def text_colour_on(ground: tuple[int, ...]) -> QColor:
    red, green, blue = ground
    return QColor("black" if 0.3 * red + 0.59 * green + 0.11 * blue > 125 else "white")


def _filled(layout: QBoxLayout, parts: tuple[Part, ...]) -> QBoxLayout:
    for part in parts:
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, QLayout):
            layout.addLayout(part)
        else:
            layout.addWidget(part)
    return layout


def row(*parts: Part) -> QBoxLayout:
    """None is a stretch."""
    return _filled(QHBoxLayout(), parts)


def column(*parts: Part) -> QBoxLayout:
    return _filled(QVBoxLayout(), parts)


def form(fields: Mapping[str, QWidget | QLayout]) -> QFormLayout:
    layout = QFormLayout(fieldGrowthPolicy=QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    for name, field in fields.items():
        layout.addRow(name.strip(), field)
    return layout


def holding(layout: QLayout, margin: int = 0) -> QWidget:
    layout.setContentsMargins(margin, margin, margin, margin)
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def scrolling(widget: QWidget) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setFrameShape(QFrame.Shape.NoFrame)
    area.setWidget(widget)
    return area


def _message(parent: QWidget, text: str, icon: QMessageBox.Icon) -> QMessageBox:
    box = QMessageBox(icon, TITLE, "", parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(text[:1500])
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return box


def tell(parent: QWidget, text: str, details: str = "", is_warning: bool = True) -> None:
    box = _message(parent, text, QMessageBox.Icon.Warning if is_warning else QMessageBox.Icon.Information)
    box.setDetailedText(details)
    box.open()


def confirm(parent: QWidget, question: str, verb: str, action: Callable[[], Any]) -> None:
    box = _message(parent, question, QMessageBox.Icon.Question)
    box.addButton(verb, QMessageBox.ButtonRole.AcceptRole).clicked.connect(lambda: action())
    box.setDefaultButton(box.addButton(QMessageBox.StandardButton.Cancel))
    box.open()


def ask(
    parent: QWidget, title: str, fields: Mapping[str, QWidget | QLayout], action: Callable[[], Any], note: str = ""
) -> QDialog:
    """A form whose OK runs `action`. If that returns False, the form stays open with what was typed."""
    dialog = QDialog(parent, windowTitle=title, minimumWidth=440)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel)

    def accept() -> None:
        if action() is not False:
            dialog.accept()

    buttons.accepted.connect(accept)
    buttons.rejected.connect(dialog.reject)
    layout = column(form(fields), buttons)
    if note:
        layout.insertWidget(0, label(note))
    dialog.setLayout(layout)
    dialog.open()
    return dialog


def _last_folder() -> str:
    return str(preferences().value("folder", str(Path.home())))


def _remembering(path: str) -> str:
    if path:
        preferences().setValue("folder", str(Path(path).parent))
    return path


def pick_files(parent: QWidget, title: str, kinds: str) -> list[str]:
    return list(
        map(_remembering, QFileDialog.getOpenFileNames(parent, title, _last_folder(), f"{kinds};;All files (*)")[0])
    )


def pick_file(parent: QWidget, title: str, kinds: str) -> str:
    return _remembering(QFileDialog.getOpenFileName(parent, title, _last_folder(), f"{kinds};;All files (*)")[0])


def pick_folder(parent: QWidget, title: str) -> str:
    return _remembering(QFileDialog.getExistingDirectory(parent, title, _last_folder()))


def pick_output(parent: QWidget, title: str, name: str, kinds: str) -> Path | None:
    safe = "".join("-" if character in '\\/:*?"<>|' else character for character in name)
    path = _remembering(QFileDialog.getSaveFileName(parent, title, str(Path(_last_folder(), safe)), kinds)[0])
    return Path(path) if path else None


class PathField(QWidget):
    """A path to type or browse for: a folder, unless `kinds` of file are given."""

    def __init__(self, hint: str = "", kinds: str = "", path: str = "") -> None:
        super().__init__()
        self.edit = QLineEdit(path, placeholderText=hint)

        def browse() -> None:
            if chosen := pick_file(self, "Choose a file", kinds) if kinds else pick_folder(self, "Choose a folder"):
                self.edit.setText(chosen)
                self.edit.editingFinished.emit()

        layout = row(self.edit, button("Browse…", browse))
        layout.setContentsMargins(0, 0, 0, 0)
        self.setLayout(layout)

    @property
    def path(self) -> str:
        return self.edit.text().strip()
