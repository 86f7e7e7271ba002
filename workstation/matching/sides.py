"""The two sides of a search: one mark, and a batch of prints as arrays with a row for each."""

from collections.abc import Sequence

import numpy as np

from workstation.core.ridges import CELL, CLARITY
from workstation.matching.descriptors import BYTE_SCALE
from workstation.matching.geometry import Grids, Texture, cell_centres, squared
from workstation.matching.template import Template

_MOST_SAMPLES = 80
_FINEST_STEP = 2  # cells
_REACH = 60.0  # pixels, over which skin stretches as one piece
_NOWHERE = 1e5
_UNIT_SIDE = 32  # pixels: ridges of this area count as one item of evidence
_AROUND = np.array([[16], [-16], [16j], [-16j]], np.complex64)


class Probe:
    """The mark, with its places taken from its `centre`. `samples` are where its ridges are compared."""

    def __init__(self, template: Template) -> None:
        self.template = template
        self.centre = template.places.mean()
        self.places = template.places - self.centre
        self.descriptors = np.ascontiguousarray(template.descriptors.T, np.float32) / BYTE_SCALE**2
        self.grids = Grids([template.ridges.cells])

        cells = template.ridges.cells
        ridged = cells[..., CLARITY] > 0
        step = max(_FINEST_STEP, int(np.ceil(np.sqrt(ridged.sum() / _MOST_SAMPLES))))
        sparse = (slice(step // 2, None, step),) * 2
        samples = cell_centres(cells.shape)[sparse][ridged[sparse]]
        self.samples = samples - self.centre
        self.sample_area = (step * CELL / _UNIT_SIDE) ** 2
        self.texture = Texture.of(cells[sparse][ridged[sparse]])
        around = self.grids.at(samples + _AROUND).flow
        self.bend = 1 - np.abs(around.sum(0)) / (np.abs(around).sum(0) + 0.01)

        # How much each minutia says about where each minutia and sample lies. None vouches for itself.
        self.targets = np.concatenate([self.places, self.samples])
        self.influence = 1 / (1 + squared(self.places[:, None] - self.targets) / _REACH**2) ** 2
        np.fill_diagonal(self.influence, 1e-4)


class Batch:
    """Rows are filled up with minutiae of no confidence, far from everything."""

    def __init__(self, probe: Probe, prints: Sequence[Template]) -> None:
        self.counts = np.array([len(one) for one in prints])
        self.present = np.arange(self.counts.max()) < self.counts[:, None]
        self.places = self._rows([one.places for one in prints], _NOWHERE)
        self.directions = self._rows([one.directions for one in prints])
        self.confidence = self._rows([one.confidence for one in prints])
        self.kinds = self._rows([one.kinds for one in prints])
        self.clarity = self._rows([one.clarity for one in prints])
        self.grids = Grids([one.ridges.cells for one in prints])

        # Prints x their minutiae x the mark's. One print at a time stays in the processor's cache.
        self.likeness = np.zeros((*self.present.shape, len(probe.places)), np.float32)
        for rows, one in zip(self.likeness, prints, strict=True):
            np.dot(one.descriptors.astype(np.float32), probe.descriptors, out=rows[: len(one)])
        self._row_starts = np.arange(0, self.present.size, self.present.shape[1])[:, None]

    def _rows(self, values: list[np.ndarray], filling: float = 0) -> np.ndarray:
        rows = np.full(self.present.shape, filling, values[0].dtype)
        rows[self.present] = np.concatenate(values)
        return rows

    def flat(self, columns: np.ndarray) -> np.ndarray:
        """For `take`: the places in the flattened rows of some columns of each. Prints are the last axis but one."""
        return columns + self._row_starts
