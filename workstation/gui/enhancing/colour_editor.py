"""One channel, or a mix of them: by hand, or from two clicks on the image."""

from functools import partial

import numpy as np

from workstation.core.errors import UsageError
from workstation.core.levels import MINUTIA_COLOUR
from workstation.core.symbols import ring
from workstation.drawing.shapes import Strokes
from workstation.gui.enhancing.editor import Editor, Slider
from workstation.gui.viewer.tools import Point, Pointer, Tool
from workstation.gui.viewer.viewer import Viewer
from workstation.gui.widgets import button, column, form, label, row, tell
from workstation.processing.colour_steps import CHANNELS, Channel, Mix


class ColourPicker(Tool):
    hint = "Click a ridge, in the colour to keep. Esc cancels."

    def move(self, pointer: Pointer) -> None:
        """The two places are not a shape, so no line joins them."""

    def other_press(self, pointer: Pointer) -> None:
        self._points, self.hint = [], ColourPicker.hint
        self._sketch.set_strokes()

    def press(self, pointer: Pointer) -> None:
        super().press(pointer)
        self.hint = "Now click the printing, in the colour to remove. Esc cancels."
        self._sketch.set_strokes(Strokes([ring(pointer.x, pointer.y, pointer.reach, corners=24)], MINUTIA_COLOUR))
        if len(self._points) == 2:
            self._finish(self._points)


class ColourEditor(Editor[Channel | Mix]):
    def __init__(self, viewer: Viewer) -> None:
        super().__init__()
        self._viewer = viewer
        self.pick_button = button("Keep one colour, remove another…", self.pick)
        self.channel_buttons = {
            name: button(name.capitalize(), partial(self.changed.emit, Channel(name))) for name in CHANNELS
        }
        self.sliders = {
            name.capitalize(): Slider(name.capitalize(), -1, 1, 0.01, partial(self._weigh, number))
            for number, name in enumerate(CHANNELS)
        }
        channels = row(label("Only", wrap=False), *self.channel_buttons.values())
        self.setLayout(column(self.pick_button, channels, form(self.sliders)))
        viewer.tool_changed.connect(lambda: viewer.show_original(isinstance(viewer.tool, ColourPicker)))

    def _weights(self) -> np.ndarray:
        if isinstance(self.step, Mix):
            return np.array(self.step.mix.weights)
        return np.eye(3)[CHANNELS.index(self.step.name)]

    def _weigh(self, number: int, weight: float) -> None:
        weights = self._weights()
        weights[number] = weight
        self.changed.emit(Mix.weighted(weights, self.given.colours))

    def pick(self) -> None:
        self._viewer.use_tool(ColourPicker(self._viewer.tool_sketch, self._picked))

    def put_picker_down(self) -> None:
        if isinstance(self._viewer.tool, ColourPicker):
            self._viewer.use_tool(None)

    def _picked(self, places: list[Point]) -> None:
        self._viewer.use_tool(None)
        kept, removed = (self.given.colour_at(*place) for place in places)
        if kept is None or removed is None:
            self.pick()
            return
        try:
            self.changed.emit(Mix.separating(kept, removed, self.given.colours))
        except UsageError as error:
            tell(self, str(error))

    def fill(self) -> None:
        for slider, weight in zip(self.sliders.values(), self._weights().tolist(), strict=True):
            slider.show_value(weight, f"{weight:+.2f}")
