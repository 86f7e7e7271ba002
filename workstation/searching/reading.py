"""Reads files of marks and of prints, on all cores. An image that cannot be read is kept, with the reason."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from workstation.core.crash_log import explain
from workstation.core.image import MarkImage
from workstation.core.progress import Progress, counted
from workstation.core.scale import Scale
from workstation.formats.embedded import FINGERS_OF_SLAP
from workstation.formats.images import ImageFile
from workstation.quality.assess import assess_image
from workstation.quality.devices import on_all_cores
from workstation.quality.library import shipped_model
from workstation.quality.model import Model, load_model
from workstation.searching.cache import CacheError, PrintCache
from workstation.searching.prepared import Prepared, as_mark, as_print

_IMPORTED = "The imported minutiae stood in for the machine's."
_NONE_IMPORTED = "No minutiae came with the image, so the machine's were used."


def matcher_model(device: str | None = None) -> Model:
    """Whichever model is active, the matcher reads ridges with the one that it was fitted to."""
    return load_model(shipped_model(), device)


@dataclass(frozen=True)
class MarkReader:
    """With `use_imported`, the minutiae that came with an image stand in for the machine's."""

    model: Model
    scale: Scale | None = None
    use_imported: bool = False

    def prepare(self, image: MarkImage) -> Prepared:
        assessment = assess_image(self.model, image, self.scale)
        if not self.use_imported:
            return as_mark(assessment)
        mark = as_mark(assessment, image.imported_minutiae or None)
        whose = _IMPORTED if image.imported_minutiae else _NONE_IMPORTED
        return replace(mark, message=f"{mark.message} {whose} {image.import_note}".strip())

    def prepare_from(self, file: ImageFile, index: int) -> Prepared:
        return self.prepare(file.image(index))


@dataclass(frozen=True)
class PrintReader:
    model: Model
    scale: Scale | None = None
    with_slaps: bool = False
    cache: PrintCache | None = None

    def prepare(self, image: MarkImage) -> Prepared:
        return as_print(assess_image(self.model, image, self.scale))

    def prepare_from(self, file: ImageFile, index: int) -> Prepared:
        if reason := self._why_not_a_print(file, index):
            return Prepared("left_out", reason)
        if not self.cache:
            return self.prepare(file.image(index))
        key = f"{file.sha256} {index} {self.model.info.sha256} {self.scale and self.scale.ppi}"
        return self.cache.get_or_make(key, lambda: self.prepare(file.image(index)))

    def _why_not_a_print(self, file: ImageFile, index: int) -> str:
        own, others = file.impression(index), map(file.impression, range(file.count))
        positions = (other.position for other in others if not other.is_latent)
        if own.is_latent and set(positions):
            return "marks that a transaction holds beside its prints"
        fingers = FINGERS_OF_SLAP.get(own.position)
        if fingers and not self.with_slaps and not own.is_latent and fingers.issubset(positions):
            return "slaps of fingers that their transaction also holds one by one"
        return ""


def read_file(reader: MarkReader | PrintReader, tell: Callable[[str], object], name: str) -> list[Prepared]:
    """`tell` is told what else the file holds."""
    try:
        file = ImageFile.open(Path(name))
    except Exception as error:
        return [Prepared("error", explain(error), file=name)]
    if file.remark:
        tell(f"{name}: {file.remark}")
    images = []
    for index in range(file.count):
        try:
            prepared = reader.prepare_from(file, index)
        except CacheError:
            raise
        except Exception as error:
            prepared = Prepared("error", explain(error))
        images.append(replace(prepared, file=name, index=index, sha256=file.sha256))
    return images


def read_files(
    reader: MarkReader | PrintReader, files: Sequence[str], tell: Callable[[str], object], progress: Progress
) -> list[Prepared]:
    title = "Reading marks" if isinstance(reader, MarkReader) else "Reading prints"
    by_file = counted(on_all_cores(partial(read_file, reader, tell), files), len(files), title, progress)
    return [prepared for images in by_file for prepared in images]
