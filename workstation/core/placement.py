"""Carries pixels, and the features on them, from one image to another that is zoomed, mirrored and turned."""

import math
from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.typing import ArrayLike

from workstation.core.clarity import Clarity
from workstation.core.features import Features
from workstation.core.image import resized
from workstation.core.maps import Box
from workstation.core.minutia import Minutia, Point, Singularity


@dataclass(frozen=True)
class Placement:
    """Mirrors left for right, turns clockwise by `rotation` degrees, zooms, and then moves by `shift`.

    It works about the image's corner, half a pixel from the first pixel's centre, so quarter turns lose nothing.
    """

    zoom: float = 1
    rotation: float = 0
    mirror: bool = False
    shift: Point = (0, 0)

    @property
    def _linear(self) -> np.ndarray:
        radians = math.radians(self.rotation)
        cosine, sine = round(math.cos(radians), 12), round(math.sin(radians), 12)
        return np.array([[cosine, -sine], [sine, cosine]]) * (-self.zoom if self.mirror else self.zoom, self.zoom)

    def points(self, points: ArrayLike) -> np.ndarray:
        return (np.asarray(points, float) + 0.5) @ self._linear.T + self.shift - 0.5

    def sources(self, points: ArrayLike) -> np.ndarray:
        """Where these points came from."""
        return (np.asarray(points, float) + 0.5 - self.shift) @ np.linalg.inv(self._linear).T - 0.5

    def angle(self, angle: float) -> float:
        return ((180 - angle if self.mirror else angle) - self.rotation) % 360

    def pixels(self, part: np.ndarray, box: Box, size: tuple[int, int], ground: float) -> np.ndarray:
        """The new image, from the `part` of the old one that lies in `box`. What that does not reach is `ground`."""
        reduced = resized(part, min(self.zoom, 1))  # by averaging, since a warp alone would alias fine lines
        step = np.divide(box[2:], reduced.shape[1::-1])
        matrix = np.column_stack([self._linear * step, self.points(box[:2] + step / 2 - 0.5)])
        placed = cv2.warpAffine(reduced, matrix, size, flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)
        reached = cv2.warpAffine(np.ones(reduced.shape[:2], np.uint8), matrix, size, flags=cv2.INTER_NEAREST)
        placed[reached == 0] = ground
        return placed

    def features(self, features: Features) -> Features:
        description = features.description.in_a_mirror() if self.mirror else features.description
        if description.up is not None:
            description = replace(description, up=self.angle(description.up))
        return replace(
            features,
            minutiae=tuple(map(self._minutia, features.minutiae)),
            singularities=tuple(map(self._singularity, features.singularities)),
            clarity=features.clarity and self._clarity(features.clarity),
            description=description,
            region=tuple(map(self._point, features.region)),
        )

    def _point(self, point: Point) -> Point:
        x, y = self.points(point).tolist()
        return x, y

    def _minutia(self, minutia: Minutia) -> Minutia:
        x, y = self._point((minutia.x, minutia.y))
        return replace(minutia, x=x, y=y, angle=self.angle(minutia.angle))

    def _singularity(self, point: Singularity) -> Singularity:
        x, y = self._point((point.x, point.y))
        directions = list(map(self.angle, point.directions))
        if self.mirror:  # a delta's left leg becomes its right
            directions[1:] = directions[:0:-1]
        return replace(point, x=x, y=y, directions=tuple(directions))

    def _clarity(self, clarity: Clarity) -> Clarity | None:
        rows, columns = clarity.codes.shape
        corners = np.array([(0, 0), (columns, 0), (columns, rows), (0, rows)]) * clarity.cell
        placed = self.points(np.add(corners, (clarity.left, clarity.top)))
        (left, top), (right, bottom), cell = placed.min(0).tolist(), placed.max(0).tolist(), clarity.cell * self.zoom
        centres = np.meshgrid(np.arange(left + cell / 2, right, cell), np.arange(top + cell / 2, bottom, cell))
        sources = self.sources(np.dstack(centres))
        return Clarity.of(left, top, cell, clarity.codes_at(sources[..., 0], sources[..., 1]))
