"""Fingermark quality assessment. These functions are the Python API; they load torch at their first call."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    import numpy as np

    from workstation.core.assessment import Assessment
    from workstation.core.minutia import Minutia
    from workstation.searching.api import Candidates, Source
    from workstation.searching.ranking import Gallery

__version__ = "0.2.0"
__all__ = ["assess", "prepare_prints", "search"]


def assess(
    image: "str | os.PathLike[str] | np.ndarray",
    ppi: float | None = None,
    *,
    index: int = 0,
    model: "str | os.PathLike[str] | None" = None,
    device: str | None = None,
) -> "Assessment":
    """Assess a file (its image number `index`) or an array. Without `ppi`, the tag and the ridges give the scale.

    Raises `workstation.core.errors.WorkstationError` for an unreadable file or a wrong argument.
    """
    from workstation.quality.api import assess_source

    return assess_source(image, ppi, index, None if model is None else os.fspath(model), device)


def search(
    mark: "Source",
    prints: "Source | Iterable[Source] | Gallery",
    *,
    top: int | None = None,
    ppi: float | None = None,
    prints_ppi: float | None = None,
    index: int = 0,
    minutiae: 'Sequence[Minutia] | Literal["imported"] | None' = None,
    mirror: bool = False,
    device: str | None = None,
) -> "Candidates":
    """Rank prints for a mark, best first. Each is a path, an array or an assessment; a print's path may be a folder.

    `ppi`, `index` and `minutiae` are the mark's. A score only ranks: it is no identification, nor the chance of one.
    """
    from workstation.searching import api
    from workstation.searching.ranking import Gallery

    prepared = api.prepare_mark(mark, ppi, index, minutiae, device)
    gallery = prints if isinstance(prints, Gallery) else api.prepare_gallery(prints, prints_ppi, False, None, device)
    return api.search_gallery(prepared, gallery, top, mirror)


def prepare_prints(
    prints: "Source | Iterable[Source]",
    *,
    ppi: float | None = None,
    slaps: bool = False,
    cache: "str | os.PathLike[str] | None" = None,
    device: str | None = None,
) -> "Gallery":
    """Read prints once, for any number of searches. `cache` names a file that keeps them for later runs too."""
    from workstation.searching.api import prepare_gallery

    return prepare_gallery(prints, ppi, slaps, None if cache is None else Path(cache), device)
