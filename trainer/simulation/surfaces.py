"""Surfaces that marks are found on. Each is a texture of about unit deviation, at 500 ppi."""

from functools import cache

import cv2
import numpy as np
from skimage import data

from trainer.simulation.fields import Random, Shape, blur, clouds, log_uniform, noise, pick, ramp, sample, turned_grid

# Public-domain and CC0 photographs that scikit-image ships.
PHOTOGRAPHS = ("brick", "grass", "gravel", "camera", "astronaut", "chelsea", "coffee", "text", "rocket")


def paper(rng: Random, shape: Shape) -> np.ndarray:
    return clouds(rng, shape, log_uniform(rng, 1.5, 30), rng.uniform(0.4, 1.1))


def _fibres(rng: Random, along: np.ndarray, across: np.ndarray, length: float, width: float) -> np.ndarray:
    """Noise stretched along a direction."""
    return sample(noise(rng, (400, 200), 2), along * (2 / length) + 100, across * (2 / width) + 200)


def wood(rng: Random, shape: Shape) -> np.ndarray:
    along, across = turned_grid(rng, shape, 200)
    if rng.random() < 0.4:
        across = np.hypot(along * rng.uniform(0.1, 1), across)
    across = across + noise(rng, shape, rng.uniform(50, 200)) * log_uniform(rng, 1, 20)
    spacing = log_uniform(rng, 6, 60)
    phase = across / spacing + _fibres(rng, along, across, 3000, spacing * 2.5) * rng.uniform(0, 0.5)
    rings = (phase % 1 - 0.5) * 3.5 if rng.random() < 0.4 else np.sin(phase * (2 * np.pi)) * 1.4
    fibres = _fibres(rng, along, across, log_uniform(rng, 12, 200), log_uniform(rng, 1.2, 6))
    return blur(rings, 0.7) * rng.uniform(0, 1) + fibres * rng.uniform(0.15, 1)


def brushed_metal(rng: Random, shape: Shape) -> np.ndarray:
    along, across = turned_grid(rng, shape, 400)
    if rng.random() < 0.25:
        along, across = np.arctan2(along, across) * 300, np.hypot(along, across)
    fine = _fibres(rng, along, across, log_uniform(rng, 20, 600), log_uniform(rng, 1, 5))
    return fine + _fibres(rng, along, across, 400, rng.uniform(5, 30)) * rng.uniform(0, 0.7)


def strands(rng: Random, shape: Shape) -> np.ndarray:
    """Fur, marble, brush strokes and wipe marks: they flow like ridges, but keep no even spacing."""
    along, across = turned_grid(rng, shape, 300)
    bend = rng.uniform(50, 200)
    across = across + noise(rng, shape, bend) * (bend * rng.uniform(0.05, 0.3))
    field = _fibres(rng, along, across, log_uniform(rng, 12, 150), log_uniform(rng, 2, 9))
    if rng.random() < 0.5:
        field = _standard(np.minimum(np.abs(field), rng.uniform(0.3, 1.2)))
    return field + clouds(rng, shape, log_uniform(rng, 3, 25), 0.8) * rng.uniform(0.1, 0.9)


def leather(rng: Random, shape: Shape) -> np.ndarray:
    grain = log_uniform(rng, 5, 40)
    if rng.random() < 0.5:
        relief = np.abs(noise(rng, shape, grain, grain * rng.uniform(1, 3))) ** rng.uniform(0.4, 1)
    else:
        seeds = (rng.random(shape, np.float32) > 1 / grain**2).astype(np.uint8)
        relief = np.minimum(cv2.distanceTransform(seeds, cv2.DIST_L2, 5), grain * 2)
    if rng.random() < 0.4:
        relief = cv2.Sobel(blur(relief, 1), -1, 1, 0)
    return _standard(relief) + noise(rng, shape, 1.6) * rng.uniform(0, 0.5)


def fabric(rng: Random, shape: Shape) -> np.ndarray:
    along, across = turned_grid(rng, shape, 50)
    pitch, wobble = log_uniform(rng, 4, 24), log_uniform(rng, 0.1, 2.5)
    warp = (along + noise(rng, shape, 35) * wobble) * (2 * np.pi / pitch)
    weft = (across + noise(rng, shape, 35) * wobble) * (2 * np.pi / pitch * rng.uniform(0.6, 1.5))
    weave = pick(
        rng,
        (
            lambda: np.sin(warp) * np.sin(weft) * 2,
            lambda: np.sin(warp) + np.sin(weft) * rng.uniform(0.3, 1),
            lambda: np.sin(warp / 2 + weft / 2) + np.sin(warp) * np.sin(weft),
            lambda: np.maximum(np.sin(warp), np.sin(weft)) * 2 - 0.8,
            lambda: np.sin(warp + 2.5 * np.abs(np.sin(weft / 4))) * 1.4,
        ),
    )()
    return weave + _fibres(rng, along, across, rng.uniform(2, 25), 2) * rng.uniform(0.1, 0.8)


def halftone(rng: Random, shape: Shape) -> np.ndarray:
    tone = clouds(rng, shape, rng.uniform(40, 200)) * rng.uniform(0.1, 0.7)
    inked = np.zeros(shape, np.float32)
    pitch = log_uniform(rng, 3, 14)
    for _ in range(pick(rng, (1, 1, 2, 3))):
        along, across = (axis * (2 * np.pi / pitch) for axis in turned_grid(rng, shape))
        inked += ramp(np.sin(along) + np.sin(across) + tone, -0.3, 0.3)
    return _standard(inked)


def ruled_lines(rng: Random, shape: Shape) -> np.ndarray:
    """Machine-made lines: security printing, ribbed plastic, turned metal."""
    along, across = turned_grid(rng, shape, 150)
    form = rng.random()
    if form < 0.25:
        across = np.hypot(along, across)
    elif form < 0.55:
        across = across + np.sin(along / rng.uniform(6, 40)) * rng.uniform(2, 14)
    wave = np.sin(across * (2 * np.pi / log_uniform(rng, 4, 30)))
    return _standard(np.tanh((wave - rng.uniform(0, 0.8)) * log_uniform(rng, 0.5, 5)))


def mottle(rng: Random, shape: Shape) -> np.ndarray:
    """Blotches and worms, often of ridge width, but with no flow."""
    width = log_uniform(rng, 1, 5)
    along, across = turned_grid(rng, shape)
    field = _fibres(rng, along, across, width * 1.5 * log_uniform(rng, 1, 4), width * 1.5)
    field = _standard(blur(field, width / 2) - blur(field, width * 1.2))
    return _standard(np.tanh((field - rng.uniform(0, 1.2)) * log_uniform(rng, 0.3, 4)))


@cache
def grey_photograph(name: str) -> np.ndarray:
    image = getattr(data, name)().astype(np.float32)
    return image.mean(2) if image.ndim == 3 else image


def photograph(rng: Random, shape: Shape) -> np.ndarray:
    image = grey_photograph(pick(rng, PHOTOGRAPHS + PHOTOGRAPHS[:3]))
    step = log_uniform(rng, 0.3, 1.8)
    x, y = turned_grid(rng, shape)
    x = x * (step * rng.uniform(0.5, 1)) + rng.uniform(0, image.shape[1])
    return _standard(sample(image, x, y * step + rng.uniform(0, image.shape[0])))


def _standard(texture: np.ndarray) -> np.ndarray:
    return (texture - texture.mean()) / (texture.std() + 1e-3)


SURFACES = (paper, wood, brushed_metal, strands, leather, fabric, halftone, ruled_lines, mottle, photograph)


def surface(rng: Random, shape: Shape) -> np.ndarray:
    texture = pick(rng, (*SURFACES, paper, wood, strands, photograph, photograph))(rng, shape)
    if rng.random() < 0.25:
        texture = texture + pick(rng, SURFACES)(rng, shape) * rng.uniform(0.2, 1)
    if rng.random() < 0.3:
        texture = texture * ramp(clouds(rng, shape, 90), -1.2, 0.8)
    return texture
