"""Places where something repeats along a narrow band, as the ticks of a ruler do."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

_WINDOW, _STRIDE = 32, 16
_SHORTEST_PITCH, _LONGEST_PITCH = 4.2, 10.0  # over an octave, so that some step of a pyramid has any pitch
_LEAST_SHARE = 0.05  # of a window's energy in its one peak
_SAME_WAVE = 0.15
_LEAST_WINDOWS, _LEAST_ELONGATION = 3, 1.3
_ROWS_TRIED, _WINDOWS_FOR_ANOTHER = 24, 150

_TAPER = np.outer(*[np.hanning(_WINDOW + 2)[1:-1]] * 2).astype(np.float32)
# Cycles for each pixel, as x + iy.
_WAVES = np.fft.rfftfreq(_WINDOW)[None] + 1j * np.fft.fftfreq(_WINDOW)[:, None]
# Below the band, edges would outshine ticks. Within and above it, a thin tick's harmonics would outshine its pitch.
_EMPHASIS = np.interp(np.abs(_WAVES), (0.04, 0.1, 0.24, 0.32), (0, 1, 0.3, 0.03)).astype(np.float32)


@dataclass(frozen=True)
class TickRow:
    """A point on or near the row, and the step from one tick to the next. Both are x + iy."""

    place: complex
    pitch: complex


def find_tick_rows(grey: np.ndarray) -> Iterator[TickRow]:
    """The likeliest first. Most are ridges or printing, which only tracing can tell."""
    if min(grey.shape) < _WINDOW:
        return
    windows = sliding_window_view(grey, (_WINDOW, _WINDOW))[::_STRIDE, ::_STRIDE]
    waves, shares = map(np.array, zip(*map(_strongest_waves, windows), strict=True))
    groups = _groups(waves, shares > _LEAST_SHARE).ravel()
    rows, columns = np.indices(waves.shape)
    places = ((columns + 1j * rows) * _STRIDE + (_WINDOW - 1) / 2 * (1 + 1j)).ravel()
    waves, shares, sizes = waves.ravel(), shares.ravel(), np.bincount(groups)

    def variance(values: np.ndarray) -> np.ndarray:
        mean = np.bincount(groups, values) / sizes
        return np.bincount(groups, (values - mean[groups]) ** 2) / sizes + _STRIDE**2 / 12

    heading = np.exp(-0.5j * np.angle(np.bincount(groups, (waves**2).real) + 1j * np.bincount(groups, (waves**2).imag)))
    turned = places * heading[groups]
    elongation = np.sqrt(variance(turned.real) / variance(turned.imag))
    is_row = (sizes >= _LEAST_WINDOWS) & (elongation >= _LEAST_ELONGATION)
    promise = is_row * elongation * np.bincount(groups, shares) / sizes
    for group in np.argsort(-promise)[: min(is_row.sum(), _ROWS_TRIED + len(groups) // _WINDOWS_FOR_ANOTHER)]:
        members = np.flatnonzero(groups == group)
        pitch = heading[group].conjugate() / np.median(np.abs(waves[members]))
        for half in np.array_split(members, 2):  # a finger or a glint may spoil one start
            yield TickRow(places[half[shares[half].argmax()]], pitch)


def _strongest_waves(windows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each window its strongest wave, and that wave's share of its energy, or 0 if it has not a tick's pitch."""
    from scipy import fft  # twice as fast as NumPy's, but it would slow the window's start

    centred = windows - windows.mean((1, 2), np.float32, keepdims=True)
    power = np.square(np.abs(fft.rfft2(centred * _TAPER)))
    emphasised = (power * _EMPHASIS).reshape(len(windows), -1)
    row, column = np.unravel_index(emphasised.argmax(1), _WAVES.shape)
    across, down = np.tile([-1, 0, 1], 3), np.repeat([-1, 0, 1], 3)
    columns, rows = column[:, None] + across, row[:, None] + down
    rows = np.where(columns < 0, -rows, rows) % _WINDOW  # the spectrum's missing half mirrors the other
    around = power[np.arange(len(windows))[:, None], rows, np.minimum(np.abs(columns), _WINDOW // 2)] + 1e-9
    waves = _WAVES[row, column] + around @ (across + 1j * down) / around.sum(1) / _WINDOW
    has_pitch = (np.abs(waves) > 1 / _LONGEST_PITCH) & (np.abs(waves) < 1 / _SHORTEST_PITCH)
    return waves, has_pitch * emphasised.max(1) / (emphasised.sum(1) + 1e-9)


def _groups(waves: np.ndarray, is_strong: np.ndarray) -> np.ndarray:
    """One number for all the strong windows that touch and hold the same wave."""
    from scipy import sparse

    numbers = np.arange(waves.size).reshape(waves.shape)
    sides = (np.s_[:, :-1], np.s_[:, 1:]), (np.s_[:-1], np.s_[1:])
    corners = (np.s_[:-1, :-1], np.s_[1:, 1:]), (np.s_[:-1, 1:], np.s_[1:, :-1])
    links = []
    for one, other in (*sides, *corners):
        gap = np.minimum(np.abs(waves[one] - waves[other]), np.abs(waves[one] + waves[other]))
        is_linked = is_strong[one] & is_strong[other] & (gap < _SAME_WAVE * np.abs(waves[one]))
        links.append(np.stack([numbers[one][is_linked], numbers[other][is_linked]]))
    pairs = np.hstack(links)
    graph = sparse.coo_array((np.ones(pairs.shape[1], bool), tuple(pairs)), (waves.size, waves.size))
    return sparse.csgraph.connected_components(graph, directed=False)[1].reshape(waves.shape)
