"""How a mark lies on a print."""

import cmath
import math
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from workstation.core.maps import Box
from workstation.core.minutia import Point
from workstation.core.scale import Scale

Aligner = Literal["nobody", "examiner", "matcher"]


def centre_of(box: Box) -> Point:
    x, y = box.corners.mean(0).tolist()
    return x, y


def _point(place: complex) -> Point:
    return place.real, place.imag


@dataclass(frozen=True)
class Alignment:
    """The mark, `mirrored` or not, is turned clockwise by `degrees` and enlarged by `zoom` about `on_mark`, which
    then lies at `on_print`. Nothing is ever stretched or bent.
    """

    on_mark: Point
    on_print: Point
    degrees: float = 0
    zoom: float = 1
    mirrored: bool = False
    by: Aligner = "nobody"

    @classmethod
    def from_matcher(cls, matrix: np.ndarray, mirrored: bool, on_mark: Point) -> "Alignment":
        zoom, radians = cmath.polar(complex(*matrix[:, 0]) * (-1 if mirrored else 1))
        x, y = (matrix @ (*on_mark, 1)).tolist()
        return cls(on_mark, (x, y), round(math.degrees(radians), 1), zoom, mirrored, "matcher")

    def _flipped(self, offset: complex) -> complex:
        return -offset.conjugate() if self.mirrored else offset

    @property
    def _factor(self) -> complex:
        return cmath.rect(self.zoom, math.radians(self.degrees))

    def to_print(self, point: Point) -> Point:
        offset = self._flipped(complex(*point) - complex(*self.on_mark))
        return _point(complex(*self.on_print) + offset * self._factor)

    def to_mark(self, point: Point) -> Point:
        offset = (complex(*point) - complex(*self.on_print)) / self._factor
        return _point(complex(*self.on_mark) + self._flipped(offset))

    def pinned(self, on_mark: Point, on_print: Point) -> "Alignment":
        return replace(self, on_mark=on_mark, on_print=on_print, by="examiner")

    def turned_to(self, on_mark: Point, on_print: Point) -> "Alignment":
        """So that a second point also falls on its partner."""
        offset = self._flipped(complex(*on_mark) - complex(*self.on_mark))
        zoom, radians = cmath.polar((complex(*on_print) - complex(*self.on_print)) / offset)
        return replace(self, degrees=round(math.degrees(radians), 1), zoom=zoom, by="examiner")

    def at_one_scale(self, of_mark: Scale | None, of_print: Scale | None) -> "Alignment":
        """Where both resolutions were measured, neither image is resized to fit the other."""
        if of_mark and of_print and (self.by == "nobody" or (of_mark.is_measured and of_print.is_measured)):
            return replace(self, zoom=of_print.ppi / of_mark.ppi)
        return self
