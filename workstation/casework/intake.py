"""Takes image files into a case. Each file is saved whole, with its scale and exhibit, or not at all."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import imagecodecs

from workstation.casework import looks, stored, stored_markup
from workstation.casework.audit import storable
from workstation.casework.case import Case
from workstation.casework.database import NOTHING_SAVED
from workstation.casework.edits.base import Edit, require_short
from workstation.casework.edits.draft import Draft
from workstation.casework.marks import Mark
from workstation.casework.source import SourceImage
from workstation.casework.view import View
from workstation.core.errors import CaseError, UnreadableFileError
from workstation.core.image import MarkImage, shrunk_to, to_eight_bits
from workstation.core.progress import Progress, counted, unwatched
from workstation.core.scale import Scale
from workstation.formats.images import ImageFile

THUMBNAIL_SIDE = 96


@dataclass
class Added:
    """What came of one file. `held` are its marks that the case had before, which are left as they were."""

    new: list[Mark] = field(default_factory=list)
    held: list[Mark] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)
    remark: str = ""

    @property
    def marks(self) -> list[Mark]:
        return self.held + self.new


@dataclass(frozen=True)
class _Image:
    source: SourceImage
    imported: stored.Json | None
    thumbnail: bytes


def _held(view: View, path: str, sha256: str) -> list[Mark]:
    return [mark for mark in view.marks_from(sha256) if mark.source.file_name == SourceImage.name_of(storable(path))]


@dataclass(frozen=True)
class _AddImages(Edit):
    """Those that are not held by now. An earlier release may have read a file otherwise, so its size must fit too."""

    data: bytes
    images: list[_Image]
    scale: Scale | None
    exhibit: str
    added: list[int] = field(default_factory=list)
    action = "Add image"

    def guard(self, view: View) -> None:
        require_short(self.exhibit)

    def write(self, draft: Draft) -> None:
        file, transaction = self.images[0].source, draft.transaction
        held = {(mark.source.index, mark.source.box) for mark in _held(draft.view, file.file, file.sha256)}
        new = [image for image in self.images if (image.source.index, image.source.box) not in held]
        if not new:
            return
        if draft.view.path:
            transaction.keep(self.data)
        exhibit, scale = draft.exhibit_number(self.exhibit), stored.store_scale(self.scale)
        for image in new:
            number = transaction.add(
                "image", source=stored.store_source(image.source), imported=image.imported, scale=scale
            )
            transaction.keep_thumbnail(number, image.thumbnail)
            self.added.append(transaction.add("mark", image=number, exhibit=exhibit, listed=True))


def _describe(case: Case, path: str, file: ImageFile, index: int, image: MarkImage) -> _Image:
    pixels = looks.hash_of_pixels(image.pixels)
    source = SourceImage(
        storable(path), file.sha256, index, file.count, *image.size, image.tagged_ppi, file.edition, pixels
    )
    case.originals.keep_decoded(source, image)
    if not case.path:
        looks.remember(pixels, source.box)
    imported = {**stored_markup.store_imported(image.imported), "note": image.import_note}
    thumbnail = imagecodecs.png_encode(to_eight_bits(shrunk_to(image.pixels, THUMBNAIL_SIDE)))
    return _Image(source, imported if image.import_note else None, bytes(thumbnail))


def _about_prints(case: Case, file: ImageFile, as_prints: set[int]) -> str:
    if as_prints:
        return f"Left out, since the case holds them as known prints: {len(as_prints)} of its {file.count} images."
    impressions = map(file.impression, range(file.count))
    if case.path and any(one.position and not one.is_latent for one in impressions):
        return "Its record calls some images prints. Add it as known prints, and those leave the worklist."
    return ""


def add_file(case: Case, path: str, scale: Scale | None = None, exhibit: str = "") -> Added:
    """One mark for each image in the file."""
    try:
        file = ImageFile.open(Path(path))
    except UnreadableFileError as error:
        return Added(failures=[f"{path}: {error}"])
    held = _held(case, path, file.sha256)
    known = {mark.source.index for mark in held if mark.source.edition == file.edition}
    as_prints = {one.source.index for one in case.known.prints() if one.source.sha256 == file.sha256}
    images, failures = [], []
    for index in sorted(set(range(file.count)) - known - as_prints):
        try:
            images.append(_describe(case, path, file, index, file.image(index)))
        except UnreadableFileError as error:
            failures.append(f"{path}: {error}" if file.count == 1 else f"{path} [{index + 1}/{file.count}]: {error}")
    adding = _AddImages(file.data, images, scale, exhibit)
    if images:
        case.apply(adding)
    held = [mark for mark in _held(case, path, file.sha256) if mark.id not in adding.added]
    remark = " ".join(filter(None, [file.remark, _about_prints(case, file, as_prints)]))
    return Added(list(map(case.mark, adding.added)), held, failures, remark and f"{path}: {remark}")


def add_files(
    case: Case, paths: Sequence[str], scale: Scale | None = None, exhibit: str = "", progress: Progress = unwatched
) -> Iterator[Added]:
    saved = 0
    for path in counted(paths, len(paths), "Opening", progress):
        try:
            added = add_file(case, path, scale, exhibit)
        except CaseError as error:
            if not saved:
                raise
            cause = str(error).removeprefix(NOTHING_SAVED).strip()
            raise CaseError(f"Files added and safe: {saved:,}. {path} and those after it were not. {cause}") from error
        saved += bool(added.new)
        yield added
