"""Faint, grainy marks on photographs of real surfaces, often damaged just where the flow bends."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from trainer.simulation import deposit
from trainer.simulation.capture import capture
from trainer.simulation.fields import Random, Shape, blur, clouds, grid, log_uniform, mix, noise, pick, ramp
from trainer.simulation.marks import cluttered, with_truth
from trainer.simulation.placement import Placed, place
from trainer.simulation.surfaces import surface
from trainer.simulation.textures import grey_texture
from trainer.simulation.truth import CELL, Mark, ridge_flow

_RIDGES_TO_SURFACE = (0.5, 1.9)  # the ratio of their contrasts, at the width of ridges


def _contrast_at_ridge_width(image: np.ndarray, weights: np.ndarray | None = None) -> float:
    band = blur(image, 1.1) - blur(image, 2.6)
    return float(np.sqrt(np.average(band * band, weights=weights))) + 1e-4


def _damaged_at_a_bend(rng: Random, placed: Placed, residue: np.ndarray) -> np.ndarray:
    """The middle of a finger presses hardest, so its core is often smudged, clogged or wiped away."""
    shape = residue.shape
    straightness = np.hypot(*(blur(part, 2) for part in ridge_flow(placed.ridges)))
    bend = (1 - straightness) * blur(placed.traced[::CELL, ::CELL], 3) ** 3
    row, column = np.unravel_index(np.argmax(bend * rng.uniform(0.5, 1, bend.shape)), bend.shape)
    x, y = grid(shape)
    x = x - float(x[0, column * CELL] + rng.normal(0, 9))
    y = y - float(y[row * CELL, 0] + rng.normal(0, 9))
    radius = rng.uniform(16, 52)
    stretch = log_uniform(rng, 0.7, 1.4)
    distance = np.hypot(x * stretch, y / stretch) + clouds(rng, shape, 30) * (0.2 * radius)
    damage = ramp(distance, radius * 1.3, radius * 0.7) * min(rng.uniform(0.55, 1.3), 1)
    return mix(residue, np.minimum(blur(residue, rng.uniform(2.2, 6)) * rng.uniform(0, 1.7), 1), damage)


def _grains(rng: Random, residue: np.ndarray, harm: float) -> np.ndarray:
    """Separate particles, which lie more densely on the ridges than between them."""
    shape = residue.shape
    rarity = rng.uniform(0.9, 2.2) - residue * rng.uniform(1.5, 3) - clouds(rng, shape, 70) * (0.4 * harm)
    particles = ramp(noise(rng, shape, log_uniform(rng, 1, 2.5)) - rarity, -0.3, 0.3)
    return mix(blur(particles, rng.uniform(0.4, 1)), residue, np.float32(rng.uniform(0, 0.4)))


def _developed(rng: Random, residue: np.ndarray, texture: np.ndarray) -> np.ndarray:
    harm = rng.uniform(0.1, 0.6)
    if rng.random() < 0.25:  # a rough surface takes the residue only on its heights
        residue = residue * ramp(texture, -2, rng.uniform(-0.5, 1))
    technique = _grains if rng.random() < 0.4 else pick(rng, deposit.TECHNIQUES)[0]
    return technique(rng, residue, harm)


def _surface(rng: Random, textures: Sequence[Path], shape: Shape) -> np.ndarray:
    texture = grey_texture(rng, textures, shape)
    if rng.random() < 0.3:
        other = surface(rng, shape) if rng.random() < 0.6 else grey_texture(rng, textures, shape)
        share = _contrast_at_ridge_width(texture) / _contrast_at_ridge_width(other) * log_uniform(rng, 0.4, 2)
        texture = texture + other * min(share, 3)
    return texture / (texture.std() + 1e-3)


def _photographed(rng: Random, scene: np.ndarray) -> np.ndarray:
    return capture(rng, cluttered(rng, scene, rng.poisson(0.2)), rng.uniform(0, 0.25))


def simulate_faint_mark(
    textures: Sequence[Path],
    rng: Random,
    source: Path,
    _others: Sequence[Path],
    shape: Shape,
    zoom: float = 1,
    centred: bool = True,
) -> Mark:
    """With `textures` bound, it is called like the other recipes."""
    placed = place(rng, source, shape, zoom, centred, rng.uniform(0, 4))
    touched = deposit.contact(rng, shape, 0.1) if rng.random() < 0.8 else np.ones(shape, np.float32)
    residue = deposit.skin_impression(rng, placed, rng.uniform(0, 0.4))
    if rng.random() < 0.5:
        residue = _damaged_at_a_bend(rng, placed, residue)
    if rng.random() < 0.12:
        residue = deposit.smear(rng, residue)
    residue = residue * touched
    texture = _surface(rng, textures, shape)
    developed = _developed(rng, residue, texture)
    ridge_contrast = _contrast_at_ridge_width(developed, touched * placed.area + 1e-4)
    developed = developed * np.exp(clouds(rng, shape, rng.uniform(50, 160)) * rng.uniform(0.05, 0.45))

    dark_ridges = rng.random() < 0.7
    ground = rng.uniform(0.5, 0.85) if dark_ridges else rng.uniform(0.15, 0.5)
    roughness = log_uniform(rng, 0.04, 0.16)
    wanted = roughness * _contrast_at_ridge_width(texture) * log_uniform(rng, *_RIDGES_TO_SURFACE)
    strength = float(np.clip(wanted / ridge_contrast / abs(ground - (not dark_ridges)), 0.06, 0.9))
    scene = mix(ground + texture * roughness, float(not dark_ridges), np.minimum(developed * strength, 1))
    return with_truth(rng, _photographed(rng, scene), [(placed, touched)], dark_ridges, zoom)


def simulate_bare_texture(textures: Sequence[Path], rng: Random, shape: Shape) -> Mark:
    """No ridges, though there may be a developed smudge."""
    texture = _surface(rng, textures, shape)
    scene = rng.uniform(0.25, 0.8) + texture * log_uniform(rng, 0.03, 0.2)
    if rng.random() < 0.35:
        smudge = deposit.contact(rng, shape, 0.5) * ramp(clouds(rng, shape, 40, 0.6), -2, 2)
        scene = mix(scene, float(scene.mean() < 0.5), _developed(rng, smudge, texture) * rng.uniform(0.1, 0.7))
    return with_truth(rng, _photographed(rng, scene), [], True, 1)
