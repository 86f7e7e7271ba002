"""Edits to what all examiners share: outlines, labels, exhibits, scales, and which marks are listed."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import ArrayLike

from workstation.casework import stored
from workstation.casework.audit import Entry, Key
from workstation.casework.edits.base import Change, Edit, MarkEdit, require_short, require_unchanged
from workstation.casework.edits.draft import Draft
from workstation.casework.marks import Mark, Outline
from workstation.casework.results import Assessed
from workstation.casework.view import View
from workstation.core.errors import CaseError, UsageError
from workstation.core.maps import Box
from workstation.core.scale import Scale

_SMALLEST_MARK = 16 * 16  # pixels
_SPLIT_MARGIN_MM = 1.5


def _within_image(mark: Mark, outline: ArrayLike) -> Outline:
    corners = np.clip(np.rint(outline), 0, (mark.source.width - 1, mark.source.height - 1)).astype(np.int32)
    if len(corners) < 3 or cv2.contourArea(cv2.convexHull(corners)) < _SMALLEST_MARK:
        raise UsageError("That outline encloses too little of the image to be a mark.")
    return corners.tolist()


def _require_untouched(mark: Mark, consequence: str) -> None:
    if mark.worked_on_by:
        raise CaseError(f"{mark.worked_on_by[0]} has worked on mark {mark.id}, so {consequence}")


@dataclass(frozen=True)
class AddMarks(MarkEdit):
    """New marks on this one's image, and of its exhibit."""

    outlines: Sequence[ArrayLike]
    action = "Add mark"

    def write_to(self, now: Mark, draft: Draft) -> None:
        labels = {other.label for other in draft.view.marks_on(now.image_id)}
        numbers = range(1, len(labels) + len(self.outlines) + 1)
        free = [label for number in numbers if (label := f"region {number}") not in labels]
        exhibit = now.exhibit.id if now.exhibit else None
        for outline, label in zip(self.outlines, free, strict=False):
            corners = _within_image(now, outline)
            draft.transaction.add(
                "mark", image=now.image_id, outline=corners, label=label, exhibit=exhibit, listed=True
            )

    def undoing(self, view: View, entries: Sequence[Entry]) -> list[Edit]:
        return [Remove(view.mark(entry.number)) for entry in entries if entry.field == "listed"]


@dataclass(frozen=True)
class _AddSeparateMarks(AddMarks):
    """`listed` are the marks that the image had, so that two people splitting it at once make no duplicates."""

    listed: list[int]
    action = "Split"

    def guard(self, view: View) -> None:
        super().guard(view)
        require_unchanged(self.listed, [other.id for other in view.marks_on(self.mark.image_id)])


def _is_same_mark(one: Box, other: Box) -> bool:
    """Each has the other's centre in it."""
    distance = np.abs(np.add(one[:2], np.divide(one[2:], 2)) - np.add(other[:2], np.divide(other[2:], 2)))
    return bool((2 * distance < np.minimum(one[2:], other[2:])).all())


def split(view: View, mark: Mark, assessed: Assessed) -> list[Edit]:
    """Lists the separate marks that are not listed yet. They replace `mark`, unless someone has worked on it."""
    if not assessed.separate_marks or not assessed.scale:
        raise CaseError(f"No separate marks were found on mark {mark.id}.")
    on_image, margin = view.marks_on(mark.image_id), _SPLIT_MARGIN_MM * assessed.scale.pixels_per_mm
    outlined = [other.box for other in on_image if other.outline and other.id != mark.id]
    outlines = [
        box.corners + np.sign(box.corners - box.corners.mean(0)) * margin
        for box in assessed.separate_marks
        if not any(_is_same_mark(box, other) for other in outlined)
    ]
    adding = _AddSeparateMarks(mark, outlines, [other.id for other in on_image])
    return [adding] if mark.worked_on_by else [adding, Remove(mark)]


@dataclass(frozen=True)
class Redraw(Change[Outline | None]):
    action = "Redraw outline"

    def read(self, mark: Mark) -> Outline | None:
        return mark.outline

    def check(self, now: Mark) -> None:
        _require_untouched(now, "its outline stays. Draw a new mark instead.")

    def write_to(self, now: Mark, draft: Draft) -> None:
        draft.set(now, "outline", _within_image(now, self.new) if self.new else None)


@dataclass(frozen=True)
class Remove(Change[bool]):
    """Takes the mark off the worklist, or with False puts it back. Its original stays in the case."""

    new: bool = True
    action = "Remove mark"

    def read(self, mark: Mark) -> bool:
        return mark.is_removed

    def check(self, now: Mark) -> None:
        if self.new:
            _require_untouched(now, "it stays on the worklist.")

    def write_to(self, now: Mark, draft: Draft) -> None:
        draft.set(now, "listed", not self.new)


@dataclass(frozen=True)
class Relabel(Change[str]):
    action = "Label"

    def read(self, mark: Mark) -> str:
        return mark.label

    def check(self, now: Mark) -> None:
        require_short(self.new)

    def write_to(self, now: Mark, draft: Draft) -> None:
        draft.set(now, "label", self.new)


@dataclass(frozen=True)
class SetScale(Change[Scale | None]):
    """For the mark's whole image. None goes back to the file's tag, or an estimate."""

    action: str = "Set resolution"

    def read(self, mark: Mark) -> Scale | None:
        return mark.set_scale

    def guard(self, view: View) -> None:
        super().guard(view)
        for mark in view.marks_on(self.mark.image_id):
            if mark.signed_by and self.new != mark.set_scale:
                raise CaseError(f"{mark.signed_by[0]} has signed mark {mark.id} at this image's scale, so it stays.")

    def write_to(self, now: Mark, draft: Draft) -> None:
        draft.transaction.set(Key("image", now.image_id, "scale"), stored.store_scale(self.new))


@dataclass(frozen=True)
class SetExhibit(Edit):
    """An empty `name` stands for no exhibit."""

    marks: Sequence[Mark]
    name: str
    action = "Set exhibit"

    def guard(self, view: View) -> None:
        require_short(self.name)
        for mark in self.marks:
            require_unchanged(mark.exhibit_name, view.mark(mark.id).exhibit_name)

    def write(self, draft: Draft) -> None:
        number = draft.exhibit_number(self.name)
        for mark in self.marks:
            draft.set(mark, "exhibit", number)

    def undoing(self, view: View, entries: Sequence[Entry]) -> list[Edit]:
        return [SetExhibit([view.mark(mark.id)], mark.exhibit_name) for mark in self.marks]
