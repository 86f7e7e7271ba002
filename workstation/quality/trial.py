"""One reading of an image at one resolution, divided into marks."""

import dataclasses
import math
from collections.abc import Mapping
from functools import cached_property

import numpy as np

from workstation.core.channel_mix import ChannelMix
from workstation.quality.regions import certainty
from workstation.quality.ridge_field import RidgeField
from workstation.quality.ridge_spacing import USUAL_PERIOD, ridge_period


@dataclasses.dataclass(frozen=True, eq=False)
class Trial:
    """The image read as if it had `ppi`. `mixes` has the regions, by number, that were not read in plain grey."""

    ppi: float
    field: RidgeField
    regions: np.ndarray
    mixes: Mapping[int, ChannelMix] = dataclasses.field(default_factory=dict)

    @cached_property
    def _weights(self) -> np.ndarray:
        return certainty(self.field) * (self.regions > 0)

    @cached_property
    def support(self) -> float:
        """The ridge area, in certain cells."""
        return float(self._weights.sum())

    @cached_property
    def clear_cells(self) -> np.ndarray:
        """For each region by its number, its certain cells weighted by their clarity."""
        return np.bincount(self.regions.ravel(), (self._weights * self.field.clarity).ravel())

    @cached_property
    def implied_ppi(self) -> float:
        return self.ppi * ridge_period(self.field, self._weights) / USUAL_PERIOD

    def agrees_with(self, ppi: float, tolerance: float) -> bool:
        return abs(math.log(self.implied_ppi / ppi)) <= math.log(tolerance)
