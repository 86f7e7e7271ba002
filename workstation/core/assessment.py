"""What a model says about one image."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, final

import numpy as np

from workstation.core.channel_mix import ChannelMix
from workstation.core.distribution import Summary, summarise
from workstation.core.image import to_grey
from workstation.core.levels import LEVELS
from workstation.core.maps import Box, Maps
from workstation.core.minutia import Minutia, Singularity
from workstation.core.model_info import ModelInfo
from workstation.core.ridges import Ridges
from workstation.core.scale import Scale

NO_RIDGE_DETAIL = "No ridge detail was found."


@dataclass(frozen=True, eq=False)
class Region:
    """One separate mark on the image. Without a `mix` it was read in plain grey."""

    box: Box
    distribution: np.ndarray
    mix: ChannelMix | None = None

    @cached_property
    def summary(self) -> Summary:
        return summarise(self.distribution)

    @property
    def quality(self) -> float:
        return self.summary.mean


@final
@dataclass(frozen=True, eq=False)
class Assessment:
    """`regions` is ordered best first, and the score is the best one's. `scale` is None where nothing tells it."""

    size: tuple[int, int]
    scale: Scale | None
    model: ModelInfo
    maps: Maps
    regions: tuple[Region, ...] = ()
    minutiae: tuple[Minutia, ...] = ()
    singularities: tuple[Singularity, ...] = ()
    note: str = ""
    ridges: Ridges | None = None

    @property
    def status(self) -> str:
        return "ok" if self.regions else "no_ridge_detail"

    @property
    def message(self) -> str:
        remarks = "" if self.regions else NO_RIDGE_DETAIL, self.scale and self.scale.doubt, self.note
        return " ".join(filter(None, remarks))

    @property
    def summary(self) -> Summary | None:
        return self.regions[0].summary if self.regions else None

    @property
    def quality(self) -> float | None:
        return self.regions[0].quality if self.regions else None

    @property
    def distribution(self) -> np.ndarray | None:
        return self.regions[0].distribution if self.regions else None

    @property
    def mix(self) -> ChannelMix | None:
        return self.regions[0].mix if self.regions else None

    @property
    def processing(self) -> list[str]:
        """The steps before the network, in words."""
        if len(self.regions) == 1 and self.mix:
            return [self.mix.describe()]
        mixed = {place: region.mix for place, region in enumerate(self.regions, 1) if region.mix}
        return [f"{mix.describe()} (mark {place} of {len(self.regions)})" for place, mix in mixed.items()]

    def grey_as_read(self, pixels: np.ndarray) -> np.ndarray:
        """Any part of the assessed image, in the grey in which its best mark was read."""
        return self.mix.apply(pixels) if self.mix else to_grey(pixels)

    @cached_property
    def levels(self) -> np.ndarray:
        """The quality map at the original's size: 1 to 5, and 0 outside the ridge area."""
        return self.maps.draw_levels(Box(0, 0, *self.size))

    @cached_property
    def contribution(self) -> np.ndarray:
        """The contribution map at the original's size, from 0 to 1."""
        return self.maps.draw_heat(Box(0, 0, *self.size)) / np.float32(255)

    @cached_property
    def area_mm2(self) -> list[float]:
        return [self._in_mm2(pixels) for pixels in self.maps.pixels_per_level()]

    @property
    def clear_area_mm2(self) -> float:
        """The largest unbroken area at level 4 or 5."""
        return self._in_mm2(self.maps.largest_clear_area())

    def _in_mm2(self, pixels: float) -> float:
        return float(pixels / self.scale.pixels_per_mm**2) if self.scale else 0.0

    @property
    def minutiae_per_level(self) -> list[int]:
        return [sum(minutia.level == level for minutia in self.minutiae) for level in LEVELS]

    def placed(self, left: int, top: int, size: tuple[int, int]) -> "Assessment":
        """The assessment of a cut-out, in the pixels of the image that it was cut from."""
        return replace(
            self,
            size=size,
            maps=replace(self.maps, extent=self.maps.extent.moved(left, top)),
            regions=tuple(replace(region, box=region.box.moved(left, top)) for region in self.regions),
            minutiae=tuple(replace(m, x=round(m.x + left, 1), y=round(m.y + top, 1)) for m in self.minutiae),
            singularities=tuple(replace(point, x=point.x + left, y=point.y + top) for point in self.singularities),
            ridges=self.ridges and self.ridges.moved(left, top),
        )

    def to_record(self) -> dict[str, Any]:
        summary = self.summary
        return {
            "status": self.status,
            "message": self.message or None,
            "quality": summary and round(summary.mean, 3),
            "sd": summary and round(summary.sd, 3),
            "median": summary and summary.median,
            "interval": summary and list(summary.interval),
            "distribution": None if self.distribution is None else self.distribution.round(9).tolist(),
            "area_mm2": [round(area, 2) for area in self.area_mm2],
            "clear_area_mm2": round(self.clear_area_mm2, 2),
            "processing": self.processing,
            "minutiae": [vars(minutia).copy() for minutia in self.minutiae],
            "singularities": [point.to_record() for point in self.singularities],
            "width": self.size[0],
            "height": self.size[1],
            "ppi": self.scale and self.scale.ppi,
            "ppi_source": self.scale and self.scale.source,
            "regions": [{"box": list(region.box), "quality": round(region.quality, 3)} for region in self.regions],
            "model": self.model.to_record(),
        }
