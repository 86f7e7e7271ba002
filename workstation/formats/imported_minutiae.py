"""Lays on an image the features that came with it, in its transaction or in a template beside it."""

from dataclasses import replace
from pathlib import Path

from workstation.core.description import Description
from workstation.core.errors import UnreadableFileError
from workstation.core.features import Features
from workstation.core.image import MarkImage
from workstation.core.minutia import Singularity
from workstation.formats import templates
from workstation.formats.an2k.features import INCITS, Type9, read_type_9
from workstation.formats.an2k.records import Record
from workstation.formats.an2k.type_9 import known_positions
from workstation.formats.resampling import Stretch


def noting(image: MarkImage, note: str) -> MarkImage:
    return replace(image, import_note=f"{image.import_note} {note}".strip())


def tells_of_a_loss(note: str) -> bool:
    """Whether an import note says that some markup could not be read."""
    return "not imported" in note.lower()


def _in_stretched_pixels(features: Features, stretch: Stretch) -> Features:
    def singularity(point: Singularity) -> Singularity:
        x, y = stretch.point(point.x, point.y)
        return replace(point, x=x, y=y)

    minutiae = tuple(map(stretch.minutia, features.minutiae))
    return replace(features, minutiae=minutiae, singularities=tuple(map(singularity, features.singularities)))


def _in_words(read: Type9, others: int) -> str:
    words = f"{read.features.points_in_words() or 'No minutiae'} from the Type-9 record ({read.convention})."
    if read.passed_over:
        words += f" Not imported: field {', '.join(f'9.{number}' for number in read.passed_over)}."
    if others:
        words += f" Further Type-9 records of this image were not imported: {others}."
    return words


def with_type_9(
    image: MarkImage, records: list[Record], ppi: float | None, stretch: Stretch, position: int
) -> MarkImage:
    """Of several, the first with minutiae. `position` is the image's own, for a record that gives none."""
    readable = []
    for record in records:
        try:
            readable.append(read_type_9(record, image.size[1], ppi))
        except UnreadableFileError as error:
            image = noting(image, f"The Type-9 minutiae were not imported. {error}")
    readable = sorted((read for read in readable if read.features), key=lambda read: not read.features.minutiae)
    if not readable:
        return noting(image, "The Type-9 record was not imported: it has no minutiae in a form that can be read.")
    read = readable[0]
    features = _in_stretched_pixels(read.features, stretch) if read.convention == INCITS else read.features
    description = features.description.completed_by(Description(positions=known_positions([position])))
    image = replace(image, imported=replace(features, description=description))
    return noting(image, _in_words(read, others=len(readable) - 1))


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
    image = replace(image, imported=Features(tuple(placed)))
    return noting(image, f"{len(view.minutiae)} minutiae from {beside.name} ({view.kind}{which}).")
