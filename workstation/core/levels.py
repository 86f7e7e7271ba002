"""The five quality levels and every colour that stands for a result."""

from dataclasses import dataclass

import numpy as np

BINS = 100
LEVEL_COUNT = 5
BINS_PER_LEVEL = BINS // LEVEL_COUNT
LEVELS = range(1, LEVEL_COUNT + 1)
LEVEL_NAMES = dict(zip(LEVELS, ("lowest", "low", "medium", "high", "highest"), strict=True))

Colour = tuple[int, int, int]


@dataclass(frozen=True)
class Palette:
    name: str
    colours: tuple[Colour, ...]

    def colour(self, level: int) -> Colour:
        return self.colours[level - 1]


STANDARD = Palette("standard", ((135, 135, 135), (215, 40, 40), (250, 140, 20), (250, 220, 40), (35, 170, 75)))
# Lightness rises with the level, so the order also survives a grey print.
COLOUR_BLIND = Palette("colour-blind", ((50, 20, 80), (55, 85, 165), (30, 150, 165), (130, 205, 120), (255, 235, 70)))

MINUTIA_COLOUR: Colour = (0, 90, 255)
SINGULARITY_COLOUR: Colour = (215, 0, 215)
IMPORTED_COLOUR: Colour = (0, 200, 215)
CONFIDENCE_COLOURS: dict[str, Colour] = {
    "green": (0, 200, 60),
    "yellow": (255, 215, 0),
    "red": (255, 30, 30),
    "orange": (255, 130, 0),
}
SERIES_COLOURS: tuple[Colour, ...] = (
    *((0, 114, 178), (213, 94, 0), (0, 158, 115), (204, 121, 167), (230, 159, 0)),
    *((86, 180, 233), (140, 86, 75), (127, 127, 127), (148, 103, 189), (120, 140, 0)),
)
HEAT_COLOURS: tuple[Colour, ...] = ((10, 5, 60), (110, 25, 125), (210, 65, 80), (250, 155, 25), (252, 250, 165))


def level_table(palette: Palette) -> np.ndarray:
    """RGBA for each byte of a level map; transparent outside the ridge area."""
    table = np.zeros((256, 4), np.uint8)
    table[1 : LEVEL_COUNT + 1] = [(*colour, 255) for colour in palette.colours]
    return table


def heat_table() -> np.ndarray:
    stops = np.linspace(0, 255, len(HEAT_COLOURS))
    channels = [np.interp(range(256), stops, channel) for channel in zip(*HEAT_COLOURS, strict=True)]
    return np.stack([*channels, (np.arange(256) > 0) * 255], 1).astype(np.uint8)


def level_bounds(level: int) -> tuple[int, int]:
    return (level - 1) * BINS_PER_LEVEL + 1, level * BINS_PER_LEVEL


def level_range(level: int) -> str:
    return "{}–{}".format(*level_bounds(level))


def level_of(quality: float) -> int:
    return (min(max(round(quality), 1), BINS) - 1) // BINS_PER_LEVEL + 1
