"""A mark's steps in their order, each with a tick that switches it off without losing it."""

from dataclasses import replace

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from workstation.core.scale import Scale
from workstation.gui.widgets import button, column, row, tooltip
from workstation.processing.adjustments import is_colour_step
from workstation.processing.step import Step

_FEWEST_ROWS, _MOST_ROWS = 4, 8


class StepList(QWidget):
    changed = Signal(object, int)  # the steps, and the one to select
    selected = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._steps: tuple[Step, ...] = ()
        self.rows = QListWidget(accessibleName="Steps", horizontalScrollBarPolicy=Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.rows.currentRowChanged.connect(self._select)
        # Queued, since the answer may take away the item that is being changed.
        self.rows.itemChanged.connect(self._switched, Qt.ConnectionType.QueuedConnection)
        self.up_button, self.down_button = button("Up", lambda: self._move(-1)), button("Down", lambda: self._move(1))
        self.remove_button = button("Remove", self._remove)
        layout = row(self.rows, column(self.up_button, self.down_button, self.remove_button, None))
        layout.setContentsMargins(0, 0, 0, 0)
        self.setLayout(layout)

    @property
    def number(self) -> int:
        """Of the selected step, or -1."""
        return self.rows.currentRow()

    def show_steps(self, steps: tuple[Step, ...], number: int, scale: Scale | None) -> None:
        self._steps = steps
        with QSignalBlocker(self.rows):
            while self.rows.count() > len(steps):
                self.rows.takeItem(len(steps))
            for place, step in enumerate(steps):
                item = self.rows.item(place) or QListWidgetItem(self.rows)
                item.setText(step.title)
                item.setToolTip(tooltip(step.describe(scale)))
                item.setCheckState(Qt.CheckState.Checked if step.is_on else Qt.CheckState.Unchecked)
            self.rows.setCurrentRow(min(max(number, 0), len(steps) - 1))
        shown_rows = min(max(len(steps), _FEWEST_ROWS), _MOST_ROWS)
        self.rows.setFixedHeight(shown_rows * (self.fontMetrics().height() + 6) + 6)
        self._enable()

    def _select(self) -> None:
        self._enable()
        self.selected.emit()

    def _can_move(self, way: int) -> bool:
        pair = self.number, self.number + way
        return all(0 <= place < len(self._steps) and not is_colour_step(self._steps[place]) for place in pair)

    def _enable(self) -> None:
        self.up_button.setEnabled(self._can_move(-1))
        self.down_button.setEnabled(self._can_move(1))
        self.remove_button.setEnabled(bool(self._steps))

    def _switched(self) -> None:
        ticks = (self.rows.item(place).checkState() == Qt.CheckState.Checked for place in range(len(self._steps)))
        steps = tuple(replace(step, is_on=tick) for step, tick in zip(self._steps, ticks, strict=True))
        self.changed.emit(steps, self.number)

    def _move(self, way: int) -> None:
        steps = list(self._steps)
        steps.insert(self.number + way, steps.pop(self.number))
        self.changed.emit(tuple(steps), self.number + way)

    def _remove(self) -> None:
        self.changed.emit(self._steps[: self.number] + self._steps[self.number + 1 :], self.number)
