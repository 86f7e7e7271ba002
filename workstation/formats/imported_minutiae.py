"""Lays on an image the minutiae that came with it, in its transaction or in a template beside it."""

from dataclasses import replace
from pathlib import Path

from workstation.core.errors import UnreadableFileError
from workstation.core.image import MarkImage
from workstation.formats import templates
from workstation.formats.an2k.minutiae import IN_PIXELS, read_minutiae
from workstation.formats.an2k.records import Record
from workstation.formats.resampling import Stretch


def noting(image: MarkImage, note: str) -> MarkImage:
    return replace(image, import_note=f"{image.import_note} {note}".strip())


def with_type_9(image: MarkImage, records: list[Record], ppi: float | None, stretch: Stretch) -> MarkImage:
    for record in records:
        try:
            minutiae, convention = read_minutiae(record, image.size[1], ppi)
        except UnreadableFileError as error:
            image = noting(image, f"The Type-9 minutiae were not imported. {error}")
            continue
        if minutiae:
            placed = map(stretch.minutia, minutiae) if convention == IN_PIXELS else minutiae
            image = replace(image, imported_minutiae=tuple(placed))
            return noting(image, f"{len(minutiae)} minutiae from the Type-9 record ({convention}).")
    return noting(image, "The Type-9 record has no minutiae in a form that can be imported.")


def with_template(image: MarkImage, path: Path, stretch: Stretch) -> MarkImage:
    endings = [spelling for ending in templates.ENDINGS for spelling in (ending, ending.upper(), ending.title())]
    beside = next((other for other in map(path.with_suffix, endings) if other != path and other.is_file()), None)
    if not beside:
        return image
    try:
        if beside.stat().st_size > templates.MAX_BYTES:
            raise UnreadableFileError("It is too large to be a template.")
        data = beside.read_bytes()
        is_xyt = beside.suffix.lower() == ".xyt"
        views = [templates.read_xyt(data, stretch.stored[1])] if is_xyt else templates.read_record(data)
        if not views:
            raise UnreadableFileError("It holds no finger.")
        view = views[0]
        if view.size and all(view.size) and view.size not in (stretch.stored, stretch.size):
            raise UnreadableFileError("It was made from an image of another size, {} × {}.".format(*view.size))
    except (UnreadableFileError, OSError) as error:
        return noting(image, f"{beside.name} was not imported. {error}")
    which = f"; the first of {len(views)} views" if len(views) > 1 else ""
    placed = view.minutiae if view.size == stretch.size else map(stretch.minutia, view.minutiae)
    image = replace(image, imported_minutiae=tuple(placed))
    return noting(image, f"{len(view.minutiae)} minutiae from {beside.name} ({view.kind}{which}).")
