"""Sets, on validation marks, how strong a peak must be to count as a minutia."""

from collections.abc import Sequence
from itertools import product

import numpy as np
import torch

from trainer.evaluation.minutiae import minutia_accuracy
from trainer.points import CONFIDENCE, values_at
from trainer.shipped.crops import Materials
from trainer.simulation.faint import simulate_faint_mark
from trainer.simulation.fields import pick
from trainer.simulation.marks import simulate_mark
from workstation.core.scale import STANDARD_PPI
from workstation.quality.landmarks import minutia_peaks
from workstation.quality.ridge_reader import CELL, CLARITY_OUTPUT, MINUTIA_OUTPUTS, RidgeReader
from workstation.quality.scaling import read_at
from workstation.quality.tile_reader import TileReader

_SHAPE = (352, 320)
_SHIFTS, _SLOPES = np.arange(-0.4, 1.7, 0.2), np.arange(-2, 0.1, 0.25)
Peaks = tuple[np.ndarray, np.ndarray, np.ndarray]  # found points, the clarity at each, and the true points


def _peaks(reader: TileReader, image: np.ndarray, true: np.ndarray) -> Peaks:
    trial = read_at(reader, image, STANDARD_PPI)
    peaks = minutia_peaks(trial.field, trial.regions)[:, [0, 1, 2, 4, 3]]
    clarity = values_at(trial.field.clarity, peaks, CELL)
    peaks[:, :2] = trial.field.in_original(peaks[:, :2])
    return peaks, clarity, true


def _f1(marks: Sequence[Peaks], shift: float, slope: float) -> float:
    def kept(points: np.ndarray, clarity: np.ndarray) -> np.ndarray:
        return points[points[:, CONFIDENCE] > 1 / (1 + np.exp(shift + slope * clarity))]

    return minutia_accuracy((kept(points, clarity), true) for points, clarity, true in marks)["f1"]


def calibrate_minutiae(reader: RidgeReader, materials: Materials, seed: Sequence[int], count: int) -> None:
    """F1 is best where a faint mark's weak peaks count and a clear one's do not.

    So each logit gains a shift, and a multiple of the clarity. Both fit into the reader's last layer.
    """
    rng, read, prints = np.random.default_rng(seed), TileReader(reader), materials.prints
    faint, ordinary = [], []
    for _ in range(count):
        mark = simulate_faint_mark(materials.textures, rng, pick(rng, prints), prints, _SHAPE)
        faint.append(_peaks(read, mark.image, mark.deposited))
        mark = simulate_mark(rng, pick(rng, prints), prints, _SHAPE)
        ordinary.append(_peaks(read, mark.image, mark.points[mark.points[:, CONFIDENCE] >= 0.5]))
    shift, slope = max(product(_SHIFTS, _SLOPES), key=lambda tried: _f1(faint, *tried) + _f1(ordinary, *tried))
    assert reader.outputs.bias is not None
    with torch.no_grad():
        reader.outputs.weight[MINUTIA_OUTPUTS] += slope * reader.outputs.weight[CLARITY_OUTPUT]
        reader.outputs.bias[MINUTIA_OUTPUTS] += slope * reader.outputs.bias[CLARITY_OUTPUT] + shift
