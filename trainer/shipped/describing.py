"""Runs the trained reader over the pool, so that the head can learn from its cells."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import cv2
import numpy as np
import torch

from trainer import parallel
from trainer.shipped.crops import Materials, bare_surface
from trainer.shipped.graders import SIGMA, Graders, local_level_shares, local_value, raw_measures
from trainer.shipped.head_training import DescribedMark
from trainer.shipped.pool import read_pool
from workstation.core.distribution import target_distribution
from workstation.core.scale import STANDARD_PPI
from workstation.quality.native import CELL_FEATURES
from workstation.quality.ridge_reader import CELL, RidgeReader
from workstation.quality.scaling import read_at
from workstation.quality.scoring import region_rows
from workstation.quality.tile_reader import TileReader

_VIEWS = 2
_FEWEST_IMITATING_CELLS = 25


def describe_shard(reader: RidgeReader, shard: Path) -> parallel.Arrays:
    """Each mark as it is, and once more turned, mirrored and resampled. Only its largest region is kept."""
    rng = np.random.default_rng(int(shard.stem))
    cells, values, counts, measures, kept = [], [], [], [], []
    for mark in read_pool([shard]):
        image, value, measured = mark["image"], local_value(mark), raw_measures(mark)
        for view in range(_VIEWS):
            if view:
                turns, step = int(rng.integers(1, 4)), int(rng.choice((-1, 1)))
                image, value = (np.ascontiguousarray(np.rot90(field, turns)[::step]) for field in (image, value))
                image = cv2.GaussianBlur(image, (3, 3), rng.uniform(0.1, 0.5))
            trial = read_at(TileReader(reader), image, STANDARD_PPI)
            rows = max(region_rows(trial.field, trial.regions), key=len, default=None)
            kept.append(rows is not None)
            measures.append(measured)
            if rows is not None:
                corner = np.array([trial.field.extent.y, trial.field.extent.x]) / CELL
                places = np.minimum(np.rint(trial.field.feature_cells[rows] + corner), np.array(value.shape) - 1)
                cells.append(trial.field.features[rows].astype(np.float16))
                values.append(value[tuple(places.astype(int).T)])
                counts.append(len(rows))
    joined = {"cells": np.concatenate(cells), "value": np.concatenate(values)}
    return {**joined, "counts": np.array(counts), "measures": np.array(measures), "kept": np.array(kept)}


def describe_imitations(reader: RidgeReader, materials: Materials, seed: Sequence[int], count: int) -> parallel.Arrays:
    """Of `count` bare surfaces, those that the reader still takes in part for ridges."""
    rng, read = np.random.default_rng(seed), TileReader(reader)
    surfaces = (bare_surface(rng, materials, (320, 320)) for _ in range(count))
    found = (read_at(read, surface.image, STANDARD_PPI).field.features.astype(np.float16) for surface in surfaces)
    kept = [cells for cells in found if len(cells) >= _FEWEST_IMITATING_CELLS]
    nothing = np.zeros((0, CELL_FEATURES), np.float16)
    return {"cells": np.concatenate([nothing, *kept]), "counts": np.array(list(map(len, kept)), int)}


def fit_graders(described: Sequence[Path]) -> Graders:
    return Graders.fitted_to(np.concatenate([np.load(path)["measures"][::_VIEWS] for path in described]))


def _marks(shard: parallel.Arrays, value: np.ndarray, grades: np.ndarray) -> Iterator[DescribedMark]:
    columns = shard["cells"], value, local_level_shares(value)
    parts = (torch.from_numpy(column).split(shard["counts"].tolist()) for column in columns)
    return map(DescribedMark, *parts, torch.from_numpy(target_distribution(grades, SIGMA)).float())


def described_marks(described: Sequence[Path], graders: Graders) -> Iterator[DescribedMark]:
    for shard in map(parallel.load, described):
        yield from _marks(shard, shard["value"], graders.grade(shard["measures"][shard["kept"]]))


def described_imitations(described: Sequence[Path]) -> Iterator[DescribedMark]:
    """They get the lowest score and the lowest level."""
    for shard in map(parallel.load, described):
        yield from _marks(shard, np.zeros(len(shard["cells"]), np.float32), np.ones((len(shard["counts"]), 1)))
