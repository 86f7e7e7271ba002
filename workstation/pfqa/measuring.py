"""Everything that a filter can ask about an image."""

import math

import numpy as np

from workstation.core.assessment import Assessment
from workstation.core.image import MarkImage, resized, to_eight_bits
from workstation.core.scale import STANDARD_PPI
from workstation.pfqa import network_outputs, texture

FROM_PIXELS = ("brightness", "contrast", *texture.NAMES)
NAMES = (*network_outputs.NAMES, *FROM_PIXELS)
_WHOLE_IMAGE_PIXELS = 1_500_000


def at_standard_scale(image: MarkImage, assessment: Assessment) -> np.ndarray:
    """In 8-bit grey at 500 ppi, as the classical measures expect. Of a large image, only its best mark."""
    zoom = STANDARD_PPI / assessment.scale.ppi if assessment.scale else 1
    pixels = image.pixels
    if math.prod(image.size) * zoom**2 > _WHOLE_IMAGE_PIXELS:
        pixels = pixels[assessment.regions[0].box.slices] if assessment.regions else pixels[:64, :64]
    return to_eight_bits(resized(assessment.grey_as_read(pixels), zoom))


def measure_image(image: MarkImage, assessment: Assessment) -> tuple[dict[str, float], np.ndarray]:
    """The measures, and the image on which the texture was measured."""
    grey = at_standard_scale(image, assessment)
    values = float(grey.mean()), float(grey.std()), *texture.texture_quality(grey).tolist()
    return dict(zip(FROM_PIXELS, values, strict=True)) | network_outputs.network_outputs(assessment), grey
