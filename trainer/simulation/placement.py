"""Lays a print onto a canvas: turned, scaled and stretched like skin, with its minutiae following."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import cv2
import numpy as np

from trainer.points import ANGLE, values_at
from trainer.simulation.fields import Random, Shape, blur, grid, noise, ramp, to_bytes
from trainer.simulation.prints import load_print
from trainer.simulation.truth import agreement
from workstation.quality.contrast import normalise_contrast


@dataclass(frozen=True)
class Placed:
    """A print on the canvas. The images run from 0 to 1, with ridges high."""

    ink: np.ndarray
    ridges: np.ndarray
    traced: np.ndarray
    area: np.ndarray
    points: np.ndarray


@cache
def _layers(traced_print: Path) -> tuple[np.ndarray, np.ndarray]:
    """The print as four channels for one warp, and the places where its ridges are surely traced."""
    source = load_print(traced_print)
    area = blur(source.area.astype(np.float32) / 255, 4)
    darkest, lightest = np.percentile(source.image[source.area > 0], (4, 97))
    ink = ramp(source.image.astype(np.float32), lightest + 1, darkest)
    ridges = source.ridges.astype(np.float32) / 255
    traced = ramp(agreement(-normalise_contrast(source.image), ridges), 0.25, 0.45) * area
    places = np.argwhere(traced[::8, ::8] >= traced.max() / 2)[:, ::-1] * 8.0
    return to_bytes(np.dstack([ink, ridges, traced, area])), places


def place(rng: Random, traced_print: Path, shape: Shape, zoom: float, centred: bool, stretch: float) -> Placed:
    """`stretch` is the size of the elastic distortion in pixels."""
    layers, places = _layers(traced_print)
    centre = places.mean(0) + rng.normal(0, 12, 2) if centred else places[rng.integers(len(places))]
    angle = rng.normal(0, 0.3) if rng.random() < 0.5 else rng.uniform(0, 2 * np.pi)
    turn = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])
    to_print = turn @ (np.eye(2) + rng.normal(0, 0.008 * stretch, (2, 2))) / zoom
    shift_x, shift_y = (noise(rng, shape, 130) * stretch for _ in range(2))
    x, y = grid(shape)
    x, y = x + shift_x, y + shift_y
    (xx, xy), (yx, yy) = to_print.tolist()
    source = cv2.GaussianBlur(layers, (0, 0), 0.45 / zoom) if zoom < 0.7 else layers
    warped = cv2.remap(source, x * xx + y * xy + float(centre[0]), x * yx + y * yy + float(centre[1]), cv2.INTER_LINEAR)

    def on_canvas(positions: np.ndarray) -> np.ndarray:
        rigid = (positions - centre) @ np.linalg.inv(to_print).T + (np.array(shape[::-1]) - 1) / 2
        moved = rigid
        for _ in range(4):
            moved = rigid - np.stack([values_at(shift_x, moved), values_at(shift_y, moved)], 1)
        return moved

    points = load_print(traced_print).leader.copy()
    radians = np.radians(points[:, ANGLE])
    tails = on_canvas(points[:, :2] + 8 * np.stack([np.cos(radians), -np.sin(radians)], 1))
    points[:, :2] = on_canvas(points[:, :2])
    dx, dy = (tails - points[:, :2]).T
    points[:, ANGLE] = np.degrees(np.arctan2(-dy, dx)) % 360
    inside = ((points[:, :2] >= 0) & (points[:, :2] <= np.array(shape[::-1]) - 1)).all(1)
    ink, ridges, traced, area = (layer.astype(np.float32) / 255 for layer in cv2.split(warped))
    return Placed(ink, ridges, traced, area, points[inside])
