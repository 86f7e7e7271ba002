"""What the editors of all steps share."""

from collections.abc import Callable
from typing import Generic, TypeVar

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QSlider, QWidget

from workstation.gui.widgets import label, row
from workstation.processing.step import Step
from workstation.processing.step_input import StepInput

S = TypeVar("S", bound=Step)


class Editor(QWidget, Generic[S]):
    """Shows one step, and offers a changed one. It stores nothing."""

    changed = Signal(object)
    step: S
    given: StepInput

    def edit(self, step: S, given: StepInput) -> None:
        self.step, self.given = step, given
        self.fill()

    def fill(self) -> None:
        raise NotImplementedError


class Slider(QWidget):
    """From `low` to `high` by `notch`, with words for its value beside it. Only the user's moves call `moved`."""

    def __init__(self, name: str, low: float, high: float, notch: float, moved: Callable[[float], object]) -> None:
        super().__init__()
        self._notch, self._words = notch, label(wrap=False)
        self.bar = QSlider(Qt.Orientation.Horizontal, minimum=round(low / notch), maximum=round(high / notch))
        self.bar.setAccessibleName(name)
        self.bar.valueChanged.connect(lambda notches: moved(round(notches * notch, 3)))
        self._words.setMinimumWidth(self.fontMetrics().horizontalAdvance("00.0 mm "))
        layout = row(self.bar, self._words)
        layout.setContentsMargins(0, 0, 0, 0)
        self.setLayout(layout)

    def show_value(self, value: float, words: str) -> None:
        with QSignalBlocker(self.bar):
            self.bar.setValue(round(value / self._notch))
        self._words.setText(words)
