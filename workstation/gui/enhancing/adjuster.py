"""Edits the adjustments that it is handed, and offers the changed ones. It knows no case, and stores nothing."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QCheckBox, QGridLayout, QSpinBox, QWidget

from workstation.gui.enhancing.colour_editor import ColourEditor
from workstation.gui.enhancing.editor import Editor
from workstation.gui.enhancing.levels_editor import LevelsEditor
from workstation.gui.enhancing.local_editors import FlattenEditor, InvertEditor, LocalContrastEditor
from workstation.gui.enhancing.pattern_editor import PatternEditor
from workstation.gui.enhancing.step_list import StepList
from workstation.gui.viewer.viewer import Viewer
from workstation.gui.widgets import button, column, label, row
from workstation.processing.adjustments import Adjustments, is_colour_step
from workstation.processing.colour_edges import GREY
from workstation.processing.colour_steps import Channel, Mix
from workstation.processing.local_steps import FLATTEN_MM, LOCAL_CONTRAST_MM, Flatten, LocalContrast
from workstation.processing.patterns import PATTERN_MM, RemovePatterns
from workstation.processing.step import Step
from workstation.processing.step_input import StepInput
from workstation.processing.tone_steps import Invert, Levels

NEW_STEPS: dict[str, Callable[[StepInput], Step]] = {
    "Levels": lambda given: Levels.spanning(given.grey),
    "Colour": lambda given: Mix.weighted(GREY, given.colours),
    "Pattern": lambda given: RemovePatterns(given.in_pixels(PATTERN_MM)),
    "Flatten": lambda given: Flatten(given.in_pixels(FLATTEN_MM)),
    "Contrast": lambda given: LocalContrast(given.in_pixels(LOCAL_CONTRAST_MM)),
    "Invert": lambda _given: Invert(),
}
_COLUMNS = 3


class Adjuster(QWidget):
    """Colours are picked on `viewer`."""

    changed = Signal(object)

    def __init__(self, viewer: Viewer) -> None:
        super().__init__()
        self.shown, self.steps = Adjustments(), StepList()
        self.original: StepInput | None = None
        self._given: StepInput | None = None
        self.add_buttons = {name: button(f"+ {name}", partial(self.add, name)) for name in NEW_STEPS}
        self.colour_editor = ColourEditor(viewer)
        self.editors: dict[type[Step], Editor[Any]] = {
            Levels: LevelsEditor(),
            Channel: self.colour_editor,
            Mix: self.colour_editor,
            RemovePatterns: PatternEditor(),
            Flatten: FlattenEditor(),
            LocalContrast: LocalContrastEditor(),
            Invert: InvertEditor(),
        }
        self.for_network, self.mirror = QCheckBox("The network sees these steps too"), QCheckBox("Mirror")
        self.rotation = QSpinBox(minimum=-180, maximum=180, singleStep=15, suffix="°", wrapping=True)
        self.rotation.setAccessibleName("Turn")
        self.reset_button = button("Reset all", lambda: self.change(Adjustments()))
        self._lay_out()
        self.steps.changed.connect(lambda steps, number: self.change(replace(self.shown, steps=steps), number))
        self.steps.selected.connect(self._fill_editor)
        self.for_network.clicked.connect(lambda is_on: self.change(replace(self.shown, for_network=is_on)))
        self.mirror.clicked.connect(lambda is_on: self.change(replace(self.shown, mirror=is_on)))
        self.rotation.valueChanged.connect(lambda degrees: self.change(replace(self.shown, rotation=degrees)))

    def _lay_out(self) -> None:
        adding, editors = QGridLayout(spacing=4), dict.fromkeys(self.editors.values())
        for number, one in enumerate(self.add_buttons.values()):
            adding.addWidget(one, *divmod(number, _COLUMNS))
        for editor in editors:
            editor.changed.connect(self._replace_selected)
            if layout := editor.layout():
                layout.setContentsMargins(0, 0, 0, 0)
        position = row(label("Turn", wrap=False), self.rotation, self.mirror, None, self.reset_button)
        layout = column(adding, self.steps, *editors, None, self.for_network, position)
        layout.setContentsMargins(0, 0, 0, 0)
        self.setLayout(layout)

    def show_adjustments(self, adjustments: Adjustments, original: StepInput | None) -> None:
        """`original` is what the first step is given."""
        self.shown, self.original = adjustments, original
        for name, one in self.add_buttons.items():
            one.setEnabled(self.can_add(name))
        self._fill(self.steps.number)

    def can_add(self, name: str) -> bool:
        return self.original is not None and (name != "Colour" or self.original.is_colour)

    def add(self, name: str) -> None:
        """A mark has one colour step, so asking for another picks that one's colours again."""
        step = NEW_STEPS[name](self._input_of(len(self.shown.steps)))
        if not is_colour_step(step):
            self.change(self.shown.with_step(step), len(self.shown.steps))
            return
        has_one = any(map(is_colour_step, self.shown.steps))
        self.change(self.shown if has_one else self.shown.with_step(step), 0)
        self.colour_editor.pick()

    def _replace_selected(self, step: Step) -> None:
        steps = list(self.shown.steps)
        steps[self.steps.number] = replace(step, is_on=True)
        self.change(replace(self.shown, steps=tuple(steps)))

    def change(self, adjusted: Adjustments, selected: int | None = None) -> None:
        if not adjusted.steps:
            adjusted = replace(adjusted, was_suggested=False)
        if adjusted != self.shown:
            self.shown = adjusted
            self.changed.emit(adjusted)
        self._fill(self.steps.number if selected is None else selected)

    def _fill(self, selected: int) -> None:
        self.steps.show_steps(self.shown.steps, selected, self.original.scale if self.original else None)
        self.for_network.setChecked(self.shown.for_network)
        self.mirror.setChecked(self.shown.mirror)
        with QSignalBlocker(self.rotation):
            self.rotation.setValue(round(self.shown.rotation))
        self._fill_editor()

    def _input_of(self, number: int) -> StepInput:
        assert self.original
        return replace(self.original, before=tuple(step for step in self.shown.steps[:number] if step.is_on))

    def _fill_editor(self) -> None:
        """Only while it is in sight, since a spectrum would slow the stepping through a worklist."""
        number = self.steps.number
        step = self.shown.steps[number] if number >= 0 and self.original and self.isVisible() else None
        current = self.editors[type(step)] if step else None
        for editor in self.editors.values():
            editor.setVisible(editor is current)
        if current is not self.colour_editor:
            self.colour_editor.put_picker_down()
        if current:
            if (given := self._input_of(number)) != self._given:  # an equal one keeps its samples
                self._given = given
            assert self._given
            current.edit(step, self._given)

    def showEvent(self, _event: object) -> None:
        self._fill_editor()
