"""An image's resolution, and where the figure came from."""

import math
from dataclasses import dataclass
from typing import Literal, final

from workstation.core.errors import UsageError

MM_PER_INCH = 25.4
STANDARD_PPI = 500
HIGHEST_CAMERA_TAG = 350  # cameras write 180 to 350 ppi, whatever they show
LOWEST_PPI, HIGHEST_PPI = 150, 10_000

ScaleSource = Literal["file", "user", "ruler", "estimated"]
_SOURCE_WORDS = {
    "file": "from the file",
    "user": "given by the user",
    "ruler": "calibrated on a ruler",
    "estimated": "estimated from the ridges",
}


@final
@dataclass(frozen=True)
class Scale:
    """`doubt` says why a file's tag was questioned or overruled."""

    ppi: float
    source: ScaleSource
    doubt: str = ""

    def __post_init__(self) -> None:
        if not LOWEST_PPI <= self.ppi <= HIGHEST_PPI:
            raise UsageError(f"A resolution of {self.ppi:.0f} ppi is outside {LOWEST_PPI} to {HIGHEST_PPI} ppi.")

    @classmethod
    def from_ruler(cls, start: tuple[float, float], end: tuple[float, float], millimetres: float) -> "Scale":
        return cls(round(math.dist(start, end) / millimetres * MM_PER_INCH, 1), "ruler")

    @classmethod
    def from_believable_tag(cls, ppi: float | None) -> "Scale | None":
        """Unchecked against the ridges, a tag as low as a camera's is not believed."""
        return cls(ppi, "file") if ppi and HIGHEST_CAMERA_TAG < ppi <= HIGHEST_PPI else None

    @property
    def is_estimated(self) -> bool:
        return self.source == "estimated"

    @property
    def is_measured(self) -> bool:
        """Fit to export: neither an estimate, nor a doubted tag, nor one that a camera writes whatever it shows."""
        if self.source == "file":
            return self.ppi > HIGHEST_CAMERA_TAG and not self.doubt
        return not self.is_estimated

    @property
    def pixels_per_mm(self) -> float:
        return self.ppi / MM_PER_INCH

    def __str__(self) -> str:
        words = f"{self.ppi:.0f} ppi, {_SOURCE_WORDS[self.source]}"
        if self.is_estimated:
            return f"about {words}"
        return words if self.is_measured else f"{words}, but not confirmed"


def estimates_in_words(estimated: int, images: int) -> str:
    words = f"The scale was estimated from the ridges for {estimated:,} of {images:,} images."
    return f"{words} Give the resolution if you know it." if estimated else words


def round_length(at_most_mm: float) -> float:
    """The longest of 1, 2, 5, 10... mm that fits, for a scale bar."""
    decade = 10.0 ** math.floor(math.log10(at_most_mm))
    return decade * max(step for step in (1, 2, 5) if step == 1 or step * decade <= at_most_mm)
