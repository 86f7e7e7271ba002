"""Small simulated crops with a target for every cell: what the ridge reader learns from."""

import heapq
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np
import torch

from trainer.parallel import Arrays
from trainer.points import ANGLE, CONFIDENCE, ENDING, X, Y, values_at
from trainer.simulation.faint import simulate_bare_texture, simulate_faint_mark
from trainer.simulation.fields import Random, Shape, blur, log_uniform, pick, ramp
from trainer.simulation.marks import simulate_bare_surface, simulate_mark
from trainer.simulation.mixed import simulate_mixed_mark, simulate_mixed_surface
from trainer.simulation.truth import CELL, Mark, ridge_presence
from workstation.quality.contrast import CLIP, normalise_contrast
from workstation.quality.ridge_field import network_input
from workstation.quality.ridge_reader import MINUTIA_CELL, RidgeReader

SIDE = 192
BYTE_SCALE = 127
_MINUTIA_SPREAD = 4.0
_LEAST_RIDGE_SHARE = 0.15
_TRIES_FOR_ONE_DECEPTIVE = 10


@dataclass(frozen=True)
class Materials:
    """What marks are made from: traced prints, and photographs of surfaces."""

    prints: Sequence[Path]
    textures: Sequence[Path]


def bare_surface(rng: Random, materials: Materials, shape: Shape) -> Mark:
    kind = rng.random()
    if kind < 0.45:
        return simulate_bare_texture(materials.textures, rng, shape)
    if kind < 0.6:
        return simulate_mixed_surface(materials.textures, rng, shape)
    return simulate_bare_surface(rng, shape)


def _faint_crop(rng: Random, materials: Materials, zoom: float) -> Mark:
    """One in which hardly a ridge can be seen would teach no more than a bare surface does."""
    while True:
        source, centred = pick(rng, materials.prints), rng.random() < 0.5
        mark = simulate_faint_mark(materials.textures, rng, source, [], (SIDE, SIDE), zoom, centred)
        if ridge_presence(mark.clarity).mean() >= _LEAST_RIDGE_SHARE:
            return mark


def _crop(rng: Random, materials: Materials) -> Mark:
    prints, kind = materials.prints, rng.random()
    if kind < 0.09:
        return bare_surface(rng, materials, (SIDE, SIDE))
    if kind < 0.12:
        # Ridges at a far-off scale are not ridges: that is how an unknown resolution is found.
        zoom = pick(rng, (log_uniform(rng, 0.25, 0.45), log_uniform(rng, 2.2, 4.8), log_uniform(rng, 2.2, 3)))
        mark = simulate_mark(rng, pick(rng, prints), prints, (SIDE, SIDE), zoom, centred=False)
        return replace(mark, clarity=mark.clarity * 0, points=mark.points[:0], deposited=mark.points[:0])
    zoom = log_uniform(rng, 0.62, 1.65) if rng.random() < 0.2 else float(np.exp(rng.normal(-0.05, 0.09)))
    if kind < 0.58:
        return _faint_crop(rng, materials, zoom)
    if kind < 0.63:
        return simulate_mixed_mark(materials.textures, rng, pick(rng, prints), (SIDE, SIDE), zoom)
    return simulate_mark(rng, pick(rng, prints), prints, (SIDE, SIDE), zoom, centred=rng.random() < 0.3)


def _taught_minutiae(mark: Mark) -> np.ndarray:
    """The visible ones, and the faint ones of which any trace is left."""
    faint = mark.deposited.copy()
    faint[:, CONFIDENCE] = ramp(values_at(mark.clarity, faint, CELL), 0.04, 0.2)
    return np.concatenate([mark.points, faint])


def minutia_targets(mark: Mark) -> np.ndarray:
    """For each cell of 4 pixels: nearness to a minutia, its direction, and whether a dark line ends."""
    rows, columns = (side // MINUTIA_CELL for side in mark.image.shape)
    points = _taught_minutiae(mark)
    if not len(points):
        return np.zeros((4, rows, columns), np.float32)

    def bell(cells: int, positions: np.ndarray) -> np.ndarray:
        centres = (np.arange(cells, dtype=np.float32) + 0.5) * MINUTIA_CELL - 0.5
        return np.exp(np.maximum(np.square(centres - positions[:, None]) / (-2 * _MINUTIA_SPREAD**2), -20))

    nearness = bell(rows, points[:, Y])[:, :, None] * bell(columns, points[:, X])[:, None]
    nearness *= points[:, CONFIDENCE, None, None]
    nearest = nearness.argmax(0)
    radians = np.radians(points[:, ANGLE])
    dark_ending = (points[:, ENDING] > 0) == mark.dark_ridges
    return np.stack([nearness.max(0), np.cos(radians)[nearest], np.sin(radians)[nearest], dark_ending[nearest]])


def _flow_weight(mark: Mark) -> np.ndarray:
    """Flow is taught on visible ridges and in the gaps among them, and most where it bends."""
    seen = ridge_presence(mark.clarity)
    among_ridges = ramp(blur(seen, 4), 0.1, 0.4) * mark.traced
    bend = ramp(np.hypot(*(blur(part, 1.5) for part in mark.flow)), 0.9, 0.5)
    return np.maximum(seen, among_ridges) * (1 + 2 * bend * mark.traced) / 3


def _dark_lines(mark: Mark) -> np.ndarray:
    """Learning to redraw the ridges makes the reader follow them one by one, which minutiae need."""
    lines = cv2.resize(mark.ridges, None, fx=1 / MINUTIA_CELL, fy=1 / MINUTIA_CELL, interpolation=cv2.INTER_AREA)
    return lines[None] * (1 if mark.dark_ridges else -1)


def simulate_crops(materials: Materials, seed: Sequence[int], count: int) -> Arrays:
    rng = np.random.default_rng(seed)
    return _packed(_crop(rng, materials) for _ in range(count))


@torch.inference_mode()
def simulate_deceptive_surfaces(reader: RidgeReader, materials: Materials, seed: Sequence[int], count: int) -> Arrays:
    """Of many bare surfaces, those in which `reader` sees the most ridges."""
    rng = np.random.default_rng(seed)
    surfaces = (bare_surface(rng, materials, (SIDE, SIDE)) for _ in range(count * _TRIES_FOR_ONE_DECEPTIVE))

    def deception(surface: Mark) -> float:
        with torch.autocast("cpu", torch.bfloat16):
            return float(reader(network_input(surface.image)).ridge_logit.sigmoid().square().sum())

    return _packed(heapq.nlargest(count, surfaces, deception))


def _packed(marks: Iterable[Mark]) -> Arrays:
    """As signed bytes, so that 60,000 crops fit in 3 GB."""
    columns: dict[str, list[np.ndarray]] = {"image": [], "coarse": [], "fine": [], "whole": []}
    for mark in marks:
        fields = (
            normalise_contrast(mark.image)[None] / CLIP,
            np.stack([ridge_presence(mark.clarity), mark.clarity, *mark.flow, _flow_weight(mark)]),
            np.concatenate([minutia_targets(mark), _dark_lines(mark)]),
            np.array([np.log(mark.zoom), mark.dark_ridges]).reshape(2, 1, 1),
        )
        for column, field in zip(columns.values(), fields, strict=True):
            column.append(np.rint(np.clip(field, -1, 1) * BYTE_SCALE).astype(np.int8))
    return {name: np.stack(column) for name, column in columns.items()}
