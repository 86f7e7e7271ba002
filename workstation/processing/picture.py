"""An image with its reduced copies."""

from dataclasses import dataclass

import numpy as np

from workstation.core.image import MarkImage, pyramid
from workstation.core.maps import Box
from workstation.core.tone_range import ToneRange


@dataclass(frozen=True, eq=False)
class Picture:
    """Ready to draw at any zoom. `steps` are those of its pyramid, from the original down."""

    steps: list[np.ndarray]
    tones: ToneRange

    @classmethod
    def of(cls, image: MarkImage) -> "Picture":
        return cls(pyramid(image.pixels), image.tones)

    @property
    def box(self) -> Box:
        return Box(0, 0, *self.steps[0].shape[1::-1])
