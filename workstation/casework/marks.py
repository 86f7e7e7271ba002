"""A mark as it stands at one moment, read from the case's facts."""

import hashlib
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import PurePath
from typing import Any, final

import cv2
import numpy as np

from workstation.casework.audit import encode
from workstation.casework.records import ExaminerMinutia, Record, Score
from workstation.casework.store import Fields
from workstation.core.adjustments import Adjustments
from workstation.core.assessment import Assessment
from workstation.core.image import MarkImage
from workstation.core.maps import Box
from workstation.core.minutia import Minutia
from workstation.core.scale import Scale

TEXT_FIELDS = ("value", "complexity", "substrate", "development", "notes")
Outline = list[list[float]]


@dataclass(frozen=True)
class Source:
    """An image in an original file. `file` is the path as it was given; `index` one of its `count` images."""

    file: str
    sha256: str
    index: int
    count: int
    width: int
    height: int
    tagged_ppi: float | None

    @property
    def file_name(self) -> str:
        return PurePath(self.file.replace("\\", "/")).name

    @property
    def name(self) -> str:
        return f"{self.file_name} [{self.index + 1}/{self.count}]" if self.count > 1 else self.file_name


@final
@dataclass(frozen=True, eq=False)
class Mark:
    id: int
    image_id: int
    fields: Fields
    image_fields: Fields

    def _field(self, name: str, default: Any = None, examiner: str = "") -> Any:
        return self.fields.get((name, examiner)) or default

    @cached_property
    def source(self) -> Source:
        return Source(**self.image_fields["source", ""])

    @property
    def imported(self) -> tuple[list[Minutia], str]:
        stored = self.image_fields.get(("imported", "")) or {"minutiae": [], "note": ""}
        return [Minutia(**minutia) for minutia in stored["minutiae"]], stored["note"]

    @property
    def set_scale(self) -> Scale | None:
        """One that a person typed or calibrated."""
        stored = self.image_fields.get(("scale", ""))
        return Scale(**stored) if stored else None

    def scale(self, assessment: Assessment | None) -> Scale | None:
        return assessment.scale if assessment else self.set_scale or Scale.from_believable_tag(self.source.tagged_ppi)

    @property
    def label(self) -> str:
        return str(self._field("label", ""))

    @property
    def exhibit(self) -> str:
        return str(self.image_fields.get(("exhibit", "")) or "")

    @property
    def name(self) -> str:
        return f"{self.source.name} · {self.label}" if self.label else self.source.name

    @property
    def is_removed(self) -> bool:
        return not self._field("listed")

    @property
    def outline(self) -> Outline | None:
        """None where the mark is the whole image."""
        return self._field("outline")

    @property
    def box(self) -> Box:
        if self.outline:
            return Box(*cv2.boundingRect(np.rint(self.outline).astype(np.int32)))
        return Box(0, 0, self.source.width, self.source.height)

    @property
    def adjustments(self) -> Adjustments:
        return Adjustments(**self._field("adjustments", {}))

    @cached_property
    def inputs(self) -> str:
        """A digest of all that decides what the network sees. A result is current while this is unchanged."""
        seen = {
            name: value
            for name, value in asdict(self.adjustments.seen_by_network).items()
            if value != getattr(Adjustments, name)
        }
        scale = self.set_scale
        described = encode([self.outline, seen, scale and [scale.ppi, scale.source]])
        return hashlib.sha256(described.encode()).hexdigest()[:16]

    def results(self, kind: str) -> list[dict[str, Any]]:
        """Every stored "assessment" or "verdict", oldest first."""
        found: list[dict[str, Any]] = []
        while stored := self._field(f"{kind} {len(found) + 1}"):
            found.append(stored)
        return found

    @cached_property
    def assessment(self) -> dict[str, Any] | None:
        return next(
            (stored for stored in reversed(self.results("assessment")) if stored["inputs"] == self.inputs), None
        )

    def verdict(self, filter_sha256: str) -> dict[str, Any] | None:
        fitting = (
            v for v in self.results("verdict") if (v["inputs"], v["filter_sha256"]) == (self.inputs, filter_sha256)
        )
        return next(fitting, None)

    def was_revealed_to(self, examiner: str) -> bool:
        return bool(self._field("revealed", examiner=examiner))

    def record(self, examiner: str) -> Record:
        return Record(
            examiner,
            scores=tuple(Score(examiner, **score) for score in self._field("scores", (), examiner)),
            minutiae=tuple(ExaminerMinutia(**minutia) for minutia in self._field("minutiae", (), examiner)),
            **{name: self._field(name, "", examiner) for name in TEXT_FIELDS},
        )

    @cached_property
    def records(self) -> list[Record]:
        records = map(self.record, sorted({examiner for _, examiner in self.fields if examiner}))
        return [record for record in records if not record.is_empty]

    def network_input(self, image: MarkImage) -> MarkImage:
        """The mark's box. What lies outside its outline is painted over."""
        box = self.box
        pixels = self.adjustments.network_input(image, box)
        if self.outline:
            corners = np.rint(self.outline).astype(np.int32) - box[:2]
            inside = cv2.fillPoly(np.zeros(pixels.shape[:2], np.uint8), [corners], 1)
            pixels = pixels.copy()
            pixels[inside == 0] = pixels[inside == 1].mean(0)
        return MarkImage(np.ascontiguousarray(pixels), image.tagged_ppi)
