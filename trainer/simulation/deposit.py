"""What a touch leaves behind, and how developing it makes it look. Deposits run from 0 to 1."""

import numpy as np

from trainer.simulation.clutter import scratches
from trainer.simulation.fields import (
    Random,
    Shape,
    blur,
    clouds,
    log_uniform,
    mix,
    noise,
    ramp,
    specks,
    streak,
    turned_grid,
)
from trainer.simulation.placement import Placed


def contact(rng: Random, shape: Shape, harm: float) -> np.ndarray:
    """Where the finger touched: a ragged oval, perhaps cut by an edge or broken into islands."""
    touched = np.ones(shape, np.float32)
    if rng.random() < 0.65:
        along, across = turned_grid(rng, shape, 45)
        radius = rng.uniform(35, 190)
        distance = np.hypot(along / rng.uniform(1, 1.7), across)
        distance += clouds(rng, shape, 60) * (radius * rng.uniform(0.02, 0.2))
        touched = ramp(distance, radius + log_uniform(rng, 3, 45), radius - 3)
    if rng.random() < 0.15:
        touched *= ramp(turned_grid(rng, shape)[0], -rng.uniform(5, 90), 0) > 0.05
    if rng.random() < 0.6 * harm + 0.1:
        edge = rng.uniform(-1.6, 0)
        patches = clouds(rng, shape, log_uniform(rng, 25, 110), rng.uniform(0.3, 0.7))
        touched *= ramp(patches, edge, edge + log_uniform(rng, 0.2, 1.8))
    return touched


def skin_impression(rng: Random, placed: Placed, harm: float) -> np.ndarray:
    """Ridges thinned where the skin was dry, and swollen where it was pressed."""
    shape = placed.ink.shape
    pressure = noise(rng, shape, rng.uniform(40, 140)) * rng.uniform(0.02, 0.06 + 0.2 * harm)
    pressure += rng.normal(0, 0.06 + 0.13 * harm)
    if rng.random() < 0.55:
        height, extent = blur(placed.ink, 0.6), placed.area
        softness = rng.uniform(0.25, 0.6)
    else:
        height = blur(placed.ridges, rng.uniform(1.2, 2))
        height += noise(rng, shape, rng.uniform(1.8, 5)) * rng.uniform(0.02, 0.1 + 0.1 * harm)
        extent, softness = placed.traced, rng.uniform(0.1, 0.45)
        if rng.random() < 0.5:
            height -= specks(rng, shape, rng.uniform(2, 3.5), rng.uniform(0.9, 1.8)) * 0.5
    impression = ramp(height + pressure, 0.5 - softness, 0.5 + softness) * extent
    if rng.random() < 0.25:
        impression *= 1 - blur(scratches(rng, shape, int(rng.integers(1, 14)), 5), 1)
    if rng.random() < 0.5 * harm:
        dryness = noise(rng, shape, rng.uniform(1.5, 6)) + clouds(rng, shape, 70) * 0.6
        impression *= ramp(dryness + rng.uniform(-0.4, 1), -0.5, 0.5)
    return impression


def smear(rng: Random, deposit: np.ndarray) -> np.ndarray:
    dragged = streak(deposit, log_uniform(rng, 6, 40), rng.uniform(0, np.pi))
    if rng.random() < 0.35:
        dragged = np.minimum(blur(deposit, rng.uniform(2.5, 6)) * rng.uniform(1, 1.8), 1)
    edge = rng.uniform(-1, 0.8)
    return mix(deposit, dragged, ramp(noise(rng, deposit.shape, rng.uniform(50, 150)), edge, edge + 0.8))


def powder(rng: Random, deposit: np.ndarray, harm: float) -> np.ndarray:
    """Grains cling to the residue, and some to the surface around it."""
    shape = deposit.shape
    grain = log_uniform(rng, 1.1, 4)
    dusting = ramp(clouds(rng, shape, rng.uniform(30, 120), 0.65), -0.5, 2) * rng.uniform(0, 0.15 + harm)
    halo = blur(deposit, 9) * rng.uniform(0, 0.2 + harm)
    amount = deposit * rng.uniform(1 - 0.7 * harm, 1) + dusting + halo
    grains = noise(rng, shape, grain) + noise(rng, shape, grain * 2.3) * rng.uniform(0, 0.8)
    amount += grains * np.sqrt(np.maximum(amount, 0) + 0.01) * rng.uniform(0.05, 0.15 + 0.35 * harm)
    return np.maximum(1 - np.exp(np.maximum(amount, 0) * -rng.uniform(1, 2.2)), specks(rng, shape, 3.5, 2.3))


def ninhydrin(rng: Random, deposit: np.ndarray, harm: float) -> np.ndarray:
    """The reagent colours the sweat around each pore, so ridges come up as rows of dots."""
    shape = deposit.shape
    dots = specks(rng, shape, rng.uniform(2.5, 5), rng.uniform(-0.6, 0.2 + 0.7 * harm))
    stained = blur(deposit * mix(dots, 1.0, np.float32(rng.uniform(0, 0.35))), rng.uniform(0.7, 1.2 + 0.7 * harm))
    return np.minimum(stained * 1.6 + blur(deposit, 8) * rng.uniform(0, 0.6), 1)


def cyanoacrylate(rng: Random, deposit: np.ndarray, harm: float) -> np.ndarray:
    """A frosted polymer, which fills the furrows where fuming went on too long."""
    shape = deposit.shape
    overgrown = ramp(clouds(rng, shape, 70), 0, 2) * blur(deposit, 7) * (3 * harm)
    frost = 1 + noise(rng, shape, rng.uniform(1, 2.5)) * rng.uniform(0.1, 0.2 + 0.4 * harm)
    return np.clip(np.minimum(deposit + overgrown, 1) * frost * 0.8, 0, 1)


def fluorescence(rng: Random, deposit: np.ndarray, harm: float) -> np.ndarray:
    glow = blur(deposit, rng.uniform(3, 9)) * rng.uniform(0.2, 0.6 + harm)
    dye = np.exp(clouds(rng, deposit.shape, 80) * (0.2 + 0.5 * harm))
    return np.maximum(np.minimum((deposit + glow) * dye * 0.6, 1), specks(rng, deposit.shape, 2.5, 2.2))


def undeveloped(rng: Random, deposit: np.ndarray, harm: float) -> np.ndarray:
    """Ink, blood or grease, whose residue may gather at the rims of the ridges."""
    if rng.random() < 0.2 * harm:
        return np.clip(deposit - 0.5 * blur(deposit, 1.5) ** 2, 0, 1)
    return deposit


# Each technique with the chance that its ridges come out lighter than the surface.
TECHNIQUES = (
    *((powder, 0.25), (powder, 0.25), (powder, 0.25), (ninhydrin, 0.05)),
    *((cyanoacrylate, 0.9), (fluorescence, 1.0), (undeveloped, 0.2), (undeveloped, 0.2)),
)
