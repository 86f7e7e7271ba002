"""Cuts one impression out of its processed image, in grey and at a resolution that an AFIS takes."""

from dataclasses import replace

import numpy as np

from workstation.core.channel_mix import ChannelMix
from workstation.core.features import Features
from workstation.core.image import MarkImage, to_grey
from workstation.core.maps import Box
from workstation.core.placement import Placement
from workstation.core.scale import MM_PER_INCH, STANDARD_PPI
from workstation.formats.an2k.efs_writing import require_reachable
from workstation.formats.an2k.writing import Latent
from workstation.processing.adjustments import Adjustments

FINE_PPI = 1000
_CALIBRATION_ERROR = 0.01
_MARGIN_MM = 1.5
_INTERPOLATION_REACH = 3  # pixels


def _search_ppi(original_ppi: float) -> int:
    return FINE_PPI if original_ppi >= FINE_PPI * (1 - _CALIBRATION_ERROR) else STANDARD_PPI


def _frame(region: np.ndarray, image: np.ndarray, margin: float) -> Box:
    """The region with a margin. A thin strip of the image is not cut off, so a crop that is sent again stays whole."""
    first, last = np.rint(image.min(0) + 0.5), np.rint(image.max(0) + 0.5)
    start, end = np.floor(region.min(0) - margin), np.ceil(region.max(0) + margin)
    start, end = np.where(start < first + margin, first, start), np.where(end > last - margin, last, end)
    return Box(*start.astype(int).tolist(), *np.maximum(end - start, 1).astype(int).tolist())


def _source_box(placement: Placement, size: tuple[int, int], image: MarkImage) -> Box:
    corners, reach = placement.sources(Box(0, 0, *size).corners), _INTERPOLATION_REACH / min(placement.zoom, 1)
    start = np.clip(np.floor(corners.min(0) - reach), 0, np.subtract(image.size, 1)).astype(int)
    end = np.clip(np.ceil(corners.max(0) + reach), start + 1, image.size).astype(int)
    return Box(*start.tolist(), *(end - start).tolist())


def search_crop(
    image: MarkImage, original_ppi: float, adjustments: Adjustments, mix: ChannelMix | None, features: Features
) -> Latent:
    """Turned, mirrored and toned as the examiner sees it, or in the model's `mix`. The features follow the pixels."""
    ppi = _search_ppi(original_ppi)
    placement = Placement(ppi / original_ppi, adjustments.rotation, adjustments.mirror)
    whole = placement.points(Box(0, 0, *image.size).corners)
    frame = _frame(placement.points(features.region), whole, _MARGIN_MM / MM_PER_INCH * ppi)
    placement, size = replace(placement, shift=(-frame.x, -frame.y)), (frame.width, frame.height)
    require_reachable(max(size), ppi)
    box = _source_box(placement, size, image)
    if mix:
        grey = (mix.apply(image.pixels[box.slices]) >> 8).astype(np.uint8)
    else:
        grey = to_grey(adjustments.eight_bits(image, box))
    placed = placement.features(features)
    return Latent(
        placement.pixels(grey, box, size, ground=float(np.median(grey[::4, ::4]))),
        ppi,
        replace(
            placed,
            region=tuple((x, y) for x, y in np.clip(placed.region, 0, size).tolist()),
            description=placed.description.inverted() if adjustments.is_inverted else placed.description,
        ),
    )
