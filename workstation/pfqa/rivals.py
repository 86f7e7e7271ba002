"""The four classical measures with which the paper compares itself. Higher is better in each."""

import cv2
import numpy as np

from workstation.pfqa.texture import BLOCK, foreground

_GABOR_DIRECTIONS, _GABOR_PERIOD, _GABOR_SIGMA = 8, 9.0, 4.0


def _block_means(values: np.ndarray, side: int = BLOCK) -> np.ndarray:
    rows, columns = (length // side for length in values.shape)
    return values[: rows * side, : columns * side].reshape(rows, side, columns, side).mean((1, 3))


def _mean(values: np.ndarray) -> float:
    return float(values.mean()) if values.size else 0.0


def _local_clarity(grey: np.ndarray, across: np.ndarray, used: np.ndarray) -> float:
    """LCS: each block's profile across the ridges gives a threshold; clarity is the share of pixels that obey it."""
    step = np.arange(BLOCK) - BLOCK / 2 + 0.5
    along = np.arange(BLOCK // 2)[:, None] - BLOCK / 4 + 0.5
    clarity = []
    for row, column in np.argwhere(used):
        place = complex(column + 0.5, row + 0.5) * BLOCK + (step + 1j * along) * np.exp(1j * across[row, column])
        patch = cv2.remap(
            grey,
            place.real.astype(np.float32),
            place.imag.astype(np.float32),
            cv2.INTER_LINEAR,
            borderMode=cv2.BORDER_REFLECT,
        )
        profile = patch.mean(0)
        threshold = profile.mean() + step * (step @ profile) / (step @ step)
        ridge, dark = profile < threshold, patch < threshold
        clarity.append((_mean(dark[:, ridge]) + _mean(~dark[:, ~ridge])) / 2)
    return _mean(np.array(clarity))


def _orientation_flow(across: np.ndarray, used: np.ndarray) -> float:
    """OFL: how little each block's orientation differs from its neighbours'."""
    padded = np.pad(np.where(used, across, np.nan), 1, constant_values=np.nan)
    around = np.lib.stride_tricks.sliding_window_view(padded, (3, 3))[used].reshape(-1, 9)
    turns = np.abs((np.delete(around, 4, 1) - around[:, 4:5] + np.pi / 2) % np.pi - np.pi / 2)
    return _mean(1 - turns[~np.isnan(turns)] / (np.pi / 2))


def _gabor_shen(grey: np.ndarray, inside: np.ndarray) -> float:
    """The share of blocks in which one direction's Gabor filter answers far more than the others."""
    responses = []
    for direction in np.arange(_GABOR_DIRECTIONS) * np.pi / _GABOR_DIRECTIONS:
        pair = (
            cv2.getGaborKernel((21, 21), _GABOR_SIGMA, direction, _GABOR_PERIOD, 1, phase) for phase in (0, np.pi / 2)
        )
        responses.append(_block_means(np.hypot(*(cv2.filter2D(grey, -1, k - k.mean()) for k in pair)), BLOCK // 2))
    spread = np.std(responses, 0)[_block_means(inside, BLOCK // 2) > 0.75]
    return _mean(spread > 12 * grey[inside].std()) if spread.size else 0.0


def classical_measures(image: np.ndarray) -> dict[str, float]:
    grey = np.pad(image.astype(np.float32), [(0, max(BLOCK - side, 0)) for side in image.shape], "edge")
    inside = foreground(grey)
    used = _block_means(inside) > 0.75
    dx, dy = cv2.Sobel(grey, -1, 1, 0), cv2.Sobel(grey, -1, 0, 1)
    energy, doubled = _block_means(dx * dx + dy * dy), _block_means(np.square(dx + 1j * dy))
    across, strength = np.angle(doubled) / 2, np.abs(doubled)
    return {
        "OCL": _mean((1 - (energy - strength) / (energy + strength + 1e-9))[used]),
        "LCS": _local_clarity(grey, across, used),
        "OFL": _orientation_flow(across, used),
        "Gabor-Shen": _gabor_shen(grey, inside),
    }
