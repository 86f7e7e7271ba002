"""Small simulated crops with a target for every cell: what the ridge reader learns from."""

import heapq
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
import torch

from trainer.parallel import Arrays
from trainer.points import ANGLE, CONFIDENCE, ENDING, X, Y
from trainer.simulation.fields import Random, log_uniform, pick
from trainer.simulation.marks import simulate_bare_surface, simulate_mark
from trainer.simulation.truth import Mark, ridge_presence
from workstation.quality.contrast import CLIP, normalise_contrast
from workstation.quality.ridge_field import network_input
from workstation.quality.ridge_reader import MINUTIA_CELL, RidgeReader

SIDE = 192
BYTE_SCALE = 127
_MINUTIA_SPREAD = 4.0
_BARE_SHARE = 0.17
_TRIES_FOR_ONE_DECEPTIVE = 12


def _crop(rng: Random, prints: Sequence[Path], bare_share: float) -> Mark:
    if rng.random() < bare_share:
        return simulate_bare_surface(rng, (SIDE, SIDE))
    kind = rng.random()
    if kind < 0.05:
        # Ridges at a far-off scale are not ridges: that is how an unknown resolution is found.
        zoom = pick(rng, (log_uniform(rng, 0.25, 0.45), log_uniform(rng, 2.2, 4.8), log_uniform(rng, 2.2, 3)))
        mark = simulate_mark(rng, pick(rng, prints), prints, (SIDE, SIDE), zoom, centred=False)
        return replace(mark, clarity=mark.clarity * 0, points=mark.points[:0])
    zoom = log_uniform(rng, 0.62, 1.65) if kind < 0.27 else float(np.exp(rng.normal(-0.02, 0.07)))
    return simulate_mark(rng, pick(rng, prints), prints, (SIDE, SIDE), zoom, centred=rng.random() < 0.3)


def minutia_targets(mark: Mark) -> np.ndarray:
    """For each cell of 4 pixels: nearness to a visible minutia, its direction, and whether a dark line ends."""
    rows, columns = (side // MINUTIA_CELL for side in mark.image.shape)
    if not len(mark.points):
        return np.zeros((4, rows, columns), np.float32)

    def bell(cells: int, positions: np.ndarray) -> np.ndarray:
        centres = (np.arange(cells, dtype=np.float32) + 0.5) * MINUTIA_CELL - 0.5
        return np.exp(np.maximum(np.square(centres - positions[:, None]) / (-2 * _MINUTIA_SPREAD**2), -20))

    nearness = bell(rows, mark.points[:, Y])[:, :, None] * bell(columns, mark.points[:, X])[:, None]
    nearness *= mark.points[:, CONFIDENCE, None, None]
    nearest = nearness.argmax(0)
    radians = np.radians(mark.points[:, ANGLE])
    dark_ending = (mark.points[:, ENDING] > 0) == mark.dark_ridges
    return np.stack([nearness.max(0), np.cos(radians)[nearest], np.sin(radians)[nearest], dark_ending[nearest]])


def _dark_lines(mark: Mark) -> np.ndarray:
    """Learning to redraw the ridges makes the reader follow them one by one, which minutiae need."""
    lines = cv2.resize(mark.ridges, None, fx=1 / MINUTIA_CELL, fy=1 / MINUTIA_CELL, interpolation=cv2.INTER_AREA)
    return lines[None] * (1 if mark.dark_ridges else -1)


def simulate_crops(prints: Sequence[Path], seed: Sequence[int], count: int, bare_share: float = _BARE_SHARE) -> Arrays:
    rng = np.random.default_rng(seed)
    return _packed(_crop(rng, prints, bare_share) for _ in range(count))


@torch.inference_mode()
def simulate_deceptive_surfaces(reader: RidgeReader, seed: Sequence[int], count: int) -> Arrays:
    """Of many bare surfaces, those in which `reader` sees the most ridges."""
    rng = np.random.default_rng(seed)
    surfaces = (simulate_bare_surface(rng, (SIDE, SIDE)) for _ in range(count * _TRIES_FOR_ONE_DECEPTIVE))

    def deception(surface: Mark) -> float:
        return float(reader(network_input(surface.image)).ridge_logit.sigmoid().square().sum())

    return _packed(heapq.nlargest(count, surfaces, deception))


def _packed(marks: Iterable[Mark]) -> Arrays:
    """As signed bytes, so that 120,000 crops fit in 6 GB."""
    columns: dict[str, list[np.ndarray]] = {"image": [], "coarse": [], "fine": [], "whole": []}
    for mark in marks:
        fields = (
            normalise_contrast(mark.image)[None] / CLIP,
            np.stack([ridge_presence(mark.clarity), mark.clarity, *mark.flow]),
            np.concatenate([minutia_targets(mark), _dark_lines(mark)]),
            np.array([np.log(mark.zoom), mark.dark_ridges]).reshape(2, 1, 1),
        )
        for column, field in zip(columns.values(), fields, strict=True):
            column.append(np.rint(np.clip(field, -1, 1) * BYTE_SCALE).astype(np.int8))
    return {name: np.stack(column) for name, column in columns.items()}
