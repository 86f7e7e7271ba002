"""The features that an examiner has drawn on a mark, in the original's pixels."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal

from workstation.core.clarity import Clarity
from workstation.core.description import Description
from workstation.core.features import Features
from workstation.core.minutia import Minutia, MinutiaType, Singularity

# Whose a point was before the examiner took it for their own.
Adopted = Literal["", "machine", "imported"]
LATE = "orange"  # of a minutia that was marked after known prints had been shown
_CONFIDENCES = {"green": 0.9, "yellow": 0.6, "red": 0.3, LATE: 0.6}
_ADOPTED_WORDS = {"machine": "adopted from the machine", "imported": "adopted from imported markup"}


@dataclass(frozen=True)
class ExaminerMinutia:
    """`colour` is the examiner's confidence, or else `LATE`."""

    x: float
    y: float
    angle: float
    type: MinutiaType = "ending"
    colour: str = "green"
    adopted: Adopted = ""

    @property
    def minutia(self) -> Minutia:
        return Minutia(self.x, self.y, self.angle, self.type, _CONFIDENCES[self.colour])


@dataclass(frozen=True)
class ExaminerSingularity(Singularity):
    adopted: Adopted = ""


MarkedPoint = ExaminerMinutia | ExaminerSingularity


def adopted_point(point: Minutia | Singularity, source: Adopted, colour: str) -> MarkedPoint:
    """Its type stays as it is, also where that is not known."""
    x, y = round(point.x, 1), round(point.y, 1)
    if isinstance(point, Minutia):
        return ExaminerMinutia(x, y, point.angle, point.type, colour, source)
    return ExaminerSingularity(x, y, point.type, directions=point.directions, adopted=source)


@dataclass(frozen=True)
class Markup:
    minutiae: tuple[ExaminerMinutia, ...] = ()
    singularities: tuple[ExaminerSingularity, ...] = ()
    clarity: Clarity | None = None
    description: Description = Description()  # noqa: RUF009 (it is frozen)

    def __bool__(self) -> bool:
        return self != Markup()

    @property
    def points(self) -> list[MarkedPoint]:
        return [*self.minutiae, *self.singularities]

    @property
    def features(self) -> Features:
        minutiae = tuple(point.minutia for point in self.minutiae)
        return Features(minutiae, self.singularities, self.clarity, self.description)

    def with_points(self, points: list[MarkedPoint]) -> "Markup":
        return replace(
            self,
            minutiae=tuple(point for point in points if isinstance(point, ExaminerMinutia)),
            singularities=tuple(point for point in points if isinstance(point, ExaminerSingularity)),
        )

    def adding(self, points: Iterable[MarkedPoint], reach: float) -> "Markup":
        """But not those within `reach` of one of their kind that is marked already."""

        def is_marked(point: MarkedPoint) -> bool:
            is_minutia = isinstance(point, ExaminerMinutia)
            alike = self.minutiae if is_minutia else [one for one in self.singularities if one.type == point.type]
            return any(math.dist((point.x, point.y), (one.x, one.y)) <= reach for one in alike)

        return self.with_points(self.points + [point for point in points if not is_marked(point)])

    def parts(self) -> dict[str, object]:
        """What each subject of `in_words` stands for: a point can move while the counts stay."""
        drawn = {"Minutiae": self.minutiae, "Cores and deltas": self.singularities, "Clarity": self.clarity}
        return {**self.description.in_words(), **drawn}

    def in_words(self, pixels_per_mm: float | None) -> dict[str, str]:
        """By subject, and empty where nothing is marked."""
        colours = [minutia.colour for minutia in self.minutiae]
        by_colour = ", ".join(f"{colours.count(colour)} {colour}" for colour in _CONFIDENCES if colour != LATE)
        if LATE in colours:
            by_colour += f", {colours.count(LATE)} {LATE} (marked after known prints were shown)"
        singularities = Features(singularities=self.singularities).points_in_words()
        return {
            "Minutiae": _with_adoptions(by_colour, self.minutiae) if self.minutiae else "",
            "Cores and deltas": _with_adoptions(singularities, self.singularities),
            **self.description.in_words(),
            "Clarity": self.clarity.areas_in_words(pixels_per_mm) if self.clarity else "",
        }


def _with_adoptions(words: str, points: Iterable[MarkedPoint]) -> str:
    sources = [point.adopted for point in points]
    adoptions = [f"{sources.count(source)} {how}" for source, how in _ADOPTED_WORDS.items() if source in sources]
    return "; ".join([words, *adoptions])
