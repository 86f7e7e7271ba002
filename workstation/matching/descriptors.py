"""Describes the surroundings of each minutia in its own frame, so that likely pairs are one matrix product away."""

from typing import Any

import numpy as np

from workstation.matching.geometry import Grids, squared
from workstation.matching.weights import Weights

# The radius of each ring in pixels, and the number of points on it.
_RINGS = ((0, 1), (15, 7), (32, 12), (54, 16), (82, 20))
_POINTS = np.concatenate([radius * np.exp(2j * np.pi * np.arange(count) / count) for radius, count in _RINGS])
_POINTS = _POINTS.astype(np.complex64)
_SPREADS = 6 + 0.12 * np.abs(_POINTS)
# Times (x, y, x² + y², 1), this gives the exponent of each point's Gaussian.
_BELLS = np.stack([2 * _POINTS.real, 2 * _POINTS.imag, -np.ones_like(_SPREADS), -squared(_POINTS)]) / (2 * _SPREADS**2)
_NEIGHBOURS = 20
INPUTS = 7 * len(_POINTS)
BYTE_SCALE = 64


def surroundings(places: np.ndarray, directions: np.ndarray, confidence: np.ndarray, cells: np.ndarray) -> np.ndarray:
    """A row for each minutia: at every point of the rings, the ridges and the other minutiae nearby."""
    back = directions.conj()[:, None]
    texture = Grids([cells]).at(places[:, None] + directions[:, None] * _POINTS)
    flow = texture.flow * back**2
    nearest = squared(places - places[:, None]).argsort(1)[:, 1 : _NEIGHBOURS + 1]
    offsets = (places[nearest] - places[:, None]) * back
    terms = np.stack([offsets.real, offsets.imag, squared(offsets), np.ones_like(offsets.real)], -1)
    bells = np.exp(np.maximum(terms @ _BELLS, -20))
    turns = directions[nearest] * back
    neighbours = (
        np.stack([turns.real, turns.imag, np.ones_like(turns.real)], 1) * confidence[nearest][:, None]
    ) @ bells
    ridges = np.stack([flow.real, flow.imag, texture.clarity, 3 * texture.spacing], 1)
    return np.concatenate([ridges, 3 * neighbours], 1).reshape(len(places), INPUTS)


def embed(inputs: Any, weights: Any) -> Any:
    """Takes arrays or, in fitting, tensors. The product of two results says how alike the surroundings are."""
    hidden = (inputs @ weights["descriptor.hidden"] + weights["descriptor.bias"]).clip(min=0)
    return hidden @ weights["descriptor.output"] + inputs @ weights["descriptor.direct"]


def describe(inputs: np.ndarray, weights: Weights) -> np.ndarray:
    """In bytes, which are small, and whose products are exact in whatever order they are summed."""
    return np.rint(embed(inputs, weights) * BYTE_SCALE).clip(-127, 127).astype(np.int8)
