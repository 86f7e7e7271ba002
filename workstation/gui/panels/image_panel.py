"""The mark's label and source, and the adjustments with which it is seen."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QLineEdit, QSlider, QSpinBox, QWidget

from workstation.casework.edits import Adjust, Relabel
from workstation.casework.marks import Mark
from workstation.core.adjustments import CHANNELS, Adjustments
from workstation.gui.panels.autosave import Autosave
from workstation.gui.viewer.stage import Stage
from workstation.gui.widgets import button, choice, choose, column, form, holding, label, row
from workstation.workspace.workspace import Workspace


class ImagePanel(QWidget):
    def __init__(self, workspace: Workspace, stage: Stage, set_exhibit: Callable[[], None]) -> None:
        super().__init__()
        self._workspace, self._stage, self._shown = workspace, stage, Adjustments()
        self._autosave = Autosave(self, workspace, self.refresh)
        self.label, self.exhibit, self._source = QLineEdit(), label(), label(faint=True)
        self._source.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.switches = {
            "invert": QCheckBox("Invert"),
            "mirror": QCheckBox("Mirror"),
            "for_network": QCheckBox("The network sees the tonal changes too"),
        }
        self.channel = choice({name: name.capitalize() for name in CHANNELS})
        self.rotation = QSpinBox(minimum=-180, maximum=180, singleStep=15, suffix="°", wrapping=True)
        ranges = {"black": (0, 98), "white": (2, 100), "gamma": (20, 400)}
        self.sliders = {
            name: QSlider(Qt.Orientation.Horizontal, minimum=low, maximum=high) for name, (low, high) in ranges.items()
        }
        tones = {
            "Channel": self.channel,
            **{name.capitalize(): slider for name, slider in self.sliders.items()},
            "": self.switches["invert"],
        }
        self.reset_button = button("Reset all", lambda: self._show(Adjustments()))
        self._processing = holding(
            column(
                label("My tones", bold=True),
                form(tones),
                self.switches["for_network"],
                label("My position (the view only)", bold=True),
                row(self.rotation, self.switches["mirror"], None, self.reset_button),
            )
        )
        exhibit = row(self.exhibit, button("Change…", set_exhibit))
        exhibit.setStretch(0, 1)
        self.setLayout(column(form({"Label": self.label, "Exhibit": exhibit}), self._processing, self._source, None))
        self.label.textEdited.connect(self._relabel)
        self.channel.activated.connect(lambda: self._adjust(channel=self.channel.currentData()))
        self.rotation.valueChanged.connect(lambda degrees: self._adjust(rotation=degrees))
        for name, switch in self.switches.items():
            switch.clicked.connect(lambda is_on, name=name: self._adjust(**{name: is_on}))
        for name, slider in self.sliders.items():
            slider.valueChanged.connect(lambda value, name=name: self._adjust(**{name: value / 100}))

    def _relabel(self, text: str) -> None:
        if mark := self._workspace.mark:
            self._autosave.note("label", Relabel(mark, text))

    def _adjust(self, **changes: Any) -> None:
        self._show(replace(self._shown, **changes))

    def _show(self, adjusted: Adjustments) -> None:
        mark = self._workspace.mark
        if mark and adjusted != self._shown:
            self._shown = adjusted
            self._stage.show_adjusted(adjusted)
            self._autosave.note("adjustments", Adjust(mark, adjusted))

    def _source_in_words(self, mark: Mark) -> str:
        source, picture = mark.source, self._workspace.picture
        depth = f", {picture.steps[0].itemsize * 8} bits" if picture else ""
        digest = " ".join(source.sha256[start : start + 16] for start in range(0, 64, 16))
        return f"{source.name}: {source.width} × {source.height} pixels{depth}.\nSHA-256 {digest}\n{mark.import_note}"

    def refresh(self) -> None:
        workspace, mark, picture = self._workspace, self._workspace.mark, self._workspace.picture
        self.setEnabled(workspace.can_edit)
        self._processing.setEnabled(workspace.can_record or not workspace.case.path)
        self.channel.setEnabled(bool(picture and picture.steps[0].ndim == 3))
        shown = self._shown = mark.analysis.adjustments if mark else Adjustments()
        if self.label.text() != (text := mark.label if mark else ""):
            self.label.setText(text)
        self.exhibit.setText(mark.exhibit.name if mark and mark.exhibit else "None")
        self._source.setText(self._source_in_words(mark) if mark else "")
        choose(self.channel, shown.channel)
        self.rotation.setValue(round(shown.rotation))
        for name, switch in self.switches.items():
            switch.setChecked(getattr(shown, name))
        for name, slider in self.sliders.items():
            slider.setValue(round(getattr(shown, name) * 100))
