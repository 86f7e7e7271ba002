"""An image made ready for searching: the pieces of it that are compared, or why there are none."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal
from weakref import WeakKeyDictionary

import numpy as np

from workstation.core.assessment import Assessment
from workstation.core.maps import Box
from workstation.core.minutia import Minutia
from workstation.core.ridges import CELL, Ridges, X, Y
from workstation.core.scale import Scale
from workstation.matching import Template, make_template

Status = Literal["ok", "too_little_detail", "no_ridge_detail", "left_out", "error"]
_LARGEST_FINGER = 1000  # pixels at 500 ppi, or 51 mm: a rolled print with its second joint


@dataclass(frozen=True, eq=False)
class Piece:
    """`box` is that of one of the image's separate marks, or None for all of the image."""

    template: Template
    box: Box | None = None


@dataclass(frozen=True, eq=False)
class Prepared:
    """A mark or a print. Unless `status` is "ok" it has no pieces, and `message` says why.

    One that came from no file has its place among the arguments as its `index`.
    """

    status: Status
    message: str = ""
    pieces: tuple[Piece, ...] = ()
    scale: Scale | None = None
    file: str | None = None
    index: int = 0
    sha256: str | None = None

    @property
    def name(self) -> str:
        return image_name(self.file, self.index)


def image_name(file: str | None, index: int) -> str:
    if file is None:
        return f"Image {index}"
    return f"{file} [{index}]" if index else file


def _cut_out(ridges: Ridges, box: Box) -> Ridges:
    corners = (np.array([box[:2], (box.x + box.width, box.y + box.height)]) - ridges.origin) / ridges.zoom
    (left, top), (right, bottom) = np.rint(corners / CELL).clip(0).astype(int).tolist()
    minutiae = ridges.minutiae.copy()
    minutiae[:, [X, Y]] -= left * CELL, top * CELL
    cells = ridges.cells[top:bottom, left:right].copy()
    places = minutiae[:, [X, Y]]
    inside = ((places >= 0) & (places < np.multiply(cells.shape[1::-1], CELL))).all(1)
    moved = ridges.moved(left * CELL * ridges.zoom[0], top * CELL * ridges.zoom[1])
    return replace(moved, cells=cells, minutiae=minutiae[inside])


def _separate_pieces(assessment: Assessment) -> list[Piece]:
    if not assessment.ridges or len(assessment.regions) < 2:
        return []
    return [
        Piece(make_template(replace(assessment, ridges=_cut_out(assessment.ridges, region.box))), region.box)
        for region in assessment.regions
    ]


def _may_be_one_finger(assessment: Assessment) -> bool:
    if not assessment.ridges or len(assessment.regions) < 2:
        return True
    return max(assessment.ridges.cells.shape[:2]) * CELL <= _LARGEST_FINGER


def _prepared(assessment: Assessment, pieces: Sequence[Piece]) -> Prepared:
    usable = tuple(piece for piece in pieces if not piece.template.shortfall)
    status: Status = "ok"
    remarks = [assessment.scale.doubt if assessment.scale else "", assessment.note]
    if not usable:
        status = "too_little_detail" if assessment.regions else "no_ridge_detail"
        remarks.insert(0, pieces[0].template.shortfall)
    return Prepared(status, " ".join(filter(None, remarks)), usable, assessment.scale)


def as_mark(assessment: Assessment, minutiae: Sequence[Minutia] | None = None) -> Prepared:
    """Separate marks are searched one by one, and also together where they could be fragments of one finger."""
    if minutiae is not None:
        return _prepared(assessment, [Piece(make_template(assessment, minutiae))])
    whole = [Piece(make_template(assessment))] if _may_be_one_finger(assessment) else []
    return _prepared(assessment, [*whole, *_separate_pieces(assessment)])


_prints: WeakKeyDictionary[Assessment, Prepared] = WeakKeyDictionary()


def as_print(assessment: Assessment) -> Prepared:
    """A card or a slap is divided into its fingers. The result is kept for as long as the assessment is."""
    if assessment not in _prints:
        pieces = [Piece(make_template(assessment))] if _may_be_one_finger(assessment) else _separate_pieces(assessment)
        _prints[assessment] = _prepared(assessment, pieces)
    return _prints[assessment]
