"""A choice of any number of things, for what an examiner can narrow down but not settle."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QPushButton, QSizePolicy


class SeveralOf(QPushButton):
    """Each choice in its menu is switched on or off."""

    chosen = Signal(tuple)

    def __init__(self, options: Mapping[Any, str], most: int) -> None:
        super().__init__(autoDefault=False)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._most, menu = most, QMenu(self)
        self.options: dict[Hashable, QAction] = {}
        for value, text in options.items():
            self.options[value] = QAction(text, menu, checkable=True, triggered=self._tell)
            menu.addAction(self.options[value])
        self.setMenu(menu)

    def _tell(self) -> None:
        self.chosen.emit(tuple(value for value, option in self.options.items() if option.isChecked()))

    def show_values(self, values: Sequence[Hashable], words: str) -> None:
        self.setText(words)
        self.setToolTip(f"{words}. Tick all that are possible.")
        for value, option in self.options.items():
            option.setChecked(value in values)
            option.setEnabled(value in values or len(values) < self._most)
