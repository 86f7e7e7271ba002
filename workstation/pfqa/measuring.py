"""Everything that a filter can ask about an image."""

from pathlib import Path

import numpy as np

from workstation.core.image import MarkImage, resized, to_eight_bits, to_grey
from workstation.core.scale import STANDARD_PPI, Scale
from workstation.pfqa import texture
from workstation.pfqa.network_outputs import network_outputs
from workstation.quality import engine

_WHOLE_IMAGE_PIXELS = 1_500_000


def measure_image(model: Path, image: MarkImage, scale: Scale | None) -> tuple[dict[str, float], np.ndarray]:
    """The measures, and the image at 500 ppi on which the texture was measured: of a large one, its best mark."""
    assessment = engine.assess(model, image, scale)
    zoom = STANDARD_PPI / assessment.scale.ppi if assessment.scale else 1
    grey = to_grey(image.pixels)
    if grey.size * zoom**2 > _WHOLE_IMAGE_PIXELS:
        grey = grey[assessment.regions[0].box.slices] if assessment.regions else grey[:64, :64]
    grey = to_eight_bits(resized(grey, zoom))
    attributes = dict(zip(texture.NAMES, texture.texture_quality(grey).tolist(), strict=True))
    return attributes | network_outputs(assessment), grey
