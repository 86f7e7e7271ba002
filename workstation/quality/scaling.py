"""Settles an image's resolution from its tag and its ridge spacing, and reads the ridges at it."""

import math
from collections.abc import Callable
from functools import cache, partial

import numpy as np

from workstation.core.image import MarkImage, to_grey
from workstation.core.scale import HIGHEST_CAMERA_TAG, HIGHEST_PPI, LOWEST_PPI, STANDARD_PPI, Scale
from workstation.quality.colour_reading import read_in_colour
from workstation.quality.contrast import network_tones
from workstation.quality.regions import find_regions
from workstation.quality.ridge_field import at_standard_ppi, read_field
from workstation.quality.tile_reader import TileReader
from workstation.quality.trial import Trial

Read = Callable[[float], Trial]
_USUAL_PPI = (500, 1000)
# The reader knows ridges from 0.6 to 1.6 times their true size, so these cover 300 to 3200 ppi.
_TRIAL_PPI = (500.0, 1000.0, 2000.0)
# A faint mark may show only nearer its true scale. These are tried too, where no tag can be trusted.
_FURTHER_TRIAL_PPI = (1400.0, 700.0, 370.0)
_LARGE_IMAGE = 4_000_000
_SAME_TRIAL = 0.2  # in the logarithm of the resolution
_CONVINCING, _SUGGESTIVE = 120.0, 50.0  # in certain cells, of which six make a mm²
# People's ridge spacing varies by a quarter. Cameras earn less trust.
_TAG_TOLERANCE, _CAMERA_TAG_TOLERANCE = 1.5, 1.3
_NEAR_STANDARD = (0.88, 1.13)


def read_at(reader: TileReader, pixels: np.ndarray, ppi: float) -> Trial:
    """Of grey or colour pixels."""
    standard, extent = at_standard_ppi(pixels, ppi)
    grey = to_grey(standard)
    field = read_field(reader, grey, extent, network_tones(grey, pixels))
    trial = Trial(ppi, field, find_regions(field, reader.design.least_certainty))
    return read_in_colour(reader, standard, trial) if standard.ndim == 3 else trial


def _rounded(estimate: float) -> float:
    """Most images are at a standard resolution, so an estimate that is near one is taken to mean it."""
    low, high = _NEAR_STANDARD
    near = [ppi for ppi in _USUAL_PPI if low <= estimate / ppi <= high]
    return float(near[0] if near else min(max(round(estimate, -1), LOWEST_PPI), HIGHEST_PPI))


def _resolutions_to_try(pixel_count: int, tag: float | None) -> list[float]:
    resolutions = sorted(_TRIAL_PPI, reverse=pixel_count > _LARGE_IMAGE)
    if tag:
        resolutions = [ppi for ppi in resolutions if abs(math.log(ppi / tag)) > _SAME_TRIAL]
        if tag > HIGHEST_CAMERA_TAG:
            return [tag, *resolutions]
        # A low tag is tried late: it is seldom true, and would enlarge a photograph for nothing.
        resolutions.append(tag)
    further = [ppi for ppi in _FURTHER_TRIAL_PPI if pixel_count * (STANDARD_PPI / ppi) ** 2 < 4 * _LARGE_IMAGE]
    return resolutions + further


def _first_sight(read: Read, resolutions: list[float]) -> Trial:
    """The first reading with ample ridges, or else the one with most."""
    best = read(resolutions[0])
    for ppi in resolutions[1:]:
        if best.support >= _CONVINCING:
            break
        best = max(best, read(ppi), key=lambda trial: trial.support)
    return best


def _second_look(read: Read, first: Trial) -> Trial:
    """A reading far from the true scale sees only some of the ridges, so look again from nearer.

    Scant ridges that vanish at the scale that they imply were only a texture.
    """
    if not first.support:
        return first
    nearer = read(_rounded(first.implied_ppi))
    return nearer if nearer.support or first.support < _CONVINCING else first


def _check_tag(read: Read, first: Trial, tag: float) -> Scale:
    from_camera = tag <= HIGHEST_CAMERA_TAG
    tolerance = _CAMERA_TAG_TOLERANCE if from_camera else _TAG_TOLERANCE

    def contradicts(trial: Trial) -> bool:
        return trial.support > 0 and not trial.agrees_with(tag, tolerance)

    if not contradicts(first) or not contradicts(second := _second_look(read, first)):
        return Scale(tag, "file")
    suggestion = f"The file says {tag:.0f} ppi, but the ridge spacing suggests about {second.ppi:.0f} ppi."
    if from_camera or second.support >= _CONVINCING:
        advice = "The estimate was used. A child's ridges can mislead it: if the file is right, give its resolution."
        return Scale(second.ppi, "estimated", f"{suggestion} {advice}")
    if second.support >= _SUGGESTIVE:
        return Scale(tag, "file", f"{suggestion} The ridges are few, so the file's figure was used; check it.")
    return Scale(tag, "file")


def read_image(reader: TileReader, image: MarkImage, scale: Scale | None) -> tuple[Scale | None, Trial]:
    """A given `scale` is trusted; without one it comes from the image's tag and ridges, and is None with neither."""
    read = cache(partial(read_at, reader, image.pixels))
    if scale:
        return scale, read(scale.ppi)
    tag = image.tagged_ppi if image.tagged_ppi and LOWEST_PPI <= image.tagged_ppi <= HIGHEST_PPI else None
    first = _first_sight(read, _resolutions_to_try(math.prod(image.size), tag))
    if tag:
        scale = _check_tag(read, first, tag)
        return scale, read(scale.ppi)
    trial = _second_look(read, first)
    return Scale(trial.ppi, "estimated") if trial.support else None, trial
