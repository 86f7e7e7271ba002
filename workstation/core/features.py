"""The markup of one mark as it travels between systems, in the pixels of one image."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from statistics import fmean

from workstation.core.clarity import Clarity
from workstation.core.description import Description
from workstation.core.maps import Box
from workstation.core.minutia import Minutia, Point, Singularity


@dataclass(frozen=True)
class Person:
    surname: str = ""
    given_name: str = ""
    affiliation: str = ""


@dataclass(frozen=True)
class Decision:
    """A person's value decision. `time` is `YYYYMMDDhhmmssZ`, or whatever a file gave."""

    value: str
    person: Person
    time: str
    is_complex: bool = False


@dataclass(frozen=True)
class Origin:
    """How one `field` of the Extended Feature Set, or "ALL", was found: by the `method` AUTO, REV, EDIT or MAN."""

    field: str
    method: str
    vendor: str = ""
    algorithm: str = ""
    person: Person = Person()
    time: str = ""


@dataclass(frozen=True)
class Features:
    """`region` has the corners of a polygon around the one impression that they describe, if that is known."""

    minutiae: tuple[Minutia, ...] = ()
    singularities: tuple[Singularity, ...] = ()
    clarity: Clarity | None = None
    description: Description = Description()  # noqa: RUF009 (it is frozen)
    region: tuple[Point, ...] = ()
    decision: Decision | None = None
    origins: tuple[Origin, ...] = ()

    def __bool__(self) -> bool:
        return self != NO_FEATURES

    @property
    def points(self) -> list[Point]:
        return [(m.x, m.y) for m in self.minutiae] + [(s.x, s.y) for s in self.singularities]

    def keeping(self, is_kept: Callable[[Point], bool]) -> "Features":
        """With only some of its points."""
        return replace(
            self,
            minutiae=tuple(m for m in self.minutiae if is_kept((m.x, m.y))),
            singularities=tuple(s for s in self.singularities if is_kept((s.x, s.y))),
        )

    def within(self, box: Box) -> "Features":
        """What is said of the whole impression is kept only if its middle lies in `box`."""

        def is_inside(point: Point) -> bool:
            return box.overlaps(Box(round(point[0]), round(point[1]), 1, 1))

        inside = replace(self.keeping(is_inside), clarity=self.clarity and self.clarity.within(box), region=())
        places = self.points or self.region
        if places and not is_inside((fmean(x for x, _ in places), fmean(y for _, y in places))):
            inside = replace(inside, description=Description(), decision=None)
        return inside if replace(inside, origins=()) else NO_FEATURES

    def points_in_words(self) -> str:
        kinds = [point.type for point in self.singularities]
        counts = (
            (len(self.minutiae), "minutia", "minutiae"),
            (kinds.count("core"), "core", "cores"),
            (kinds.count("delta"), "delta", "deltas"),
        )
        return ", ".join(f"{count} {one if count == 1 else several}" for count, one, several in counts if count)


NO_FEATURES = Features()
