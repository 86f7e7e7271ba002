"""Settles an image's resolution from its tag and its ridge spacing, and reads the ridges at it."""

import math
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from workstation.core.image import MarkImage, to_grey
from workstation.core.scale import HIGHEST_CAMERA_TAG, HIGHEST_PPI, LOWEST_PPI, STANDARD_PPI, Scale
from workstation.quality.regions import certainty, find_regions
from workstation.quality.ridge_field import RidgeField, read_ridges
from workstation.quality.ridge_spacing import USUAL_PERIOD, ridge_period
from workstation.quality.tile_reader import TileReader

_USUAL_PPI = (500, 1000)
# The reader knows ridges from 0.6 to 1.6 times their true size, so these cover 300 to 3200 ppi.
_TRIAL_PPI = (500, 1000, 2000)
# A faint mark may show only nearer its true scale. These are tried too, where no tag can be trusted.
_FURTHER_TRIAL_PPI = (1400, 700, 370)
_LARGE_IMAGE = 4_000_000
_CONVINCING = 120.0  # in certain cells: 20 mm²
# People's ridge spacing varies by a quarter. Cameras earn less trust.
_TAG_TOLERANCE, _CAMERA_TAG_TOLERANCE = 1.5, 1.3
_NEAR_STANDARD = (0.88, 1.13)


@dataclass(frozen=True, eq=False)
class Trial:
    """The image read as if it had `ppi`."""

    ppi: float
    field: RidgeField
    regions: np.ndarray

    @cached_property
    def _weights(self) -> np.ndarray:
        return certainty(self.field) * (self.regions > 0)

    @cached_property
    def support(self) -> float:
        return float(self._weights.sum())

    @cached_property
    def implied_ppi(self) -> float:
        return self.ppi * ridge_period(self.field, self._weights) / USUAL_PERIOD

    def agrees_with(self, ppi: float, tolerance: float) -> bool:
        return abs(math.log(self.implied_ppi / ppi)) <= math.log(tolerance)


def read_at(reader: TileReader, grey: np.ndarray, ppi: float) -> Trial:
    field = read_ridges(reader, grey, ppi)
    return Trial(ppi, field, find_regions(field))


def _rounded(estimate: float) -> float:
    """Most images are at a standard resolution, so an estimate that is near one is taken to mean it."""
    low, high = _NEAR_STANDARD
    near = [ppi for ppi in _USUAL_PPI if low <= estimate / ppi <= high]
    return float(near[0] if near else min(max(round(estimate, -1), LOWEST_PPI), HIGHEST_PPI))


def _settle_scale(reader: TileReader, grey: np.ndarray, tagged_ppi: float | None) -> tuple[Scale | None, Trial]:
    """The scale is None for an image with neither a usable tag nor ridges."""
    tag = tagged_ppi if tagged_ppi and LOWEST_PPI <= tagged_ppi <= HIGHEST_PPI else None
    read = cache(lambda ppi: read_at(reader, grey, ppi))
    from_camera = tag is not None and tag <= HIGHEST_CAMERA_TAG
    tolerance = _CAMERA_TAG_TOLERANCE if from_camera else _TAG_TOLERANCE
    # A low tag is tried last: it is seldom true, and would enlarge a photograph for nothing.
    candidates = sorted(map(float, _TRIAL_PPI), reverse=grey.size > _LARGE_IMAGE)
    if tag:
        candidates = [ppi for ppi in candidates if abs(math.log(ppi / tag)) > 0.2]
        candidates.insert(len(candidates) if from_camera else 0, tag)
    if not tag or from_camera:
        candidates += [
            float(ppi) for ppi in _FURTHER_TRIAL_PPI if grey.size * (STANDARD_PPI / ppi) ** 2 < 4 * _LARGE_IMAGE
        ]
    tried = []
    for ppi in candidates:
        tried.append(read(ppi))
        if tried[-1].support >= _CONVINCING:
            break
    best = max(tried, key=lambda trial: trial.support)
    if tag and (not best.support or best.agrees_with(tag, tolerance)):
        return Scale(tag, "file"), read(tag)
    if not best.support:
        return None, best
    # A reading far from the true scale sees only some of the ridges, so look again from nearer.
    nearer = read(_rounded(best.implied_ppi))
    if nearer.support:
        best = nearer
    elif best.support < _CONVINCING:  # what vanishes at the scale that it implies was only a texture
        return (Scale(tag, "file"), read(tag)) if tag else (None, nearer)
    if not tag:
        return Scale(best.ppi, "estimated"), best
    suggestion = f"The file says {tag:.0f} ppi, but the ridge spacing suggests about {best.ppi:.0f} ppi."
    if best.agrees_with(tag, tolerance) or (best.support < _CONVINCING and not from_camera):
        return Scale(tag, "file"), read(tag)
    if any(abs(tag / ppi - 1) < 0.02 for ppi in _USUAL_PPI):
        return Scale(tag, "file", f"{suggestion} The file's figure was used; check it."), read(tag)
    return Scale(best.ppi, "estimated", f"{suggestion} The estimate was used."), best


def read_image(reader: TileReader, image: MarkImage, scale: Scale | None) -> tuple[Scale | None, Trial]:
    """A given `scale` is trusted; without one it comes from the image's tag and ridges."""
    grey = to_grey(image.pixels)
    return (scale, read_at(reader, grey, scale.ppi)) if scale else _settle_scale(reader, grey, image.tagged_ppi)
