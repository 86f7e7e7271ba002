"""Steps that make one grey of the colour channels. They need the original's own values, so they come first."""

from dataclasses import dataclass

import numpy as np

from workstation.core.channel_mix import ChannelMix, logarithms, white_of
from workstation.core.errors import UsageError
from workstation.core.scale import Scale
from workstation.processing.colour_edges import GREY
from workstation.processing.step import Shades, Step

CHANNELS = ("red", "green", "blue")
_LEAST_DIFFERENCE = 0.03  # in the logarithm: less than this is noise
_SAMPLED_COLOURS, _NOISE = 20_000, 0.005
_TOLERANCES = np.geomspace(0.3, 0.03, 20)  # of the two colours' difference: ever less counts as alike


@dataclass(frozen=True)
class Channel(Step):
    title = "One channel"
    name: str = "green"

    def apply(self, shades: Shades, zoom: float) -> Shades:
        if shades.pixels.ndim == 2:
            return shades
        return Shades(shades.pixels[..., CHANNELS.index(self.name)], shades.table)

    def describe(self, scale: Scale | None) -> str:
        return f"{self.name.capitalize()} channel"


@dataclass(frozen=True)
class Mix(Step):
    title = "Colour mix"
    mix: ChannelMix

    @classmethod
    def weighted(cls, weights: np.ndarray, rgb: np.ndarray) -> "Mix":
        """With greys that span `rgb`, a sample of the mark."""
        weights, white = np.round(np.asarray(weights, float), 3), white_of(rgb)
        return cls(ChannelMix.spanning(weights, white, logarithms(rgb, white) @ weights.astype(np.float32)))

    @classmethod
    def separating(cls, kept: np.ndarray, removed: np.ndarray, rgb: np.ndarray) -> "Mix":
        """The mix under which the `removed` colour looks like the ground, and the `kept` one differs most from it."""
        white = white_of(rgb)
        keep, remove = logarithms(np.rint([[kept, removed]]).astype(rgb.dtype), white)[0]
        if np.linalg.norm(keep - remove) < _LEAST_DIFFERENCE:
            raise UsageError("Those two colours are the same. Zoom in, and click on a ridge and then on the printing.")
        offsets = logarithms(rgb, white).reshape(-1, 3)
        offsets = offsets[:: len(offsets) // _SAMPLED_COLOURS + 1] - remove
        weights = _flattest(offsets, keep - remove)
        ground = offsets[np.abs(offsets @ weights) <= np.quantile(np.abs(offsets @ weights), 0.3)]
        if (keep - remove) @ GREY < np.quantile(ground @ GREY, 0.98):  # dark ridges stay dark
            weights = -weights
        return cls.weighted(weights / np.abs(weights).max(), rgb)

    def apply(self, shades: Shades, zoom: float) -> Shades:
        return Shades.of_sixteen_bits(self.mix.apply(shades.pixels)) if shades.pixels.ndim == 3 else shades

    def describe(self, scale: Scale | None) -> str:
        return self.mix.describe()


def _flattest(offsets: np.ndarray, kept: np.ndarray) -> np.ndarray:
    """The weights under which `kept` sums to 1 and as many `offsets` as can be to 0, by reweighted least squares."""
    shares = np.ones(len(offsets))
    for tolerance in _TOLERANCES:
        spread = (offsets.T * shares) @ offsets / shares.sum() + np.eye(3) * _NOISE**2
        weights = np.linalg.solve(spread, kept)
        weights /= weights @ kept
        shares = 1 / (np.square(offsets @ weights) + tolerance**2)
    return weights
