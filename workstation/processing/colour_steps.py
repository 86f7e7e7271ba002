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
_LEAST_SINE = 0.05  # of the angle between two colours that can be told apart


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
        ground = _ground(logarithms(rgb, white).reshape(-1, 3), keep, remove)
        dye, ink = keep - ground, remove - ground
        weights = dye - ink * (dye @ ink) / (ink @ ink + 1e-9)
        if np.linalg.norm(weights) <= _LEAST_SINE * np.linalg.norm(dye):
            raise UsageError("Those are two shades of one colour, so no mix of the channels can part them.")
        if dye @ GREY < 0:  # dark ridges stay dark
            weights = -weights
        return cls.weighted(weights / np.abs(weights).max(), rgb)

    def apply(self, shades: Shades, zoom: float) -> Shades:
        return Shades.of_sixteen_bits(self.mix.apply(shades.pixels)) if shades.pixels.ndim == 3 else shades

    def describe(self, scale: Scale | None) -> str:
        return self.mix.describe()


def _ground(colours: np.ndarray, keep: np.ndarray, remove: np.ndarray) -> np.ndarray:
    """The usual colour among those that are unlike both: the paper, which any ink on it takes light from."""
    unlikeness = np.minimum(np.linalg.norm(colours - keep, axis=1), np.linalg.norm(colours - remove, axis=1))
    return np.median(colours[unlikeness >= np.median(unlikeness)], 0)
