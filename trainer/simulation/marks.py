"""The training recipe: from a clean print to a finished mark, or to a surface with no mark on it."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from trainer.points import CONFIDENCE, as_points, values_at
from trainer.simulation import deposit
from trainer.simulation.capture import add_border, capture
from trainer.simulation.clutter import CLUTTER
from trainer.simulation.fields import Random, Shape, blur, clouds, log_uniform, mix, noise, pick, ramp
from trainer.simulation.placement import Placed, place
from trainer.simulation.surfaces import surface
from trainer.simulation.truth import CELL, Mark, minutia_visibility, ridge_flow, to_cells, visible_clarity
from workstation.quality.contrast import normalise_contrast

# A print on the canvas, and how much of it was left at each pixel.
Touch = tuple[Placed, np.ndarray]
_LEAST_DEPOSIT = 0.3


def simulate_mark(
    rng: Random, source: Path, others: Sequence[Path], shape: Shape, zoom: float = 1, centred: bool = True
) -> Mark:
    """A mark of `source`, perhaps overlapped by one of `others`. Sides are multiples of 8."""
    if rng.random() < 0.15:
        return _inked_print(rng, place(rng, source, shape, zoom, centred, rng.uniform(0, 2)), zoom)
    harm = rng.beta(1.5, 1.3)
    prints = [source, pick(rng, others)] if rng.random() < 0.1 * harm + 0.02 else [source]
    residue = np.zeros(shape, np.float32)
    touches = []
    for order, traced in enumerate(prints):
        placed = place(rng, traced, shape, zoom, centred and not order, rng.uniform(0, 2 + 4 * harm))
        touched = deposit.contact(rng, shape, harm) * (rng.uniform(0.3, 1) if order else 1)
        residue = _screen(residue, deposit.skin_impression(rng, placed, harm) * touched)
        touches.append((placed, touched))
    if rng.random() < 0.12 * harm:
        second_tap = np.roll(residue, tuple(rng.integers(-25, 26, 2)), (0, 1))
        residue = _screen(residue, second_tap * ramp(noise(rng, shape, 110), 0, 0.7) * rng.uniform(0.4, 0.9))
    if rng.random() < 0.55 * harm:
        residue = deposit.smear(rng, residue)
    image, dark_ridges = _photograph(rng, residue, harm)
    return with_truth(rng, image, touches, dark_ridges, zoom)


def simulate_bare_surface(rng: Random, shape: Shape) -> Mark:
    """No ridges, though there may be a developed smudge."""
    smudge = np.zeros(shape, np.float32)
    if rng.random() < 0.35:
        smudge = deposit.contact(rng, shape, 1) * ramp(clouds(rng, shape, 40, 0.6), -2, 2)
        smudge = deposit.smear(rng, smudge)
    image, _ = _photograph(rng, smudge, rng.random(), bare=True)
    return with_truth(rng, image, [], True, 1)


def _screen(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return first + second - first * second


def _inked_print(rng: Random, placed: Placed, zoom: float) -> Mark:
    """As from a tenprint card or a live scanner."""
    shape = placed.ink.shape
    ink = placed.ink * placed.area if rng.random() < 0.5 else deposit.skin_impression(rng, placed, 0.4)
    ground = rng.uniform(0.5, 1.1)
    image = capture(rng, mix(ground, rng.uniform(0, ground * 0.5), ink), 0.15)
    return with_truth(rng, image, [(placed, np.ones(shape, np.float32))], True, zoom)


def _photograph(rng: Random, residue: np.ndarray, harm: float, bare: bool = False) -> tuple[np.ndarray, bool]:
    shape = residue.shape
    technique, light_chance = pick(rng, deposit.TECHNIQUES)
    dark_ridges = rng.random() >= light_chance
    ground = rng.uniform(0.5, 0.95) if dark_ridges else rng.uniform(0.08, 0.5)
    texture = surface(rng, shape)
    roughness = log_uniform(rng, 0.01, 0.25) if bare else log_uniform(rng, 0.006 + 0.02 * harm, 0.03 + 0.2 * harm)
    scene = ground + texture * roughness
    if rng.random() < 0.3 * harm:
        residue = residue * ramp(texture, -1.5, rng.uniform(-0.5, 1))
    clutter_count = rng.poisson(0.3 + 1.2 * harm)
    below = rng.binomial(clutter_count, 0.5)
    scene = cluttered(rng, scene, below)
    if residue.any() or rng.random() < 0.3:
        strength = log_uniform(rng, 0.75 - 0.6 * harm, 1)
        scene = mix(scene, float(not dark_ridges), technique(rng, residue, harm) * strength)
    return capture(rng, cluttered(rng, scene, clutter_count - below), harm), dark_ridges


def cluttered(rng: Random, scene: np.ndarray, count: int) -> np.ndarray:
    for _ in range(count):
        tone = rng.uniform(0, 0.3) if rng.random() < scene.mean() + 0.15 else rng.uniform(0.7, 1)
        scene = mix(scene, tone, pick(rng, CLUTTER)(rng, scene.shape) * min(rng.uniform(0.3, 1.3), 1))
    return scene


def with_truth(rng: Random, image: np.ndarray, touches: list[Touch], dark_ridges: bool, zoom: float) -> Mark:
    kept = np.ones(image.shape, bool)
    if rng.random() < 0.12:
        image, kept = add_border(rng, image)
    seen = normalise_contrast(image) * (-1 if dark_ridges else 1)
    clarity = np.zeros((image.shape[0] // CELL, image.shape[1] // CELL), np.float32)
    flow = np.zeros((2, *clarity.shape), np.float32)
    traced = np.zeros_like(clarity)
    ridges, clearest = np.zeros((2, *image.shape), np.float32)
    points, deposited = [as_points([])], [as_points([])]
    for order, (placed, touched) in enumerate(touches):
        present = ramp(blur(touched * kept, 3), 0.02, 0.15) * ramp(placed.traced, 0.1, 0.6)
        layer = visible_clarity(seen, placed.ridges, present)
        visible = placed.points.copy()
        visible[:, CONFIDENCE] = minutia_visibility(values_at(layer, visible))
        points.append(visible[visible[:, CONFIDENCE] > 0])
        deposited.append(placed.points[values_at(present * touched, placed.points) > _LEAST_DEPOSIT])
        cells = to_cells(layer)
        on_top = cells > clarity if order else np.ones(cells.shape, bool)
        flow = np.where(on_top, ridge_flow(placed.ridges), flow)
        traced = np.where(on_top, blur(to_cells(placed.traced), 1), traced)
        ridges = np.where(layer > clearest, placed.ridges * 2 - 1, ridges)
        clarity, clearest = np.maximum(clarity, cells), np.maximum(clearest, layer)
    return Mark(
        image, clarity, flow, traced, ridges, np.concatenate(points), np.concatenate(deposited), dark_ridges, zoom
    )
