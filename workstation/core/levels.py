"""The five quality levels and every colour that stands for a result."""

from dataclasses import dataclass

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
COLOUR_BLIND = Palette(
    "colour-blind", ((50, 20, 80), (55, 85, 165), (30, 150, 165), (130, 205, 120), (255, 235, 70))
)

MINUTIA_COLOUR: Colour = (0, 90, 255)
SINGULARITY_COLOUR: Colour = (215, 0, 215)
IMPORTED_COLOUR: Colour = (0, 200, 215)
HEAT_COLOURS: tuple[Colour, ...] = ((10, 5, 60), (110, 25, 125), (210, 65, 80), (250, 155, 25), (252, 250, 165))


def level_bounds(level: int) -> tuple[int, int]:
    return (level - 1) * BINS_PER_LEVEL + 1, level * BINS_PER_LEVEL


def level_range(level: int) -> str:
    return "{}–{}".format(*level_bounds(level))


def level_of(quality: float) -> int:
    return (min(max(round(quality), 1), BINS) - 1) // BINS_PER_LEVEL + 1
