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
_MOST_KNOWN = 0.2  # of a window
_FREE_LEADS = 2  # for each tile, besides the stain's
_LEAST_COHERENCE = 0.25
_RULED, _RULED_WORTH = (0.95, 0.99), 0.5  # lines as straight as this are more often printed than not
_SEEN_IN_GREY = 0.6  # lines that grey shows have been read, but may have been too faint there
_SAME_COLOUR = 0.9


def _hemisphere(count: int) -> np.ndarray:
    """Evenly spread directions."""
    height = (np.arange(count) + 0.5) / count
    around, radius = np.arange(count) * np.pi * (3 - np.sqrt(5)), np.sqrt(1 - height**2)
    return np.stack([radius * np.cos(around), radius * np.sin(around), height], 1).astype(np.float32)


_DIRECTIONS = _hemisphere(48)


@dataclass(frozen=True, eq=False)
class Lead:
    blocks: Box
    weights: np.ndarray


def find_leads(edges: ColourEdges, known: np.ndarray) -> Iterator[Lead]:
    """A few for each tile of the image, outside the blocks that are `known` to hold ridges."""
    starts = (range(0, side - WINDOW + 1, _TILE) for side in edges.shape)
    for top, left in product(*starts):
        tile = Box(left, top, _TILE + WINDOW - 1, _TILE + WINDOW - 1)
        is_open = _windows(known[tile.slices]).mean((2, 3)) < _MOST_KNOWN
        if not is_open.any():
            continue
        corners = (np.argwhere(is_open)[:, ::-1] * _WINDOW_STEP + (left, top)).tolist()
        fields = edges.energy, edges.flow, edges.colour
        windows = ColourEdges(*(_windows(field[tile.slices])[is_open] for field in fields))
        for window, weights in _best_windows(windows):
            x, y = corners[window]
            yield Lead(Box(x, y, WINDOW, WINDOW), weights)


def _windows(field: np.ndarray) -> np.ndarray:
    view = sliding_window_view(field, (WINDOW, WINDOW), (0, 1))[::_WINDOW_STEP, ::_WINDOW_STEP]
    return np.moveaxis(view, (-2, -1), (2, 3))


def _best_windows(windows: ColourEdges) -> Iterator[tuple[int, np.ndarray]]:
    """Each with its mix, and each for other lines than those before it."""
    spread = windows.energy.mean((1, 2))
    # Spread evenly after whitening, since the mixes that cancel a strong ink lie very close together.
    free_mixes = _DIRECTIONS @ np.linalg.inv(np.linalg.cholesky(spread))
    stain_mix = np.broadcast_to(_stain_mix(windows.colour.mean((1, 2)), spread), (len(spread), 1, 3))
    mixes = np.concatenate([stain_mix, free_mixes], 1)
    lines = _lines_under(windows, mixes)
    coherence = np.abs(lines) + 1e-6
    directions = lines / coherence
    straightness = np.abs(lines.sum(1)) / coherence.sum(1)
    worth = coherence * np.interp(straightness, _RULED, (1, _RULED_WORTH)).astype(np.float32)[:, None]
    worth *= _novelty(directions, windows.lines(GREY) * _SEEN_IN_GREY)
    for choices in (slice(1), *[slice(None)] * _FREE_LEADS):
        means = worth[..., choices].mean(1)
        window, mix = np.unravel_index(means.argmax(), means.shape)
        if means[window, mix] < _LEAST_COHERENCE:
            continue
        yield int(window), (weights := mixes[window, mix])
        colours = spread @ weights
        colours /= np.linalg.norm(colours, axis=1, keepdims=True)
        alike = np.abs(colours @ colours[window]) > _SAME_COLOUR
        worth[alike] *= _novelty(directions[alike], windows.lines(weights)[alike])
        worth[window] = 0


def _stain_mix(colours: np.ndarray, spread: np.ndarray) -> np.ndarray:
    """The mix in which a broad patch of colour stands out most from the fine pattern: a mark is also a stain.

    Two strong inks offer lines under nearly every mix, and would otherwise take all the leads.
    """
    stains = colours - np.median(colours, 0) + 1e-6
    mixes = np.linalg.solve(spread, stains[..., None])[..., 0]
    return mixes[(mixes * stains).sum(1).argmax()]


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
