"""Samples of what one step is given, for its editor: the mark after the steps before it."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from workstation.core.maps import Box
from workstation.core.scale import MM_PER_INCH, STANDARD_PPI, Scale
from workstation.processing.local_steps import FLATTEN_MM, Flatten
from workstation.processing.patterns import PATTERN_MM, RemovePatterns
from workstation.processing.picture import Picture
from workstation.processing.running import Runner
from workstation.processing.spectrum import SURE_PROMINENCE, Spectrum
from workstation.processing.step import Step
from workstation.processing.tone_steps import Levels

_SAMPLE_PIXELS = 400_000
_SPECTRUM_MM, _SPECTRUM_PPI = 24, 1100  # at most
_CARD_SIDE = 1200  # pixels: with no scale, a larger image is taken for a photograph at 1000 ppi


@dataclass(frozen=True)
class StepInput:
    picture: Picture
    box: Box
    scale: Scale | None
    before: tuple[Step, ...] = ()

    @property
    def is_colour(self) -> bool:
        return self.picture.steps[0].ndim == 3

    @property
    def pixels_per_mm(self) -> float:
        """Only to offer sensible sizes. With no scale, sizes are shown and reported in pixels."""
        if self.scale:
            return self.scale.pixels_per_mm
        return STANDARD_PPI * (2 if max(self.picture.box[2:]) > _CARD_SIDE else 1) / MM_PER_INCH

    def in_pixels(self, millimetres: float) -> float:
        return round(millimetres * self.pixels_per_mm, 1)

    def _reduced(self, box: Box, most_zoom: float) -> tuple[Runner, Box]:
        copies, width = self.picture.steps, self.picture.box.width
        pixels = next((copy for copy in copies if copy.shape[1] / width <= most_zoom), copies[-1])
        zoom = pixels.shape[1] / width
        return Runner(pixels, self.picture.tones, zoom), box.scaled(zoom, len(pixels) / self.picture.box.height)

    def _sample(self) -> tuple[Runner, Box]:
        return self._reduced(self.box, (_SAMPLE_PIXELS / (self.box.width * self.box.height)) ** 0.5)

    @cached_property
    def colours(self) -> np.ndarray:
        """Of the original."""
        runner, box = self._sample()
        return runner.pixels[box.slices]

    @cached_property
    def grey(self) -> np.ndarray:
        runner, box = self._sample()
        return runner.run(self.before, box).grey()

    @cached_property
    def spectrum(self) -> Spectrum:
        """Of the middle of the mark."""
        x, y, width, height = self.box
        across, down = (min(side, round(self.in_pixels(_SPECTRUM_MM))) for side in (width, height))
        middle = Box(x + (width - across) // 2, y + (height - down) // 2, across, down)
        runner, box = self._reduced(middle, _SPECTRUM_PPI / MM_PER_INCH / self.pixels_per_mm)
        return Spectrum.of(runner.run(self.before, box).grey(), self.pixels_per_mm, runner.zoom)

    def plain_suggestion(self) -> tuple[Step, ...]:
        """Steps to follow those before, from the spectrum and the histogram alone. No network has a say in them."""
        steps = self.before
        if peaks := self.spectrum.peaks(SURE_PROMINENCE):
            steps = (*steps, RemovePatterns(self.in_pixels(PATTERN_MM), peaks))
        steps = (*steps, Flatten(self.in_pixels(FLATTEN_MM)))
        return (*steps, Levels.spanning(replace(self, before=steps).grey))

    def colour_at(self, x: float, y: float) -> np.ndarray | None:
        """The mean of nine pixels of the original, or None off the image."""
        place = Box(round(x), round(y), 1, 1)
        return self.picture.steps[0][place.widened(1).slices].mean((0, 1)) if place.overlaps(self.picture.box) else None
