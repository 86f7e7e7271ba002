"""What stands behind `workstation.assess`."""

import os
from pathlib import Path

import numpy as np

from workstation.core.assessment import Assessment
from workstation.core.errors import UnreadableFileError
from workstation.core.image import MarkImage
from workstation.core.scale import Scale
from workstation.formats import tones
from workstation.formats.images import ImageFile
from workstation.quality.assess import assess_image
from workstation.quality.model import load_model


def user_scale(ppi: float | None) -> Scale | None:
    return None if ppi is None else Scale(ppi, "user")


def image_of(source: str | os.PathLike[str] | np.ndarray, index: int = 0) -> MarkImage:
    if not isinstance(source, str | os.PathLike):
        return MarkImage(tones.plain(np.asarray(source)))
    try:
        return ImageFile.open(Path(source)).image(index)
    except UnreadableFileError as error:
        raise UnreadableFileError(f"{os.fspath(source)}: {error}") from error


def assess_source(
    source: str | os.PathLike[str] | np.ndarray, ppi: float | None, index: int, model: str | None, device: str | None
) -> Assessment:
    scale, image = user_scale(ppi), image_of(source, index)
    return assess_image(load_model(model, device), image, scale)
