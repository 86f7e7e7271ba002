"""Takes known prints into a case. Each file is saved whole, with every print assessed, or not at all."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from workstation.casework import looks, stored, stored_assessment
from workstation.casework.audit import storable
from workstation.casework.case import Case
from workstation.casework.edits.base import Edit, require_unchanged
from workstation.casework.edits.draft import Draft
from workstation.casework.edits.people import require_finger, require_person
from workstation.casework.known import stored as forms
from workstation.casework.known.cards import find_prints
from workstation.casework.known.prints import FingerSource, KnownPrint
from workstation.casework.source import SourceImage
from workstation.casework.view import View, tidy_name
from workstation.core.assessment import Assessment
from workstation.core.errors import CaseError, UnreadableFileError, UsageError
from workstation.core.image import MarkImage
from workstation.core.maps import Box
from workstation.core.progress import Progress, counted, unwatched
from workstation.core.scale import Scale
from workstation.formats.images import ImageFile
from workstation.searching.prepared import as_print


@dataclass
class AddedPrints:
    """What came of one file."""

    prints: list[KnownPrint] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class _Print:
    source: SourceImage
    box: Box
    finger: int
    finger_source: FingerSource
    assessment: Assessment


def _held(view: View, sha256: str) -> list[KnownPrint]:
    return [known for known in view.known.prints() if known.source.sha256 == sha256]


@dataclass(frozen=True)
class _AddPrints(Edit):
    """The same images leave the worklist, if they were added as marks and nobody has worked on them."""

    data: bytes
    prints: list[_Print]
    name: str
    role: str
    added: list[int] = field(default_factory=list)
    action = "Add known prints"

    def guard(self, view: View) -> None:
        require_person(view, self.name, self.role)
        require_unchanged([], _held(view, self.prints[0].source.sha256))

    def write(self, draft: Draft) -> None:
        transaction, person = draft.transaction, draft.view.known.find_person(self.name)
        person_id = person.id if person else transaction.add(forms.PERSON, name=self.name, role=self.role)
        sha256 = transaction.keep(self.data)
        for one in self.prints:
            assessment = {
                "content": transaction.keep(stored_assessment.to_bytes(one.assessment)),
                "quality": one.assessment.quality,
                "scale": stored.store_scale(one.assessment.scale),
            }
            source, finger = stored.store_source(one.source), forms.store_finger(one.finger, one.finger_source)
            fields = {"person": person_id, "finger": finger, "source": source, "box": one.box, "listed": True}
            self.added.append(transaction.add(forms.PRINT, **fields, assessment=assessment))
        indexes = {one.source.index for one in self.prints}
        for mark in draft.view.marks_from(sha256):
            if mark.source.index in indexes and not mark.worked_on_by:
                draft.set(mark, "listed", False)


def _prints_in(
    case: Case, source: SourceImage, image: MarkImage, finger: int, said_by: FingerSource, scale: Scale | None
) -> list[_Print]:
    """An image of no stated finger is split, if it holds prints too far apart to be one."""
    whole = case.searcher.read_ridges(image, scale)
    found = {} if finger else find_prints(whole)
    if not found:
        return [_Print(source, source.box, finger, said_by, whole)]
    prints = []
    for box, position in found.items():
        part = case.searcher.read_ridges(MarkImage(np.ascontiguousarray(image.pixels[box.slices])), whole.scale)
        prints.append(_Print(source, box, position, "place", part.placed(box.x, box.y, image.size)))
    return prints


def _remarks(path: str, file: ImageFile, indexes: Sequence[int], prints: Sequence[_Print]) -> Iterator[str]:
    if file.remark:
        yield f"{path}: {file.remark}"
    if marks := file.count - len(indexes):
        yield f"{path}: {marks} of its {file.count} images left out, as the record calls them marks."
    if split := [one for one in prints if one.finger_source == "place"]:
        named = any(one.finger for one in split)
        fingers = "Their fingers follow their places on the card: check them." if named else "Set their fingers."
        yield f"{path}: split into {len(split)} prints. {fingers}"
    if blank := sum(not as_print(one.assessment).pieces for one in prints):
        yield f"{path}: too little ridge detail to be searched in {blank} of {len(prints)} prints."


def add_known(
    case: Case,
    path: str,
    name: str,
    role: str = "",
    finger: int = 0,
    scale: Scale | None = None,
    progress: Progress = unwatched,
) -> AddedPrints:
    """A person whom the case knows needs no `role`. `finger` serves for a single image whose file names none."""
    if not case.path or case.is_read_only:
        raise CaseError("Known prints can be added only to a case that is saved, and not read-only.")
    name = tidy_name(name)
    require_person(case, name, role)
    require_finger(finger)
    try:
        file = ImageFile.open(Path(path))
    except UnreadableFileError as error:
        return AddedPrints(failures=[f"{path}: {error}"])
    if held := _held(case, file.sha256):
        if held[0].person == case.known.find_person(name):
            return AddedPrints(remarks=[f"{path} is in the case already, and was not added again."])
        return AddedPrints(failures=[f"{path} is in the case already, as the prints of {held[0].person.name}."])
    indexes = [index for index in range(file.count) if not file.impression(index).is_latent]
    if not indexes:
        return AddedPrints(failures=[f"{path} holds only marks, by its own record, and no known print."])
    if finger and len(indexes) > 1:
        raise UsageError(f"{path} holds {len(indexes)} images, so one finger cannot be given for it.")
    prints, failures = [], []
    for index in counted(indexes, len(indexes), f"Reading {Path(path).name}", progress):
        try:
            image = file.image(index)
        except UnreadableFileError as error:
            failures.append(f"{path} [{index + 1}/{file.count}]: {error}" if file.count > 1 else f"{path}: {error}")
            continue
        pixels = looks.hash_of_pixels(image.pixels)
        source = SourceImage(
            storable(path), file.sha256, index, file.count, *image.size, image.tagged_ppi, file.edition, pixels
        )
        position = finger or file.impression(index).position
        prints += _prints_in(case, source, image, position, "examiner" if finger else "record", scale)
    adding = _AddPrints(file.data, prints, name, role)
    if prints:
        case.apply(adding)
    return AddedPrints(list(map(case.known.print, adding.added)), list(_remarks(path, file, indexes, prints)), failures)
