"""What an examiner says of a mark as a whole."""

from dataclasses import dataclass, replace

UPRIGHT = 90
USUAL_UNCERTAINTY = 15
MOST_PATTERNS = 7
PATTERNS = {
    "arch": "Arch",
    "plain_arch": "Plain arch",
    "tented_arch": "Tented arch",
    "left_loop": "Left-slant loop",
    "right_loop": "Right-slant loop",
    "whorl": "Whorl",
    "plain_whorl": "Plain whorl",
    "central_pocket": "Central pocket loop",
    "double_loop": "Double loop",
    "accidental": "Accidental whorl",
    "scar": "Complete scar",
    "dissociated": "Dissociated ridges",
    "unclassifiable": "Unable to classify",
}
_MIRRORED_PATTERNS = {"left_loop": "right_loop", "right_loop": "left_loop"}
# By the codes of ANSI/NIST-ITL: all those that the Extended Feature Set allows on a hand.
POSITIONS = {
    0: "Unknown finger",
    20: "Unknown palm",
    18: "Finger or palm",
    1: "Right thumb",
    2: "Right index finger",
    3: "Right middle finger",
    4: "Right ring finger",
    5: "Right little finger",
    16: "Right extra digit",
    21: "Right full palm",
    26: "Right upper palm",
    25: "Right lower palm",
    22: "Right writer's palm",
    31: "Right interdigital",
    32: "Right thenar",
    33: "Right hypothenar",
    81: "Right carpal delta area",
    83: "Right full and writer's palm",
    85: "Right wrist bracelet",
    37: "Right grasp",
    29: "Right palm, other",
    6: "Left thumb",
    7: "Left index finger",
    8: "Left middle finger",
    9: "Left ring finger",
    10: "Left little finger",
    17: "Left extra digit",
    23: "Left full palm",
    28: "Left upper palm",
    27: "Left lower palm",
    24: "Left writer's palm",
    34: "Left interdigital",
    35: "Left thenar",
    36: "Left hypothenar",
    82: "Left carpal delta area",
    84: "Left full and writer's palm",
    86: "Left wrist bracelet",
    38: "Left grasp",
    30: "Left palm, other",
}
RIDGE_TONES = {
    "dark": "Dark",
    "light": "Light (reversed)",
    "mixed": "Reversed in part",
    "unknown": "Cannot tell",
}
_INVERTED_TONES = {"dark": "light", "light": "dark"}
MIRRORINGS = {"no": "No", "yes": "Yes", "possibly": "Possibly"}
_OPPOSITE_MIRRORINGS = {"no": "yes", "yes": "no"}


@dataclass(frozen=True)
class Description:
    """Whatever is empty or None is not stated.

    `up` is the angle towards the fingertip, as a minutia's. It, `ridges` and `mirrored` describe one image's pixels.
    `patterns` and `positions` are all that are thought possible, and describe the skin, however the image shows it.
    """

    up: float | None = None
    uncertainty: int = USUAL_UNCERTAINTY
    patterns: tuple[str, ...] = ()
    positions: tuple[int, ...] = ()
    ridges: str = ""
    mirrored: str = ""

    @property
    def tilt(self) -> int | None:
        """Degrees anticlockwise from upright, from -179 to 180."""
        return None if self.up is None else 180 - (180 - round(self.up - UPRIGHT)) % 360

    def inverted(self) -> "Description":
        """Of the image's negative."""
        return replace(self, ridges=_INVERTED_TONES.get(self.ridges, self.ridges))

    def in_a_mirror(self) -> "Description":
        """Of the mirrored image, but for `up`, which is placed like any other angle."""
        return replace(self, mirrored=_OPPOSITE_MIRRORINGS.get(self.mirrored, self.mirrored))

    def with_loops_as_shown(self) -> "Description":
        """A mirrored image slants a loop the other way. Doing this twice changes nothing."""
        if self.mirrored != "yes":
            return self
        return replace(self, patterns=tuple(_MIRRORED_PATTERNS.get(pattern, pattern) for pattern in self.patterns))

    def completed_by(self, other: "Description") -> "Description":
        oriented = other if self.up is None else self
        return Description(
            up=oriented.up,
            uncertainty=oriented.uncertainty,
            patterns=self.patterns or other.patterns,
            positions=self.positions or other.positions,
            ridges=self.ridges or other.ridges,
            mirrored=self.mirrored or other.mirrored,
        )

    def in_words(self) -> dict[str, str]:
        """By subject, and empty where nothing is stated."""
        return {
            "Orientation": self._orientation_in_words(),
            "Pattern": _either([name for key, name in PATTERNS.items() if key in self.patterns]),
            "Finger or palm": _either([name for key, name in POSITIONS.items() if key in self.positions]),
            "Ridges": RIDGE_TONES.get(self.ridges, ""),
            "Mirrored": MIRRORINGS.get(self.mirrored, ""),
        }

    def _orientation_in_words(self) -> str:
        if self.tilt is None:
            return ""
        sense = "anticlockwise" if self.tilt > 0 else "clockwise"
        turn = f"{abs(self.tilt)}° {sense} from upright" if self.tilt else "Upright"
        return f"{turn}, ±{self.uncertainty}°"


def _either(names: list[str]) -> str:
    return " or ".join(names).capitalize()
