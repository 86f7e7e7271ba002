"""The Extended Feature Set's fields of Type-9, and its codes for what we name in words."""

from enum import IntEnum

from workstation.core.minutia import MinutiaType
from workstation.core.scale import MM_PER_INCH

UNITS_PER_MM = 100
UNITS_PER_INCH = MM_PER_INCH * UNITS_PER_MM
UNKNOWN = "UNKNOWN"  # for a name or a code that must be given
UNKNOWN_ORIENTATION = 180  # as an uncertainty


class Field(IntEnum):
    REGION = 300
    ORIENTATION = 301
    POSITION = 302
    PATTERN = 307
    CLARITY = 308
    CLARITY_FORMAT = 309
    TONAL_REVERSAL = 314
    LATERAL_REVERSAL = 315
    CORES = 320
    DELTAS = 321
    MINUTIAE = 331
    ORIGINS = 350
    DECISION = 353


MINUTIA_CODES: dict[MinutiaType, str] = {"ending": "E", "bifurcation": "B", "other": "X"}
PATTERN_CODES = {
    "arch": ("AU", ""),
    "plain_arch": ("AU", "PA"),
    "tented_arch": ("AU", "TA"),
    "left_loop": ("LS", ""),
    "right_loop": ("RS", ""),
    "whorl": ("WU", ""),
    "plain_whorl": ("WU", "PW"),
    "central_pocket": ("WU", "CP"),
    "double_loop": ("WU", "DL"),
    "accidental": ("WU", "AW"),
    "scar": ("SR", ""),
    "dissociated": ("DR", ""),
    "unclassifiable": ("UC", ""),
}
# Dark ridges on an unmirrored image are stated by leaving the fields out.
RIDGE_CODES = {"light": "N", "mixed": "P", "unknown": "U"}
MIRRORING_CODES = {"yes": "L", "possibly": "U"}
VALUE_CODES = {"identification": "VALUE", "exclusion": "LIMITED", "none": "NOVALUE", "not_a_print": "NONPRINT"}
