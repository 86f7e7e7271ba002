"""Grows a fingerprint that belongs to nobody: random seeds, filtered again and again along a ridge flow."""

import cv2
import numpy as np

from trainer.parallel import Arrays
from trainer.points import as_points
from trainer.simulation.fields import Random, blur, clouds, grid, noise, pick, ramp, specks, to_bytes

SHAPE = (512, 416)
_DIRECTIONS = 18
_PERIODS = (8.2, 10.4)
# Cores and deltas as x + iy from the image's centre: two loops and a whorl.
_PATTERNS = (
    ((-10 - 45j,), (95 + 95j,)),
    ((15 - 35j,), (-90 + 110j,)),
    ((-8 - 45j, 10 + 5j), (-135 + 125j, 140 + 115j)),
)


def _flow(rng: Random) -> np.ndarray:
    """The zero-pole model: each core turns the orientation by half a circle, and each delta turns it back."""
    x, y = grid(SHAPE)
    position = x + noise(rng, SHAPE, 150) * 7 + 1j * (y + noise(rng, SHAPE, 150) * 7)
    cores, deltas = pick(rng, _PATTERNS)
    turn = sum(np.angle(position - core) for core in cores) - sum(np.angle(position - delta) for delta in deltas)
    arch = np.arctan(x / 260) * ramp(y, 0, -260) * 0.45
    return turn / 2 + arch + noise(rng, SHAPE, 45) * 0.04


def _grow_ridges(rng: Random) -> np.ndarray:
    across = np.rint((_flow(rng) + np.pi / 2) / np.pi * _DIRECTIONS).astype(int) % _DIRECTIONS
    choice = across * 2 + (noise(rng, SHAPE, 45) > 0)
    kernels = [
        cv2.getGaborKernel((21, 21), 3.7, direction * np.pi / _DIRECTIONS, period, 1, 0, cv2.CV_32F)
        for direction in range(_DIRECTIONS)
        for period in _PERIODS
    ]
    pattern = (rng.random(SHAPE) < 0.0012).astype(np.float32)
    for _ in range(16):
        responses = np.stack([cv2.filter2D(pattern, -1, kernel - kernel.mean()) for kernel in kernels])
        pattern = np.tanh(np.take_along_axis(responses, choice[None], 0)[0] * 0.25)
    return blur(pattern, 0.8) / 2 + 0.5


def generate_print(rng: Random) -> Arrays:
    """In the form that `load_print` reads."""
    ridges = _grow_ridges(rng)
    x, y = grid(SHAPE)
    outline = np.abs(x / 178) ** 2.4 + np.abs(y / 228) ** 2.4 + clouds(rng, SHAPE, 50) * 0.035
    area = ramp(outline, 1.05, 0.8)
    pores = specks(rng, SHAPE, 2.4, 1.5) * 0.45
    ink = ramp(blur(ridges, 1) + noise(rng, SHAPE, 2.5) * 0.08 - pores - (1 - area) * 0.6, 0.2, 0.85) * (area > 0)
    return {
        "image": to_bytes(blur(0.95 - ink * (0.75 + noise(rng, SHAPE, 70) * 0.06), 0.6)),
        "ridges": to_bytes(ridges * (area > 0.3)),
        "area": to_bytes((area > 0.3).astype(np.float32)),
        "leader": as_points([]),
        "mindtct": as_points([]),
    }
