"""Ridge features, in pixels of the original image: origin top left, y down, pixel centres at whole numbers."""

import math
from dataclasses import dataclass
from typing import Any, Literal

MinutiaType = Literal["ending", "bifurcation", "other"]
Point = tuple[float, float]


def towards(start: Point, angle: float, length: float) -> Point:
    radians = math.radians(angle)
    return start[0] + length * math.cos(radians), start[1] - length * math.sin(radians)


def direction(start: Point, end: Point) -> int:
    return round(math.degrees(math.atan2(start[1] - end[1], end[0] - start[0]))) % 360


@dataclass(frozen=True)
class Minutia:
    """`angle` is in degrees, anticlockwise from the right as seen on screen.

    An ending points back along its ridge; a bifurcation points between its branches.
    """

    x: float
    y: float
    angle: float
    type: MinutiaType
    confidence: float | None = None
    level: int | None = None

    def tail(self, length: float) -> tuple[float, float]:
        return towards((self.x, self.y), self.angle, length)


@dataclass(frozen=True)
class Singularity:
    """An `inferred` one was not seen: the flow around a gap in the ridges puts it there.

    `directions` are angles as a minutia's, if known: a core's out of its curve; a delta's up, left and right.
    """

    x: float
    y: float
    type: Literal["core", "delta"]
    inferred: bool = False
    directions: tuple[float, ...] = ()

    def to_record(self) -> dict[str, Any]:
        record = {"x": self.x, "y": self.y, "type": self.type}
        return {**record, "inferred": True} if self.inferred else record
