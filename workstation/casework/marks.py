"""A mark at one moment, as one examiner may see it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, final

import cv2
import numpy as np

from workstation.casework import stored, stored_markup, verification
from workstation.casework.analysis import Analysis, Stamp, review_reason
from workstation.casework.source import SourceImage
from workstation.casework.store import Fields
from workstation.casework.verification import State, Verification
from workstation.core.features import Features
from workstation.core.image import MarkImage
from workstation.core.maps import Box
from workstation.core.scale import Scale

Outline = list[list[float]]


@dataclass(frozen=True)
class Exhibit:
    id: int
    name: str
    description: str = ""

    def __str__(self) -> str:
        return f"{self.name}: {self.description}" if self.description else self.name


@dataclass(frozen=True)
class Result:
    """The headline of a stored assessment. `quality` is None where there is no ridge detail."""

    quality: float | None
    model: str
    model_sha256: str
    time: str


def box_around(outline: Outline) -> Box:
    return Box(*cv2.boundingRect(np.rint(outline).astype(np.int32)))


@final
@dataclass(frozen=True, eq=False)
class Mark:
    """Until it `is_open`, the model's result, imported markup and other people's work are absent from it.

    That somebody has worked on it, and how far its verification has come, are never secret.
    """

    id: int
    examiner: str
    exhibit: Exhibit | None
    _is_case_open: bool
    _fields: Fields
    _image_fields: Fields
    _compared_by: tuple[str, ...]

    def _field(self, name: str) -> Any:
        return self._fields.get((name, ""))

    @property
    def image_id(self) -> int:
        return int(self._field("image"))

    @cached_property
    def source(self) -> SourceImage:
        return stored.read_source(self._image_fields["source", ""])

    @property
    def label(self) -> str:
        return self._field("label") or ""

    @property
    def name(self) -> str:
        return f"{self.source.name} · {self.label}" if self.label else self.source.name

    @property
    def exhibit_name(self) -> str:
        return self.exhibit.name if self.exhibit else ""

    @property
    def is_removed(self) -> bool:
        return not self._field("listed")

    @property
    def outline(self) -> Outline | None:
        """None where the mark is the whole image."""
        return self._field("outline")

    @cached_property
    def box(self) -> Box:
        return box_around(self.outline) if self.outline else self.source.box

    @property
    def set_scale(self) -> Scale | None:
        """One that a person typed or calibrated."""
        return stored.read_scale(self._image_fields.get(("scale", "")))

    @cached_property
    def was_disclosed(self) -> bool:
        """To this examiner by name, with the outline that it has now."""
        shown = self._fields.get(("disclosures", self.examiner), ())
        return any(stored.read_disclosure(one).opens(self.box) for one in shown)

    @property
    def is_open(self) -> bool:
        return self._is_case_open or self.was_disclosed

    # The examiner's own work

    @cached_property
    def analysis(self) -> Analysis:
        return stored.read_analysis(self.examiner, stored.own_fields(self._fields, self.examiner))

    @cached_property
    def inputs(self) -> str:
        """A result is this examiner's, and current, while it has this digest."""
        adjustments = self._fields.get(("adjustments", self.examiner)) or self._field("adjustments")
        return stored.digest_of_inputs(self.outline, stored.read_adjustments(adjustments), self.set_scale)

    def network_input(self, image: MarkImage) -> MarkImage:
        """The mark's box. What lies outside its outline is painted over."""
        box = self.box
        pixels = self.analysis.adjustments.network_input(image, box)
        if self.outline:
            corners = np.rint(self.outline).astype(np.int32) - box[:2]
            inside = cv2.fillPoly(np.zeros(pixels.shape[:2], np.uint8), [corners], 1)
            pixels = pixels.copy()
            pixels[inside == 0] = pixels[inside == 1].mean(0)
        return MarkImage(np.ascontiguousarray(pixels), image.tagged_ppi)

    # What is never secret

    @cached_property
    def _everyones(self) -> dict[str, Analysis]:
        names = sorted({examiner for _, examiner in self._fields if examiner})
        analyses = (stored.read_analysis(name, stored.own_fields(self._fields, name)) for name in names)
        return {analysis.examiner: analysis for analysis in analyses if not analysis.is_empty}

    @cached_property
    def _verifications(self) -> list[Verification]:
        return [stored.read_verification(one) for one in self._field("verifications") or ()]

    @cached_property
    def _assessment(self) -> stored.Json | None:
        return stored.read_latest(self._fields, "assessment", inputs=self.inputs)

    @property
    def is_assessed(self) -> bool:
        return self._assessment is not None

    @property
    def worked_on_by(self) -> list[str]:
        return list(dict.fromkeys([*self._everyones, *self._compared_by]))

    @property
    def signed_by(self) -> list[str]:
        return [name for name, analysis in self._everyones.items() if analysis.signature]

    @property
    def score_stamps(self) -> dict[str, list[Stamp]]:
        """Who has scored, and when."""
        return {name: [score.stamp for score in analysis.scores] for name, analysis in self._everyones.items()}

    @cached_property
    def state(self) -> State:
        if not any(field == "signatures" for field, _ in self._fields):  # most marks, so a long list sorts quickly
            return State.UNSIGNED
        return verification.state_of(self._everyones, self._verifications)

    @property
    def first_signer(self) -> str:
        return verification.first_signer(self._everyones)

    @property
    def awaits_my_verification(self) -> bool:
        return self.state is State.AWAITING and self.first_signer != self.examiner

    # What shows once it is open

    @cached_property
    def analyses(self) -> dict[str, Analysis]:
        """By examiner, this one included."""
        return {name: analysis for name, analysis in self._everyones.items() if self.is_open or name == self.examiner}

    @property
    def verifications(self) -> list[Verification]:
        return self._verifications if self.is_open else []

    @cached_property
    def result(self) -> Result | None:
        if not self.is_open or not (found := self._assessment):
            return None
        return Result(found["quality"], found["model"], found["model_sha256"], found["time"])

    @property
    def quality(self) -> float | None:
        return self.result.quality if self.result else None

    @property
    def review_reason(self) -> str:
        if self.state is State.VERIFIED:  # it has had its second look
            return ""
        return review_reason(list(self.analyses.values()), self.quality)

    @property
    def _imported(self) -> stored.Json:
        found = self._image_fields.get(("imported", "")) if self.is_open else None
        return found or {"minutiae": [], "note": ""}

    @cached_property
    def imported(self) -> Features:
        """Only what is in its box, since a neighbour on the same image may still be blind."""
        features = stored_markup.read_imported(self._imported)
        return features.within(self.box) if self.outline else features

    @property
    def imported_elsewhere(self) -> int:
        """How many of its image's imported points lie outside its box."""
        return len(stored_markup.read_imported(self._imported).points) - len(self.imported.points)

    @property
    def import_note(self) -> str:
        return str(self._imported["note"])
