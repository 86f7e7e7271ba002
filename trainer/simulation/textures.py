"""Photographs of real surfaces, divided so that none is both trained and measured on."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Literal

import cv2
import numpy as np

from trainer.simulation.fields import Random, Shape, log_uniform, noise, pick, sample, turned_grid

Use = Literal["training", "validation", "measurement"]
# Parts of file names. Several photographs of one material stay together.
_KEPT_BACK: dict[Use, tuple[str, ...]] = {
    "validation": ("Fabric034", "WoodFloor030", "mamurk_f", "SketchPaper"),
    "measurement": ("Fabric060", "Canvas", "mamurk_a", "Metal007", "wooden_table", "Concrete035", "RoughPaper"),
}


def _use_of(path: Path) -> Use:
    return next((use for use, names in _KEPT_BACK.items() if any(name in path.name for name in names)), "training")


def find_textures(folder: Path, use: Use) -> list[Path]:
    found = [path for path in sorted(folder.glob("*.jpg")) if _use_of(path) == use]
    if not found:
        raise FileNotFoundError(f"{folder} holds no texture for {use}.")
    return found


@cache
def _photograph(path: Path, halved: bool) -> np.ndarray:
    pixels = cv2.imread(str(path), cv2.IMREAD_COLOR_RGB)
    return cv2.resize(pixels, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA) if halved else pixels


def colour_texture(rng: Random, textures: Sequence[Path], shape: Shape) -> np.ndarray:
    """RGB from 0 to 1. No photograph has a known scale, so it is enlarged, turned and bent at random."""
    step = log_uniform(rng, 0.35, 2.2)
    halved = step > 1.4
    photograph = _photograph(pick(rng, textures), halved)
    if halved:
        step /= 2
    x, y = turned_grid(rng, shape)
    if rng.random() < 0.3:
        y = y + noise(rng, shape, 160) * rng.uniform(2, 20)
    x = x * (step * log_uniform(rng, 0.7, 1.2)) + rng.uniform(0.15, 0.85) * photograph.shape[1]
    y = y * step + rng.uniform(0.15, 0.85) * photograph.shape[0]
    return sample(photograph, x, y) / np.float32(255)


def grey_texture(rng: Random, textures: Sequence[Path], shape: Shape) -> np.ndarray:
    """Of unit deviation, as seen through some colour filter, and as often negative as not."""
    grey = colour_texture(rng, textures, shape) @ rng.dirichlet((1, 1, 1)).astype(np.float32)
    return (grey - grey.mean()) / (grey.std() + 1e-3) * pick(rng, (-1, 1))
