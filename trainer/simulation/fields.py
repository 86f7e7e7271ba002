"""Random fields and small image operations from which marks and surfaces are built."""

from collections.abc import Sequence
from functools import cache
from typing import TypeVar

import cv2
import numpy as np

from workstation.quality.contrast import local_mean

Random = np.random.Generator
Shape = tuple[int, int]
T = TypeVar("T")


def pick(rng: Random, options: Sequence[T]) -> T:
    return options[int(rng.integers(len(options)))]


def log_uniform(rng: Random, low: float, high: float) -> float:
    return float(np.exp(rng.uniform(np.log(low), np.log(high))))


@cache
def _white_noise() -> np.ndarray:
    return np.random.default_rng(0).standard_normal((2048, 2048), np.float32)


def noise(rng: Random, shape: Shape, grain: float = 1, grain_x: float | None = None) -> np.ndarray:
    """Noise of about unit deviation whose features are `grain` pixels across."""
    grain_x = grain_x or grain
    if min(grain, grain_x) >= 20:
        # Coarse noise is smooth enough to be made small and enlarged cheaply.
        small = noise(rng, (shape[0] // 5 + 1, shape[1] // 5 + 1), grain / 5, grain_x / 5)
        return cv2.resize(small, shape[::-1], interpolation=cv2.INTER_LINEAR)
    rows, columns = int(shape[0] / grain) + 3, int(shape[1] / grain_x) + 3
    top, left = rng.integers(2048 - rows), rng.integers(2048 - columns)
    field = _white_noise()[top : top + rows, left : left + columns]
    if max(grain, grain_x) > 1:
        field = cv2.resize(field, None, fx=grain_x, fy=grain, interpolation=cv2.INTER_CUBIC)
        field = field[rng.integers(int(grain) + 1) :, rng.integers(int(grain_x) + 1) :]
    return field[: shape[0], : shape[1]].copy()


def clouds(rng: Random, shape: Shape, grain: float, roughness: float = 0.5) -> np.ndarray:
    field = noise(rng, shape, grain)
    for octave in (1, 2):
        field += roughness**octave * noise(rng, shape, max(grain / 2.7**octave, 1))
    return field


def blur(image: np.ndarray, sigma: float) -> np.ndarray:
    if sigma > 3:
        return local_mean(image, int(sigma * 2.45) | 1)
    return cv2.GaussianBlur(image, (0, 0), sigma)


def streak(image: np.ndarray, length: float, angle: float) -> np.ndarray:
    """Motion blur, as the mean of repeatedly doubled shifts."""
    step = length / 2
    while step > 0.7:
        dx, dy = step / 2 * np.cos(angle), step / 2 * np.sin(angle)
        image = (_shifted(image, dx, dy) + _shifted(image, -dx, -dy)) / 2
        step /= 2
    return image


def _shifted(image: np.ndarray, dx: float, dy: float) -> np.ndarray:
    matrix = np.array([[1, 0, dx], [0, 1, dy]])
    return cv2.warpAffine(image, matrix, image.shape[::-1], borderMode=cv2.BORDER_REFLECT)


def ramp(values: np.ndarray, low: float, high: float) -> np.ndarray:
    """0 at `low`, 1 at `high`, and straight between."""
    return np.clip((values - float(low)) * float(1 / (high - low)), 0, 1)


def mix(first: np.ndarray | float, second: np.ndarray | float, share: np.ndarray | np.float32) -> np.ndarray:
    return np.asarray(first + (second - first) * share)


def grid(shape: Shape) -> tuple[np.ndarray, np.ndarray]:
    """x and y from the image's centre, ready to broadcast."""
    x, y = (np.arange(side, dtype=np.float32) - (side - 1) / 2 for side in shape[::-1])
    return x[None], y[:, None]


def turned_grid(rng: Random, shape: Shape, offset: float = 0) -> tuple[np.ndarray, np.ndarray]:
    """Coordinates along and across a random direction; a third of them follow the image's axes."""
    angle = pick(rng, (0, np.pi / 2)) if rng.random() < 0.33 else rng.uniform(0, 2 * np.pi)
    cos, sin = float(np.cos(angle)), float(np.sin(angle))
    x, y = (axis + rng.uniform(-offset, offset) for axis in grid(shape))
    return x * cos + y * sin, y * cos - x * sin


def sample(texture: np.ndarray, x: np.ndarray, y: np.ndarray) -> np.ndarray:
    return cv2.remap(texture, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REFLECT)


def specks(rng: Random, shape: Shape, grain: float, rarity: np.ndarray | float) -> np.ndarray:
    """Dots from 0 to 1; `rarity` is in standard deviations."""
    return ramp(noise(rng, shape, grain) - rarity, 0, 0.6)


def to_bytes(image: np.ndarray) -> np.ndarray:
    return (np.clip(image, 0, 1) * 255 + 0.5).astype(np.uint8)
