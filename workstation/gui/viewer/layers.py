"""The bar under the viewer: a switch, a key, an opacity and a legend for each layer."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QCheckBox, QGridLayout, QSlider, QWidget

from workstation.core import levels, symbols
from workstation.gui.preferences import preferences
from workstation.gui.viewer.items import to_qimage
from workstation.gui.widgets import label


@dataclass(frozen=True)
class LayerKind:
    title: str
    key: str
    is_on: bool
    opacity: int


LAYERS = {
    "levels": LayerKind("Quality map", "Q", True, 40),
    "heat": LayerKind("Heat map", "H", False, 60),
    "minutiae": LayerKind("Minutiae", "M", True, 100),
    "imported": LayerKind("Imported minutiae", "I", True, 100),
    "own": LayerKind("My minutiae", "E", True, 100),
}


class ColourLegend(QWidget):
    def __init__(self) -> None:
        super().__init__(minimumWidth=150, maximumWidth=380)
        self._colours, self._words = np.zeros((1, 1, 3), np.uint8), [""]

    def show_colours(self, colours: np.ndarray, words: list[str]) -> None:
        self._colours, self._words = np.ascontiguousarray(colours[None, :, :3]), words
        self.update()

    def paintEvent(self, _event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.drawImage(self.rect(), to_qimage(self._colours))
            width = self.width() // len(self._words)
            for place, word in enumerate(self._words):
                ground = self._colours[0, int((place + 0.5) / len(self._words) * self._colours.shape[1])]
                painter.setPen(text_colour_on(tuple(ground.tolist())))
                painter.drawText(place * width, 0, width, self.height(), Qt.AlignmentFlag.AlignCenter, word)


def text_colour_on(ground: tuple[int, ...]) -> QColor:
    return QColor("black" if np.dot(ground, (0.3, 0.59, 0.11)) > 125 else "white")


class LayerBar(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.switches: dict[str, QCheckBox] = {}
        self.opacities: dict[str, QSlider] = {}
        self._level_legend, heat_legend = ColourLegend(), ColourLegend()
        heat_legend.show_colours(levels.heat_table()[1:], ["least", "contribution", "most"])
        notes = symbols.KEY, "Turquoise: from the file or its template", "Green, yellow or red by your confidence"
        self._legends = dict(
            zip(
                LAYERS,
                (self._level_legend, heat_legend, *(label(note, faint=True, wrap=False) for note in notes)),
                strict=True,
            )
        )
        grid, remembered = QGridLayout(self, verticalSpacing=3), preferences()
        grid.setContentsMargins(8, 5, 8, 5)
        grid.setColumnStretch(2, 1)
        for line, (name, kind) in enumerate(LAYERS.items()):
            switch = self.switches[name] = QCheckBox(f"{kind.title} ({kind.key})", focusPolicy=Qt.FocusPolicy.NoFocus)
            slider = self.opacities[name] = QSlider(
                Qt.Orientation.Horizontal, minimum=10, maximum=100, toolTip="Opacity"
            )
            slider.setFixedWidth(90)
            slider.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            switch.setChecked(bool(remembered.value(f"layers/{name}", kind.is_on, bool)))
            slider.setValue(int(str(remembered.value(f"opacities/{name}", kind.opacity))))
            self._legends[name].setMinimumWidth(150)
            for place, widget in enumerate((switch, slider, self._legends[name])):
                grid.addWidget(widget, line, place)
            switch.toggled.connect(self.changed)
            slider.valueChanged.connect(self.changed)

    def show_palette(self, palette: levels.Palette) -> None:
        self._level_legend.show_colours(
            np.array(palette.colours, np.uint8), list(map(levels.level_range, levels.LEVELS))
        )

    def offer(self, name: str, is_offered: bool) -> None:
        for widget in (self.switches[name], self.opacities[name], self._legends[name]):
            widget.setVisible(is_offered)

    def remember(self) -> None:
        for name in LAYERS:
            preferences().setValue(f"layers/{name}", self.switches[name].isChecked())
            preferences().setValue(f"opacities/{name}", self.opacities[name].value())
