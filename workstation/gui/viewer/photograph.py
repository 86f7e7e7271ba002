"""The image itself in a viewer, with a mark's steps run on the part that is on screen."""

from collections.abc import Sequence

import numpy as np

from workstation.core.maps import Box
from workstation.gui.viewer.items import Raster
from workstation.processing.picture import Picture
from workstation.processing.running import Runner
from workstation.processing.step import Step

_SLACK = 48  # pixels


class Photograph(Raster):
    """From three quarters of actual size up, these are the pixels that are exported. Below, a reduced copy is run."""

    def __init__(self) -> None:
        super().__init__()
        self._picture: Picture | None = None
        self._runner: Runner | None = None
        self._processing: Sequence[Step] = ()

    def show_processed(self, picture: Picture | None, steps: Sequence[Step]) -> None:
        if picture is not self._picture:
            self._picture, self._runner = picture, None
            self.set_content(picture.steps if picture else (), picture.box if picture else None)
        self._processing = steps
        self.update()

    def part_of(self, pixels: np.ndarray, box: Box) -> np.ndarray:
        assert self._picture
        if not self._processing:
            return self._picture.tones.to_eight_bits(pixels[box.slices])
        if not self._runner or self._runner.pixels is not pixels:
            self._runner = Runner(pixels, self._picture.tones, pixels.shape[1] / self._picture.box.width, _SLACK)
        return self._runner.run(self._processing, box).rounded(np.uint8)
