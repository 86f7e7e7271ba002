"""Which layers are on, and how opaque."""

from workstation.drawing.layers import LAYERS, Layer
from workstation.workspace.events import Event


class LayerList:
    """While `is_bare`, all are hidden without being switched off."""

    def __init__(self) -> None:
        self.changed = Event[[]]()
        self.switchable = [layer for layer in LAYERS if layer.key]
        self.is_on = {layer.name: layer.is_on for layer in LAYERS}
        self.opacity = {layer.name: layer.opacity for layer in LAYERS}
        self.is_bare = False

    def shown(self) -> list[Layer]:
        return [layer for layer in LAYERS if self.is_on[layer.name] and not self.is_bare]

    def switch(self, name: str, is_on: bool) -> None:
        self.is_on[name] = is_on
        for layer in LAYERS:
            if is_on and layer.rival == name:
                self.is_on[layer.name] = False
        self.changed.emit()

    def set_opacity(self, name: str, percent: int) -> None:
        self.opacity[name] = percent
        self.changed.emit()

    def set_bare(self, is_bare: bool) -> None:
        self.is_bare = is_bare
        self.changed.emit()
