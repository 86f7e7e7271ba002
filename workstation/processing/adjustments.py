"""A mark's processing: a list of reversible steps. The original is never altered."""

from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from workstation.core.image import MarkImage
from workstation.core.maps import Box
from workstation.core.scale import Scale
from workstation.processing.colour_steps import Channel, Mix
from workstation.processing.running import Runner
from workstation.processing.step import Step
from workstation.processing.tone_steps import Invert

_TILE = 3072


@dataclass(frozen=True)
class Adjustments:
    """`rotation` is in degrees, clockwise. `was_suggested` says that the model chose the steps to begin with.

    Only with `for_network` do the steps reach the network. Turning and mirroring never do, and are left to the caller.
    """

    steps: tuple[Step, ...] = ()
    for_network: bool = False
    mirror: bool = False
    rotation: float = 0
    was_suggested: bool = False

    @property
    def active(self) -> tuple[Step, ...]:
        return tuple(step for step in self.steps if step.is_on)

    @property
    def seen_by_network(self) -> "Adjustments":
        return Adjustments(self.active if self.for_network else (), for_network=True)

    @property
    def is_inverted(self) -> bool:
        return self.active.count(Invert()) % 2 == 1

    @property
    def seen_by(self) -> str:
        return "view and network" if self.for_network else "view only"

    def with_step(self, step: Step) -> "Adjustments":
        """At the end, but a colour step goes first and takes the place of any other."""
        if is_colour_step(step):
            return replace(self, steps=(step, *(other for other in self.steps if not is_colour_step(other))))
        return replace(self, steps=(*self.steps, step))

    def apply(self, image: MarkImage, box: Box) -> np.ndarray:
        """The pixels of `box`: untouched if there are no steps, or else of 16 bits, and grey unless only toned."""
        return self._run(image, box, np.uint16) if self.active else image.pixels[box.slices]

    def eight_bits(self, image: MarkImage, box: Box) -> np.ndarray:
        """As the viewer shows it."""
        if not self.active:
            return image.tones.to_eight_bits(image.pixels[box.slices])
        return self._run(image, box, np.uint8)

    def _run(self, image: MarkImage, box: Box, dtype: type[np.unsignedinteger]) -> np.ndarray:
        """In tiles, so that a whole page needs little more memory than its result."""
        height, width = image.pixels[box.slices].shape[:2]
        runner, whole = Runner(image.pixels, image.tones), None
        for top, left in product(range(0, height, _TILE), range(0, width, _TILE)):
            tile = Box(left, top, min(_TILE, width - left), min(_TILE, height - top))
            part = runner.run(self.active, tile.moved(box.x, box.y)).rounded(dtype)
            if whole is None:
                whole = np.empty((height, width, *part.shape[2:]), dtype)
            whole[tile.slices] = part
        assert whole is not None
        return whole

    def network_input(self, image: MarkImage, box: Box) -> np.ndarray:
        return self.seen_by_network.apply(image, box)

    def describe(self, scale: Scale | None = None) -> list[str]:
        """One line for each step, saying what it reached."""
        lines = [f"{step.describe(scale)} ({self.seen_by})" for step in self.active]
        if lines and self.was_suggested:
            lines.append("These steps began as the model's suggestion")
        if self.mirror:
            lines.append("Mirrored (view only)")
        if self.rotation:
            lines.append(f"Turned {self.rotation:g}° (view only)")
        return lines


def is_colour_step(step: Step) -> bool:
    return isinstance(step, Channel | Mix)
