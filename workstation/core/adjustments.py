"""Reversible changes to how a mark is seen. The original is never altered."""

from dataclasses import dataclass, replace

import numpy as np

from workstation.core.image import to_grey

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

    def tone_table(self, pixels: np.ndarray) -> np.ndarray:
        """For each value that the pixels' type can hold, its tone from 0 to 1. A deep image spans its own range."""
        darkest, lightest = (0, 255) if pixels.dtype == np.uint8 else (int(pixels.min()), int(pixels.max()))
        tones = (np.arange(np.iinfo(pixels.dtype).max + 1) - darkest) / max(lightest - darkest, 1)
        tones = np.clip((tones - self.black) / max(self.white - self.black, 0.01), 0, 1) ** (1 / self.gamma)
        return 1 - tones if self.invert else tones

    def network_input(self, pixels: np.ndarray) -> np.ndarray:
        seen = self.seen_by_network
        if seen == Adjustments():
            return to_grey(pixels)
        return (seen.tone_table(pixels) * 65535).round().astype(np.uint16)[to_grey(seen.choose_channel(pixels))]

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
