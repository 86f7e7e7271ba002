"""The editors of the steps that need little more than a size."""

from dataclasses import replace
from typing import TypeVar

from workstation.gui.enhancing.editor import Editor, Slider
from workstation.gui.widgets import column, form, label
from workstation.processing.local_steps import Flatten, LocalContrast
from workstation.processing.patterns import RemovePatterns
from workstation.processing.step import length_in_words
from workstation.processing.tone_steps import Invert

S = TypeVar("S", Flatten, LocalContrast, RemovePatterns)


class SizedEditor(Editor[S]):
    def __init__(self, least_mm: float, most_mm: float) -> None:
        super().__init__()
        self.size_slider = Slider("Size", least_mm, most_mm, 0.1, self._resized)

    def _resized(self, millimetres: float) -> None:
        self.changed.emit(replace(self.step, size=self.given.in_pixels(millimetres)))

    def fill(self) -> None:
        size = self.step.size
        self.size_slider.show_value(size / self.given.pixels_per_mm, length_in_words(size, self.given.scale))


class FlattenEditor(SizedEditor[Flatten]):
    def __init__(self) -> None:
        super().__init__(1, 10)
        hint = label("Takes out uneven light, stains and anything else that is broader than this.", faint=True)
        self.setLayout(column(form({"Size": self.size_slider}), hint))


class LocalContrastEditor(SizedEditor[LocalContrast]):
    def __init__(self) -> None:
        super().__init__(1, 8)
        self.gain = Slider("Strength", 1, 20, 0.5, lambda gain: self.changed.emit(replace(self.step, most_gain=gain)))
        hint = label("Brings faint areas up to the contrast of strong ones, and their noise with them.", faint=True)
        self.setLayout(column(form({"Size": self.size_slider, "Strength": self.gain}), hint))

    def fill(self) -> None:
        super().fill()
        self.gain.show_value(self.step.most_gain, f"{self.step.most_gain:g} ×")


class InvertEditor(Editor[Invert]):
    def __init__(self) -> None:
        super().__init__()
        self.setLayout(column(label("Swaps light and dark, so that light ridges look like ink.", faint=True)))

    def fill(self) -> None:
        """It has no parameters."""
