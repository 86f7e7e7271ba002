"""The people whose prints a case holds, and those prints."""

from dataclasses import dataclass
from typing import Literal

from workstation.casework.source import SourceImage
from workstation.core.maps import Box
from workstation.core.scale import Scale
from workstation.formats.embedded import FINGERS_OF_SLAP

ROLES = {"elimination": "Elimination", "suspect": "Suspect"}
_DIGITS = ("thumb", "index", "middle", "ring", "little")
# By the position codes of ANSI/NIST-ITL.
FINGERS = {
    0: "Finger not known",
    **{position: f"Right {digit}" for position, digit in enumerate(_DIGITS, 1)},
    **{position: f"Left {digit}" for position, digit in enumerate(_DIGITS, 6)},
    11: "Right thumb, plain",
    12: "Left thumb, plain",
    13: "Right four fingers, plain",
    14: "Left four fingers, plain",
    15: "Both thumbs, plain",
}
FingerSource = Literal["record", "examiner", "place"]
FINGER_SOURCES = {"record": "from its record", "examiner": "set by an examiner", "place": "from its place on the card"}


@dataclass(frozen=True)
class Person:
    id: int
    name: str
    role: str

    def __str__(self) -> str:
        return f"{self.name} ({self.role})"


@dataclass(frozen=True)
class KnownPrint:
    """`box` is its part of the image. `quality` is the shipped model's, and None where there is no ridge detail."""

    id: int
    person: Person
    finger: int
    finger_source: FingerSource
    source: SourceImage
    box: Box
    scale: Scale | None
    quality: float | None
    is_removed: bool

    @property
    def finger_name(self) -> str:
        return FINGERS.get(self.finger, f"Position {self.finger}")

    @property
    def title(self) -> str:
        """Among one person's prints."""
        return self.finger_name if self.finger else f"Print {self.id}"

    @property
    def name(self) -> str:
        return f"{self.person.name}, {self.title.lower()}"

    @property
    def origin(self) -> str:
        return self.source.name if self.box == self.source.box else f"{self.source.name} at {self.box.x}, {self.box.y}"

    @property
    def quality_in_words(self) -> str:
        return "No ridge detail" if self.quality is None else f"{self.quality:.0f}"

    def may_show_the_finger_of(self, other: "KnownPrint") -> bool:
        own, others = (FINGERS_OF_SLAP.get(one.finger, {one.finger}) for one in (self, other))
        return bool(own & others) or not (self.finger and other.finger)
