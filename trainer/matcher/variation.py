"""Makes many marks of one that was read: stretched, cut down, or with its minutiae disturbed."""

from dataclasses import replace

import numpy as np

from trainer.simulation.fields import Random, log_uniform
from workstation.core.ridges import ANGLE, CELL, CONFIDENCE, Ridges, X, Y
from workstation.matching.geometry import Grids, Texture, cell_centres, degrees_of, unit
from workstation.matching.template import places_and_directions

_WAVES = 4
_WAVELENGTHS = (260, 700)  # pixels


class Stretch:
    """A smooth movement of the skin about the middle of a grid, by about `size` pixels, with a change of scale."""

    def __init__(self, rng: Random, size: float, zoom: float = 1) -> None:
        self.zoom = zoom
        self._shear = complex(*rng.normal(0, 0.004 * size, 2))
        self._waves = np.exp(2j * np.pi * rng.random(_WAVES)) * 2 * np.pi / rng.uniform(*_WAVELENGTHS, _WAVES)
        self._phases = rng.uniform(0, 2 * np.pi, _WAVES)
        self._heights = (rng.normal(size=_WAVES) + 1j * rng.normal(size=_WAVES)) * size / np.sqrt(_WAVES)

    def _shift(self, places: np.ndarray) -> np.ndarray:
        angles = (places[..., None] * self._waves).real + self._phases
        return self._shear * places.conj() + np.sin(angles.astype(np.float32)) @ self._heights

    def _step(self, places: np.ndarray, steps: np.ndarray) -> np.ndarray:
        return (steps + self._shift(places + steps) - self._shift(places)) * self.zoom

    def __call__(self, ridges: Ridges) -> Ridges:
        shape = np.array(ridges.cells.shape[:2])
        new_shape = (shape * self.zoom).astype(int) + 4
        middle, new_middle = (complex(*sides[::-1]) * CELL / 2 for sides in (shape, new_shape))
        moved = (cell_centres(tuple(new_shape)) - new_middle) / self.zoom
        sources = moved - self._shift(moved - self._shift(moved))
        flow, clarity, spacing = Grids([ridges.cells]).at(sources + middle)
        along = np.sqrt(unit(flow))
        widening = np.log(np.abs(self._step(sources, 1j * along)) + (flow == 0))
        cells = Texture(unit(self._step(sources, along)) ** 2 * np.abs(flow), clarity, spacing + widening).to_cells()

        places, directions = places_and_directions(ridges)
        places = places - middle
        moved = (places + self._shift(places)) * self.zoom + new_middle
        minutiae = ridges.minutiae.copy()
        minutiae[:, X] = moved.real
        minutiae[:, Y] = moved.imag
        minutiae[:, ANGLE] = degrees_of(self._step(places, directions))
        return replace(ridges, cells=cells, minutiae=minutiae)


def fragment(rng: Random, ridges: Ridges) -> tuple[Ridges, np.ndarray]:
    """An oval around one of the minutiae. Also gives the numbers of those that remain."""
    places = places_and_directions(ridges)[0]
    centre = rng.choice(places) + complex(*rng.normal(0, 15, 2))
    turn = np.exp(2j * np.pi * rng.random()) / log_uniform(rng, 45, 130)
    elongation = log_uniform(rng, 1, 1.6)

    def inside(points: np.ndarray) -> np.ndarray:
        offsets = (points - centre) * turn
        return np.hypot(offsets.real / elongation, offsets.imag * elongation) < 1

    kept = np.flatnonzero(inside(places))
    cells = ridges.cells * inside(cell_centres(ridges.cells.shape))[..., None]
    return replace(ridges, cells=cells, minutiae=ridges.minutiae[kept]), kept


def disturbed(rng: Random, ridges: Ridges) -> tuple[Ridges, np.ndarray]:
    """Some minutiae are lost, and the rest are shaken. Also gives the numbers of those that remain."""
    kept = np.flatnonzero(rng.random(len(ridges.minutiae)) > rng.uniform(0, 0.4))
    minutiae = ridges.minutiae[kept]
    minutiae[:, :CONFIDENCE] += rng.normal(0, (2, 2, 5), (len(kept), 3))
    return replace(ridges, minutiae=minutiae), kept
