"""Measures how far apart the ridges are, across the flow that the reader found."""

import numpy as np

from workstation.quality.ridge_field import RidgeField
from workstation.quality.ridge_reader import CELL

USUAL_PERIOD = 9.0  # pixels at 500 ppi, or 0.46 mm
_PLACES = 96
_ACROSS, _ALONG = np.arange(56) - 27.5, np.array([-4.0, 0, 4])
_PERIODS = np.geomspace(4.5, 26, 64)
_WAVES = np.hanning(len(_ACROSS))[:, None] * np.exp(2j * np.pi * _ACROSS[:, None] / _PERIODS)


def ridge_period(field: RidgeField, weights: np.ndarray) -> float:
    """In pixels of `field.grey`: the median over the clearest cells of the period that is strongest in each."""
    cells = np.argwhere(weights * field.clarity > 0.6 * (weights * field.clarity).max())
    if not len(cells):
        return USUAL_PERIOD
    rows, columns = cells[:: -(-len(cells) // _PLACES)].T
    cosine, sine = field.flow[rows, columns].T
    along = np.exp(-0.5j * np.arctan2(sine, cosine))[:, None, None]
    places = ((columns + 0.5 + 1j * (rows + 0.5)) * CELL)[:, None, None] + (_ALONG + 1j * _ACROSS[:, None]) * along
    y, x = (
        axis.astype(int).clip(0, side - 1) for axis, side in zip((places.imag, places.real), field.shape, strict=True)
    )
    profiles = field.grey[y, x].mean(2)
    # Not a matrix product, whose threads would go on spinning against torch's.
    spectra = np.einsum("pa,aw->pw", profiles - profiles.mean(1, keepdims=True), _WAVES.view(float), order="C").view(
        complex
    )
    # Dividing by the period evens out the blotches of a surface, which grow stronger with their size.
    power = np.abs(spectra) ** 2 / _PERIODS
    return float(np.exp(np.median(np.log(_PERIODS)[power.argmax(1)])))
