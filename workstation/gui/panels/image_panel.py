"""The mark's label and source, and the adjustments with which it is seen."""

from dataclasses import asdict, replace
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QLineEdit, QSlider, QSpinBox, QWidget

from workstation.casework.audit import Key
from workstation.core.adjustments import CHANNELS, Adjustments
from workstation.gui.panels.autosave import Autosave
from workstation.gui.viewer.viewer import Viewer
from workstation.gui.widgets import button, choice, choose, column, form, label, row
from workstation.gui.workspace import Workspace


class ImagePanel(QWidget):
    def __init__(self, workspace: Workspace, viewer: Viewer) -> None:
        super().__init__()
        self._workspace, self._viewer, self._shown = workspace, viewer, Adjustments()
        self._autosave = Autosave(self, workspace, self.refresh)
        self.label, self.exhibit, self._source = QLineEdit(), QLineEdit(), label(faint=True)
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
        self.setLayout(
            column(
                form({"Label": self.label, "Exhibit": self.exhibit}),
                label("Tones", bold=True),
                form(tones),
                self.switches["for_network"],
                label("Position (the view only)", bold=True),
                row(
                    self.rotation,
                    self.switches["mirror"],
                    None,
                    button("Reset all", lambda: self._adjust(**asdict(Adjustments()))),
                ),
                self._source,
                None,
            )
        )
        self.label.textEdited.connect(lambda text: self._name("Label", "mark", "label", text))
        self.exhibit.textEdited.connect(lambda text: self._name("Set exhibit", "image", "exhibit", text))
        self.channel.activated.connect(lambda: self._adjust(channel=self.channel.currentData()))
        self.rotation.valueChanged.connect(lambda degrees: self._adjust(rotation=degrees))
        for name, switch in self.switches.items():
            switch.clicked.connect(lambda is_on, name=name: self._adjust(**{name: is_on}))
        for name, slider in self.sliders.items():
            slider.valueChanged.connect(lambda value, name=name: self._adjust(**{name: value / 100}))

    def _name(self, action: str, kind: str, field: str, text: str) -> None:
        if mark := self._workspace.mark:
            self._autosave.note(action, Key(kind, mark.id if kind == "mark" else mark.image_id, field), text)

    def _adjust(self, **changes: Any) -> None:
        adjusted, mark = replace(self._shown, **changes), self._workspace.mark
        if mark and adjusted != self._shown:
            self._shown = adjusted
            self._viewer.show_adjusted(adjusted)
            self._autosave.note("Adjust", Key("mark", mark.id, "adjustments"), asdict(adjusted))

    def refresh(self) -> None:
        mark, picture = self._workspace.mark, self._workspace.picture
        self.setEnabled(bool(mark) and not self._workspace.case.is_read_only)
        self.channel.setEnabled(bool(picture and picture.steps[0].ndim == 3))
        shown = self._shown = mark.adjustments if mark else Adjustments()
        for line, text in ((self.label, mark.label if mark else ""), (self.exhibit, mark.exhibit if mark else "")):
            if line.text() != text:
                line.setText(text)
        choose(self.channel, shown.channel)
        self.rotation.setValue(round(shown.rotation))
        for name, switch in self.switches.items():
            switch.setChecked(getattr(shown, name))
        for name, slider in self.sliders.items():
            slider.setValue(round(getattr(shown, name) * 100))
        if mark:
            source, depth = mark.source, f", {picture.steps[0].itemsize * 8} bits" if picture else ""
            digest = " ".join(source.sha256[start : start + 16] for start in range(0, 64, 16))
            self._source.setText(
                f"{source.name}: {source.width} × {source.height} pixels{depth}.\nSHA-256 {digest}\n{mark.imported[1]}"
            )
        else:
            self._source.clear()
