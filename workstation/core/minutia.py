"""Ridge features, in pixels of the original image: origin top left, y down, pixel centres at whole numbers."""

import math
from dataclasses import dataclass
from typing import Any, Literal

MinutiaType = Literal["ending", "bifurcation", "other"]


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
        radians = math.radians(self.angle)
        return self.x + length * math.cos(radians), self.y - length * math.sin(radians)


@dataclass(frozen=True)
class Singularity:
    """An `inferred` one was not seen: the flow around a gap in the ridges puts it there."""

    x: float
    y: float
    type: Literal["core", "delta"]
    inferred: bool = False

    def to_record(self) -> dict[str, Any]:
        record = {"x": self.x, "y": self.y, "type": self.type}
        return {**record, "inferred": True} if self.inferred else record
