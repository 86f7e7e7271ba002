"""The bar under the viewer: a switch, an opacity and a legend for each layer."""

from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QCheckBox, QGridLayout, QSlider, QWidget

from workstation.drawing.layers import ColourKey
from workstation.drawing.scene import Scene
from workstation.gui.preferences import preferences
from workstation.gui.viewer.items import to_qimage
from workstation.gui.widgets import label, text_colour_on
from workstation.workspace.layer_list import LayerList


class ColourLegend(QWidget):
    def __init__(self) -> None:
        super().__init__(maximumWidth=380)
        self._colours, self._words = np.zeros((1, 1, 3), np.uint8), [""]

    def show_key(self, key: ColourKey) -> None:
        self._colours, self._words = np.ascontiguousarray(key.colours[None, :, :3]), key.words
        self.update()

    def paintEvent(self, _event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.drawImage(self.rect(), to_qimage(self._colours))
            width = self.width() // len(self._words)
            for place, word in enumerate(self._words):
                ground = self._colours[0, int((place + 0.5) / len(self._words) * self._colours.shape[1])]
                painter.setPen(text_colour_on(tuple(ground.tolist())))
                painter.drawText(place * width, 0, width, self.height(), Qt.AlignmentFlag.AlignCenter, word)


class LayerBar(QWidget):
    def __init__(self, layers: LayerList) -> None:
        super().__init__()
        self._layers = layers
        self.switches: dict[str, QCheckBox] = {}
        self.opacities: dict[str, QSlider] = {}
        self._legends: dict[str, QWidget] = {}
        grid, remembered = QGridLayout(self, verticalSpacing=3), preferences()
        grid.setContentsMargins(8, 5, 8, 5)
        grid.setColumnStretch(2, 1)
        for line, layer in enumerate(layers.switchable):
            name = layer.name
            layers.switch(name, bool(remembered.value(f"layers/{name}", layer.is_on, bool)))
            layers.set_opacity(name, int(remembered.value(f"opacities/{name}", layer.opacity, int)))
            switch = QCheckBox(f"{layer.title} ({layer.key})", focusPolicy=Qt.FocusPolicy.NoFocus)
            slider = QSlider(Qt.Orientation.Horizontal, minimum=10, maximum=100, toolTip="Opacity")
            slider.setFixedWidth(90)
            slider.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            legend = label(layer.legend, faint=True) if isinstance(layer.legend, str) else ColourLegend()
            legend.setMinimumWidth(150)
            for place, widget in enumerate((switch, slider, legend)):
                grid.addWidget(widget, line, place)
            switch.clicked.connect(partial(layers.switch, name))
            slider.valueChanged.connect(partial(layers.set_opacity, name))
            self.switches[name], self.opacities[name], self._legends[name] = switch, slider, legend
        layers.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        for name, switch in self.switches.items():
            switch.setChecked(self._layers.is_on[name])
            self.opacities[name].setValue(self._layers.opacity[name])

    def offer_for(self, scene: Scene) -> None:
        for layer in self._layers.switchable:
            legend = self._legends[layer.name]
            for widget in (self.switches[layer.name], self.opacities[layer.name], legend):
                widget.setVisible(layer.is_offered(scene))
            if isinstance(legend, ColourLegend) and callable(layer.legend):
                legend.show_key(layer.legend(scene.palette))

    def remember(self) -> None:
        for name in self.switches:
            preferences().setValue(f"layers/{name}", self._layers.is_on[name])
            preferences().setValue(f"opacities/{name}", self._layers.opacity[name])
