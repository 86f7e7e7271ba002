"""Each region's distribution and its Grad-CAMs, grouped by level, from either network."""

from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np
import torch

from workstation.core.image import to_grey
from workstation.core.levels import LEVEL_COUNT
from workstation.core.maps import Box
from workstation.quality.attribution import grad_cams, group_by_level
from workstation.quality.model import Model
from workstation.quality.native import CELL_WEIGHT, NativeNetwork
from workstation.quality.resnet import PaperNetwork, on_white_square
from workstation.quality.ridge_field import RidgeField
from workstation.quality.ridge_reader import CELL
from workstation.quality.trial import Trial

_MARGIN = 2  # cells, the reach of bicubic enlargement


@dataclass(frozen=True, eq=False)
class ScoredRegion:
    """`level_cams` (5 x H x W) and `contribution` (H x W) cover `window`, which is in cells."""

    number: int
    window: Box
    distribution: np.ndarray
    level_cams: np.ndarray
    contribution: np.ndarray


def region_rows(field: RidgeField, regions: np.ndarray) -> list[np.ndarray]:
    """For each region, its rows of `field.features`."""
    numbers = regions[tuple(field.feature_cells.T)]
    return np.split(np.argsort(numbers, kind="stable"), np.cumsum(np.bincount(numbers)))[1:-1]


def score_regions(model: Model, pixels: np.ndarray, trial: Trial) -> Iterator[ScoredRegion]:
    field, regions = trial.field, trial.regions
    all_rows = region_rows(field, regions)
    for number, rows in enumerate(all_rows, 1):
        cells = field.feature_cells[rows]
        top, left = np.maximum(cells.min(0) - _MARGIN, 0).tolist()
        bottom, right = np.minimum(cells.max(0) + 1 + _MARGIN, regions.shape).tolist()
        window = Box(left, top, right - left, bottom - top)
        if isinstance(model.network, NativeNetwork):
            evidence = model.network.evidence(torch.from_numpy(field.features[rows]).to(model.device))
            logits, cams = grad_cams(model.network.head, evidence, CELL_WEIGHT, model.info.cam_target)
            total = cams.sum(1, keepdim=True)
            if model.network.level_head:
                _, cams = grad_cams(model.network.level_head, evidence, CELL_WEIGHT, model.info.cam_target)
            maps = np.zeros((LEVEL_COUNT + 1, window.height, window.width), np.float32)
            maps[:, cells[:, 0] - top, cells[:, 1] - left] = torch.cat([group_by_level(cams), total], 1).T.cpu().numpy()
        else:
            # The paper's network sees the whole image, unless that holds several marks.
            covered = window.scaled(CELL * field.zoom[0], CELL * field.zoom[1])
            covered = covered.moved(field.extent.x, field.extent.y)
            seen = covered if len(all_rows) > 1 else Box(0, 0, *pixels.shape[1::-1])
            as_grey = trial.mixes[number].apply if number in trial.mixes else to_grey
            logits, coarse, square = paper_cams(model, as_grey(pixels[seen.slices]))
            square = square.moved(seen.x, seen.y)
            maps = np.stack([_resampled(cam, square, covered, window) for cam in (*coarse, coarse.sum(0))])
        yield ScoredRegion(number, window, logits.cpu().double().softmax(0).numpy(), maps[:-1], maps[-1])


def paper_cams(model: Model, grey: np.ndarray) -> tuple[torch.Tensor, np.ndarray, Box]:
    """The logits, the five grouped maps (5 x 16 x 16), and the square of `grey` that they cover."""
    assert isinstance(model.network, PaperNetwork)
    pixels, square = on_white_square(grey)
    features = model.network.feature_map(torch.from_numpy(pixels).to(model.device)[None, None] / 255)[0]
    cells = features.flatten(1).T
    logits, cams = grad_cams(model.network.head, cells, 1 / len(cells), model.info.cam_target)
    return logits, group_by_level(cams).T.unflatten(1, features.shape[1:]).contiguous().cpu().numpy(), square


def _resampled(cam: np.ndarray, square: Box, covered: Box, window: Box) -> np.ndarray:
    """A map that spans `square` of the original, sampled at the cells of `window`, which spans `covered`."""
    x = covered.x + (np.arange(window.width) + 0.5) * covered.width / window.width - square.x
    y = covered.y + (np.arange(window.height) + 0.5) * covered.height / window.height - square.y
    positions = np.meshgrid(*((axis * len(cam) / square.width - 0.5).astype(np.float32) for axis in (x, y)))
    return cv2.remap(cam, *positions, cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)
