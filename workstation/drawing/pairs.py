"""How paired points look, on screen and in the report."""

from collections.abc import Sequence
from dataclasses import dataclass

from workstation.casework.known.comparison import Pair
from workstation.casework.markup import LATE
from workstation.core import levels
from workstation.core.minutia import Point

KEY = "Violet: marked in the analysis. Orange: marked after known prints were shown. □ and M: paired by the machine."
_FROM_ANALYSIS = (150, 30, 220)


@dataclass(frozen=True)
class Marker:
    """One that `is_offer` is the machine's, and has not been taken up."""

    point: Point
    text: str
    colour: levels.Colour
    is_square: bool = False
    is_offer: bool = False


def markers(pairs: Sequence[Pair], on_mark: bool) -> list[Marker]:
    return [
        Marker(
            pair.on_mark if on_mark else pair.on_print,
            f"{number}M" if pair.by_machine else str(number),
            levels.CONFIDENCE_COLOURS[LATE] if pair.is_new else _FROM_ANALYSIS,
            is_square=pair.by_machine,
        )
        for number, pair in enumerate(pairs, 1)
    ]


def offer_markers(pairs: Sequence[Pair], on_mark: bool) -> list[Marker]:
    points = (pair.on_mark if on_mark else pair.on_print for pair in pairs)
    return [Marker(point, "", levels.MINUTIA_COLOUR, is_square=True, is_offer=True) for point in points]
