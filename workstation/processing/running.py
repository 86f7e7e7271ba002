"""Runs steps on a box of an image: the one place where that is done, for viewer, network, report and export."""

import math
from collections.abc import Sequence

import numpy as np

from workstation.core.maps import Box
from workstation.core.tone_range import ToneRange
from workstation.processing.step import Shades, Step

_MOST_WASTE = 2  # what was read before serves again unless it is this many times too large


class Runner:
    """`pixels` are the original at `zoom`. It remembers its last run, so only a changed step and later ones cost time.

    It reads `slack` more pixels than it needs on each side, so that a view can be moved a little for nothing.
    """

    def __init__(self, pixels: np.ndarray, tones: ToneRange, zoom: float = 1, slack: int = 0) -> None:
        self.pixels, self.zoom, self._slack = pixels, zoom, slack
        self._table = tones.table(pixels.dtype)
        self._read = Box(0, 0, 0, 0)
        self._done: list[tuple[Step, Shades]] = []

    def run(self, steps: Sequence[Step], box: Box) -> Shades:
        """It reads around `box` as far as the steps reach, so a pixel's result does not depend on the box."""
        reach = math.ceil(sum(step.reach for step in steps) * self.zoom)
        needed, wanted = self._within_image(box.widened(reach)), self._within_image(box.widened(reach + self._slack))
        if not _holds(self._read, needed) or _area(self._read) > _MOST_WASTE * _area(wanted):
            self._read, self._done = wanted, []
        shades = Shades(self.pixels[self._read.slices], self._table)
        for number, step in enumerate(steps):
            if number >= len(self._done) or self._done[number][0] != step:
                self._done[number:] = [(step, step.apply(shades, self.zoom))]
            shades = self._done[number][1]
        return Shades(shades.pixels[box.moved(-self._read.x, -self._read.y).slices], shades.table)

    def _within_image(self, box: Box) -> Box:
        return Box(box.x, box.y, *self.pixels[box.slices].shape[1::-1])


def _area(box: Box) -> int:
    return box.width * box.height


def _holds(outer: Box, inner: Box) -> bool:
    return all(a.start <= b.start and b.stop <= a.stop for a, b in zip(outer.slices, inner.slices, strict=True))
