"""A mark or a print, prepared for comparison."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from workstation.core.assessment import NO_RIDGE_DETAIL, Assessment
from workstation.core.minutia import Minutia
from workstation.core.ridges import ANGLE, CELL, CONFIDENCE, KIND, Ridges, X, Y
from workstation.core.scale import STANDARD_PPI
from workstation.matching.descriptors import describe, surroundings
from workstation.matching.geometry import Grids, Texture, as_complex, degrees_of, directions_of, unit
from workstation.matching.weights import Weights, load_weights

FEWEST_MINUTIAE = 3
MOST_MINUTIAE = 1000
# Where there are this many, the least sure add time and little else.
_PLENTY, _LEAST_CONFIDENCE_AMONG_PLENTY = 72, 0.35
EXAMINER_CONFIDENCE = 0.85  # as high as the reader's goes
_EXAMINER_CLARITY = 0.4
_MARGIN = 3  # cells
_KINDS = {"ending": 1, "bifurcation": -1, "other": 0}
NO_RIDGES = Ridges((0, 0), (1, 1), np.zeros((1, 1, 4), np.int8), np.zeros((0, 5), np.float32))


@dataclass(frozen=True, eq=False)
class Template:
    """The arrays have an entry for each minutia of `ridges`. `marked` holds them too if they are an examiner's.

    `shortfall` says why there is too little to compare, and is otherwise empty.
    """

    ridges: Ridges
    places: np.ndarray
    directions: np.ndarray
    confidence: np.ndarray
    kinds: np.ndarray
    clarity: np.ndarray
    descriptors: np.ndarray
    marked: tuple[Minutia, ...] = ()
    shortfall: str = ""

    def __len__(self) -> int:
        return len(self.places)

    @property
    def to_original(self) -> np.ndarray:
        """The 3 x 3 matrix from the template's pixels to the original's."""
        (left, top), (across, down) = self.ridges.origin, self.ridges.zoom
        return np.array([[across, 0, left], [0, down, top], [0, 0, 1]])

    def minutia(self, number: int) -> Minutia:
        """In the original's pixels."""
        if self.marked:
            return self.marked[number]
        x, y, angle, confidence, kind = self.ridges.minutiae[number].tolist()
        x, y, _ = (self.to_original @ (x, y, 1)).round(1).tolist()
        return Minutia(x, y, round(angle, 1), "ending" if kind > 0 else "bifurcation", round(confidence, 3))


def make_template(
    assessment: Assessment, minutiae: Sequence[Minutia] | None = None, *, weights: Weights | None = None
) -> Template:
    """An examiner's `minutiae`, in the original's pixels, take the place of the machine's."""
    weights = weights or load_weights()
    if minutiae is not None and assessment.scale:
        zoom = assessment.scale.ppi / STANDARD_PPI
        width, height = assessment.size
        marked = tuple(one for one in minutiae if -1 < one.x < width and -1 < one.y < height)[:MOST_MINUTIAE]
        ridges = with_examiner_minutiae(assessment.ridges or replace(NO_RIDGES, zoom=(zoom, zoom)), marked)
        return replace(template_of(ridges, weights), marked=marked)
    if assessment.ridges:
        return template_of(most_useful(assessment.ridges), weights)
    if assessment.regions:
        shortfall = "This assessment is from an earlier release, and lacks the ridge flow. Assess the image again."
    elif minutiae:
        shortfall = "The image's resolution is unknown. Calibrate it first."
    else:
        shortfall = NO_RIDGE_DETAIL
    return replace(template_of(NO_RIDGES, weights), shortfall=shortfall)


def most_useful(ridges: Ridges) -> Ridges:
    count = max(_PLENTY, np.count_nonzero(ridges.minutiae[:, CONFIDENCE] >= _LEAST_CONFIDENCE_AMONG_PLENTY))
    return replace(ridges, minutiae=ridges.minutiae[: min(count, MOST_MINUTIAE)])


def places_and_directions(ridges: Ridges) -> tuple[np.ndarray, np.ndarray]:
    return as_complex(ridges.minutiae[:, X], ridges.minutiae[:, Y]), directions_of(ridges.minutiae[:, ANGLE])


def template_of(ridges: Ridges, weights: Weights) -> Template:
    places, directions = places_and_directions(ridges)
    confidence, kinds = ridges.minutiae[:, CONFIDENCE], ridges.minutiae[:, KIND]
    clarity = Grids([ridges.cells]).at(places[None]).clarity[0]
    descriptors = describe(surroundings(places, directions, confidence, ridges.cells), weights)
    shortfall = ""
    if len(places) < FEWEST_MINUTIAE:
        shortfall = (
            f"There is too little detail: comparing needs {FEWEST_MINUTIAE} minutiae, and this has {len(places)}."
        )
    return Template(ridges, places, directions, confidence, kinds, clarity, descriptors, shortfall=shortfall)


def mirror_image(ridges: Ridges) -> Ridges:
    """Left and right change places. The origin and zoom still lead back to the original."""
    width = ridges.cells.shape[1] * CELL
    texture = Texture.of(ridges.cells[:, ::-1])
    minutiae = ridges.minutiae.copy()
    minutiae[:, X] = width - minutiae[:, X]
    minutiae[:, ANGLE] = degrees_of(-directions_of(minutiae[:, ANGLE]).conj())
    (left, top), (across, down) = ridges.origin, ridges.zoom
    cells = texture._replace(flow=texture.flow.conj()).to_cells()
    return Ridges((left + width * across, top), (-across, down), cells, minutiae)


def with_examiner_minutiae(ridges: Ridges, marked: Sequence[Minutia]) -> Ridges:
    """The grid grows to hold them."""
    rows = [(one.x, one.y, one.angle, EXAMINER_CONFIDENCE, _KINDS[one.type]) for one in marked]
    minutiae = np.array(rows, np.float32).reshape(-1, 5)
    minutiae[:, :2] = (minutiae[:, :2] - ridges.origin) / ridges.zoom
    cells_of_minutiae = (minutiae[:, :2] // CELL).astype(int)
    left, top = -(cells_of_minutiae - _MARGIN).min(0, initial=0)
    right, bottom = (cells_of_minutiae + 1 + _MARGIN - ridges.cells.shape[1::-1]).max(0, initial=0)
    cells = np.pad(ridges.cells, ((top, bottom), (left, right), (0, 0)))
    minutiae[:, :2] += left * CELL, top * CELL
    moved = ridges.moved(-float(left) * CELL * ridges.zoom[0], -float(top) * CELL * ridges.zoom[1])
    return _with_flow_from_minutiae(replace(moved, cells=cells, minutiae=minutiae))


def _with_flow_from_minutiae(ridges: Ridges) -> Ridges:
    """Where the reader saw no ridges around a minutia, its direction gives the flow."""
    columns, rows = (ridges.minutiae[:, [X, Y]] // CELL).astype(int).T
    hints = np.zeros(ridges.cells.shape[:2], np.complex64)
    np.add.at(hints, (rows, columns), directions_of(ridges.minutiae[:, ANGLE]) ** 2)
    hints = cv2.GaussianBlur(hints[..., None].view(np.float32), (0, 0), 1.5).view(np.complex64)[..., 0]
    unread = (np.abs(hints) > 0.02) & ~ridges.cells.any(2)  # within about two and a half cells
    flow = unit(hints[unread]) / 2
    cells = ridges.cells.copy()
    cells[unread] = Texture(flow, np.full(len(flow), _EXAMINER_CLARITY), np.zeros(len(flow))).to_cells()
    return replace(ridges, cells=cells)
