"""Reversible changes to how a mark is seen. The original is never altered."""

from dataclasses import dataclass, replace

import numpy as np

from workstation.core.image import MarkImage
from workstation.core.maps import Box
from workstation.core.tone_range import ToneRange, look_up

CHANNELS = ("all", "red", "green", "blue")


@dataclass(frozen=True)
class Adjustments:
    """`black` and `white` are shares of the tonal range; `rotation` is in degrees, clockwise.

    Only with `for_network` do the tonal changes reach the network. Turning and mirroring never do.
    """

    invert: bool = False
    mirror: bool = False
    rotation: float = 0
    channel: str = "all"
    black: float = 0
    white: float = 1
    gamma: float = 1
    for_network: bool = False

    @property
    def seen_by_network(self) -> "Adjustments":
        tonal = replace(self, mirror=False, rotation=0, for_network=False)
        return tonal if self.for_network else Adjustments()

    def choose_channel(self, pixels: np.ndarray) -> np.ndarray:
        return pixels[..., CHANNELS.index(self.channel) - 1] if pixels.ndim == 3 and self.channel != "all" else pixels

    def tone_table(self, tones: ToneRange, dtype: np.dtype) -> np.ndarray:
        """For each value that the type can hold, its shade from 0 to 1."""
        levelled = (tones.table(dtype) - self.black) / max(self.white - self.black, 0.01)
        shades = np.clip(levelled, 0, 1) ** (1 / self.gamma)
        return 1 - shades if self.invert else shades

    def network_input(self, image: MarkImage, box: Box) -> np.ndarray:
        """Still in colour, unless one channel was chosen."""
        seen, pixels = self.seen_by_network, image.pixels[box.slices]
        if seen == Adjustments():
            return pixels
        table = (seen.tone_table(image.tones, pixels.dtype) * 65535).round().astype(np.uint16)
        return look_up(table, seen.choose_channel(pixels))

    def describe(self) -> list[str]:
        """One line for each step, saying what it reached."""
        reach = "view and network" if self.for_network else "view only"
        steps = (
            (self.channel != "all", f"{self.channel.capitalize()} channel ({reach})"),
            ((self.black, self.white) != (0, 1), f"Levels {self.black:.0%} to {self.white:.0%} ({reach})"),
            (self.gamma != 1, f"Gamma {self.gamma:.2f} ({reach})"),
            (self.invert, f"Inverted ({reach})"),
            (self.mirror, "Mirrored (view only)"),
            (self.rotation != 0, f"Turned {self.rotation:g}° (view only)"),
        )
        return [text for applies, text in steps if applies]
