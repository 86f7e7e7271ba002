"""Writes one mark's features as the Extended Feature Set's fields."""

import math
from collections.abc import Iterable

import cv2
import numpy as np

from workstation.core.clarity import CELL_MM, Clarity
from workstation.core.description import Description
from workstation.core.errors import WorkstationError
from workstation.core.features import Decision, Features, Origin, Person
from workstation.core.minutia import Minutia, Point, Singularity
from workstation.formats.an2k import efs_codes
from workstation.formats.an2k.efs_codes import UNITS_PER_INCH, UNITS_PER_MM, Field
from workstation.formats.an2k.records import in_ascii, join_items

_LARGEST_REGION = 50_000
_MOST_CORNERS = 99
_CELL = round(CELL_MM * UNITS_PER_MM)
_LONGEST_NAME, _LONGEST_AFFILIATION = 40, 99


def require_reachable(pixels: float, ppi: int) -> None:
    if pixels * UNITS_PER_INCH / ppi > _LARGEST_REGION:
        raise WorkstationError("The Extended Feature Set reaches only 500 mm across an image. Outline the mark.")


class _Region:
    """The region of interest, in hundredths of a millimetre. Every other place is counted from its corner."""

    def __init__(self, polygon: Iterable[Point], ppi: int) -> None:
        self._units_per_pixel = UNITS_PER_INCH / ppi
        corners = np.rint(np.array(list(polygon)) * self._units_per_pixel).astype(np.int32)
        corners = np.array(list(dict.fromkeys(map(tuple, corners))))  # a corner may not be repeated
        self._offset, self._size = corners.min(0), np.ptp(corners, 0)
        self._corners = corners - self._offset
        tolerance = 1
        while len(self._corners) > _MOST_CORNERS:
            self._corners = cv2.approxPolyDP(self._corners, tolerance, closed=True)[:, 0]
            tolerance *= 2

    def field(self) -> str:
        return join_items([*self._size, *self._offset, "-".join(f"{x},{y}" for x, y in self._corners)])

    def place(self, point: Minutia | Singularity) -> list[int]:
        """One on the region's right or bottom edge is drawn in by a unit, as the standard demands."""
        place = np.rint(np.array([point.x, point.y]) * self._units_per_pixel) - self._offset
        return np.clip(place, 0, self._size - 1).astype(int).tolist()

    def clarity_field(self, clarity: Clarity) -> str:
        x, y = (
            (offset + (np.arange(math.ceil(side / _CELL)) + 0.5) * _CELL) / self._units_per_pixel
            for offset, side in zip(self._offset, self._size, strict=True)
        )
        digits = clarity.codes_at(x[None], y[:, None]) + np.uint8(ord("0"))
        return join_items(*([row.tobytes().decode()] for row in digits))


def _degrees(angle: float) -> int:
    return round(angle) % 360


def _singularities(features: Features, kind: str, region: _Region) -> str:
    points = [point for point in features.singularities if point.type == kind]
    return join_items(*([*region.place(point), *map(_degrees, point.directions)] for point in points))


def _minutiae(features: Features, region: _Region) -> str:
    codes = efs_codes.MINUTIA_CODES
    return join_items(*([*region.place(m), _degrees(m.angle), codes[m.type]] for m in features.minutiae))


def _description_fields(description: Description) -> dict[int, str]:
    known = description.tilt is not None
    orientation = (description.tilt, description.uncertainty) if known else (0, efs_codes.UNKNOWN_ORIENTATION)
    patterns = description.with_loops_as_shown().patterns
    return {
        Field.ORIENTATION: join_items(orientation),
        Field.POSITION: position_field(description),
        Field.PATTERN: join_items(*(efs_codes.PATTERN_CODES[pattern] for pattern in patterns)),
        Field.TONAL_REVERSAL: efs_codes.RIDGE_CODES.get(description.ridges, ""),
        Field.LATERAL_REVERSAL: efs_codes.MIRRORING_CODES.get(description.mirrored, ""),
    }


def position_field(description: Description) -> str:
    return join_items(*([position] for position in description.positions or [0]))


def _names(person: Person) -> list[str]:
    surname, given_name, affiliation = map(in_ascii, (person.surname, person.given_name, person.affiliation))
    return [surname[:_LONGEST_NAME], given_name[:_LONGEST_NAME], affiliation[:_LONGEST_AFFILIATION]]


def _origin(origin: Origin) -> list[str]:
    software = (in_ascii(name)[:_LONGEST_NAME] for name in (origin.vendor, origin.algorithm))
    return [origin.field, origin.method, *software, *_names(origin.person), origin.time]


def _decision(decision: Decision) -> str:
    complexity = "COMPLEX" if decision.is_complex else ""
    names = [name or efs_codes.UNKNOWN for name in _names(decision.person)]
    return join_items([efs_codes.VALUE_CODES[decision.value], *names, decision.time, "", complexity])


def efs_fields(features: Features, ppi: int) -> dict[int, str]:
    """The features must lie in their region, on an image that is reachable."""
    region = _Region(features.region, ppi)
    fields = {
        Field.REGION: region.field(),
        **_description_fields(features.description),
        Field.CORES: _singularities(features, "core", region),
        Field.DELTAS: _singularities(features, "delta", region),
        Field.MINUTIAE: _minutiae(features, region),
    }
    if features.clarity:
        fields[Field.CLARITY] = region.clarity_field(features.clarity)
        fields[Field.CLARITY_FORMAT] = join_items([_CELL, "UNC"])
    if features.decision:
        fields[Field.DECISION] = _decision(features.decision)
    written = {"ALL", *(str(number) for number, text in fields.items() if text)}
    fields[Field.ORIGINS] = join_items(*(_origin(origin) for origin in features.origins if origin.field in written))
    return fields
