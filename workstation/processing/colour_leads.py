"""Places where some mix of the colour channels shows lines that grey does not: where a hidden mark may lie."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from workstation.core.maps import Box
from workstation.processing.colour_edges import GREY, ColourEdges

# In blocks of 0.8 mm.
WINDOW, _WINDOW_STEP, _TILE = 6, 3, 48
_LEADS_PER_TILE = 3
_LEAST_COHERENCE = 0.25
_RULED, _RULED_WORTH = (0.95, 0.99), 0.5  # lines as straight as this are more often printed than not
_SEEN_IN_GREY = 0.6  # lines that grey shows have been read, but may have been too faint there
_SAME_COLOUR = 0.9


def _hemisphere(count: int) -> np.ndarray:
    """Evenly spread directions."""
    height = (np.arange(count) + 0.5) / count
    around, radius = np.arange(count) * np.pi * (3 - np.sqrt(5)), np.sqrt(1 - height**2)
    return np.stack([radius * np.cos(around), radius * np.sin(around), height], 1).astype(np.float32)


_DIRECTIONS = _hemisphere(64)


@dataclass(frozen=True, eq=False)
class Lead:
    blocks: Box
    weights: np.ndarray


def find_leads(edges: ColourEdges, known: np.ndarray) -> Iterator[Lead]:
    """A few for each part of the image, outside the blocks that are `known` to hold ridges."""
    starts = (range(0, side - WINDOW + 1, _TILE) for side in edges.shape)
    for top, left in product(*starts):
        tile = Box(left, top, _TILE + WINDOW - 1, _TILE + WINDOW - 1)
        for lead in _leads_in(edges.part(tile), known[tile.slices]):
            yield Lead(lead.blocks.moved(left, top), lead.weights)


def _windows(field: np.ndarray) -> np.ndarray:
    view = sliding_window_view(field, (WINDOW, WINDOW), (0, 1))[::_WINDOW_STEP, ::_WINDOW_STEP]
    return np.moveaxis(view, (-2, -1), (2, 3))


def _leads_in(edges: ColourEdges, known: np.ndarray) -> Iterator[Lead]:
    is_open = _windows(known).mean((2, 3)) < 0.2
    if not is_open.any():
        return
    corners = (np.argwhere(is_open) * _WINDOW_STEP).tolist()
    windows = ColourEdges(*(_windows(field)[is_open] for field in (edges.energy, edges.flow)))
    spread = windows.energy.mean((1, 2))
    # Spread evenly after whitening, since the mixes that cancel a strong ink lie very close together.
    mixes = _DIRECTIONS @ np.linalg.inv(np.linalg.cholesky(spread))
    lines = _lines_under(windows, mixes)
    coherence = np.abs(lines) + 1e-6
    directions = lines / coherence
    straightness = np.abs(lines.sum(1)) / coherence.sum(1)
    worth = coherence * np.interp(straightness, _RULED, (1, _RULED_WORTH)).astype(np.float32)[:, None]
    worth *= _novelty(directions, windows.lines(GREY) * _SEEN_IN_GREY)
    for _ in range(_LEADS_PER_TILE):
        means = worth.mean(1)
        window, mix = np.unravel_index(means.argmax(), means.shape)
        if means[window, mix] < _LEAST_COHERENCE:
            return
        (top, left), weights = corners[window], mixes[window, mix]
        yield Lead(Box(left, top, WINDOW, WINDOW), weights)
        colours = spread @ weights
        colours /= np.linalg.norm(colours, axis=1, keepdims=True)
        alike = np.abs(colours @ colours[window]) > _SAME_COLOUR
        worth[alike] *= _novelty(directions[alike], windows.lines(weights)[alike])
        worth[window] = 0


def _lines_under(windows: ColourEdges, mixes: np.ndarray) -> np.ndarray:
    """Windows x blocks x mixes: the doubled orientations, as complex numbers."""
    count = len(mixes)
    products = (mixes[..., :, None] * mixes[..., None, :]).reshape(count, -1, 9).swapaxes(1, 2)
    energy = windows.energy.reshape(count, -1, 9) @ products
    cosine, sine = (windows.flow[..., part, :, :].reshape(count, -1, 9) @ products / energy for part in (0, 1))
    return cosine + np.complex64(1j) * sine


def _novelty(directions: np.ndarray, seen: np.ndarray) -> np.ndarray:
    """From 0 where the lines are ones that were `seen` already, to 1 where they run another way."""
    seen = np.ascontiguousarray(seen, np.float32).view(np.complex64).reshape(len(seen), -1, 1)
    strength = np.abs(seen) + 1e-6
    alignment = np.maximum((directions * (seen.conj() / strength)).real, 0)
    return 1 - strength * np.square(np.square(alignment))
