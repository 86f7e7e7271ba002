"""What stands behind `workstation.search` and `workstation.prepare_prints`."""

import os
import warnings
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Literal

import numpy as np

from workstation.core.assessment import Assessment
from workstation.core.errors import UnreadableFileError, UsageError
from workstation.core.minutia import Minutia
from workstation.formats.folders import find_images
from workstation.quality.api import image_of, user_scale
from workstation.quality.assess import assess_image
from workstation.quality.devices import on_all_cores
from workstation.searching.cache import open_cache
from workstation.searching.prepared import Prepared, as_mark, as_print
from workstation.searching.ranking import Candidate, Gallery, Ranking
from workstation.searching.reading import MarkReader, PrintReader, matcher_model, read_file

Source = str | os.PathLike[str] | np.ndarray | Assessment
_MOST_COLOUR_CHANNELS = 4


class Candidates(list[Candidate]):
    """Best first. `status` and `message` are those of the command's record, and say why a list is empty."""

    def __init__(self, ranking: Ranking) -> None:
        super().__init__(ranking.candidates)
        self.status, self.message, self.by_mark = ranking.mark.status, ranking.mark.message, ranking.by_mark


def _as_list(prints: Source | Iterable[Source]) -> list[Source]:
    if isinstance(prints, np.ndarray):
        is_stack = prints.ndim > 3 or (prints.ndim == 3 and prints.shape[2] > _MOST_COLOUR_CHANNELS)
        return list(prints) if is_stack else [prints]
    return [prints] if isinstance(prints, str | os.PathLike | Assessment) else list(prints)


def _read_prints(sources: Sequence[Source], reader: PrintReader, tell: Callable[[str], object]) -> list[Prepared]:
    def read(job: tuple[int, str | np.ndarray]) -> list[Prepared]:
        place, source = job
        if isinstance(source, str):
            return read_file(reader, tell, source)
        return [replace(reader.prepare(image_of(source)), index=place)]

    by_place: list[list[Prepared]] = [[] for _ in sources]
    jobs: list[tuple[int, str | np.ndarray]] = []
    for place, source in enumerate(sources):
        if isinstance(source, Assessment):
            by_place[place].append(replace(as_print(source), index=place))
        elif isinstance(source, str | os.PathLike):
            jobs += [(place, name) for name in find_images([os.fspath(source)], tell)]
        else:
            jobs.append((place, source))
    for images, (place, _) in zip(on_all_cores(read, jobs), jobs, strict=True):
        by_place[place] += images
    return [prepared for images in by_place for prepared in images]


def prepare_gallery(
    prints: Source | Iterable[Source], ppi: float | None, with_slaps: bool, cache: Path | None, device: str | None
) -> Gallery:
    """A file that was named and cannot be opened is an error. Whatever else is left out is a warning."""
    sources, remarks = _as_list(prints), list[str]()
    with open_cache(cache) as kept:
        reader = PrintReader(matcher_model(device), user_scale(ppi), with_slaps, kept)
        gallery = Gallery(_read_prints(sources, reader, remarks.append))
    named = {os.fspath(source) for source in sources if isinstance(source, str | os.PathLike)}
    for prepared in gallery.left_out:
        if prepared.file in named and not prepared.sha256:
            raise UnreadableFileError(f"{prepared.name}: {prepared.message}")
    for remark in [*remarks, *gallery.remarks()]:
        warnings.warn(remark, stacklevel=3)
    return gallery


def prepare_mark(
    mark: Source,
    ppi: float | None,
    index: int,
    minutiae: Sequence[Minutia] | Literal["imported"] | None,
    device: str | None,
) -> Prepared:
    if isinstance(mark, Assessment):
        if ppi is not None or isinstance(minutiae, str):
            raise UsageError("An assessment has its own resolution, and no imported minutiae. Give the image instead.")
        return as_mark(mark, minutiae)
    image = image_of(mark, index)
    if minutiae is not None and not isinstance(minutiae, str):
        return as_mark(assess_image(matcher_model(device), image, user_scale(ppi)), minutiae)
    if minutiae not in (None, "imported"):
        raise UsageError(f"'minutiae' takes a list of minutiae or \"imported\", not {minutiae!r}.")
    return MarkReader(matcher_model(device), user_scale(ppi), minutiae == "imported").prepare(image)


def search_gallery(mark: Prepared, gallery: Gallery, top: int | None, mirror: bool) -> Candidates:
    if top is not None and top < 1:
        raise UsageError("'top' must be 1 or more.")
    [ranking] = gallery.search([mark], top, mirror)
    return Candidates(ranking)
