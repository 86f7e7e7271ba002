"""A mark's box after its examiner's steps, as a lossless image with its scale."""

from pathlib import Path

import numpy as np

from workstation.casework.case import Case
from workstation.casework.marks import Mark
from workstation.core.errors import UsageError
from workstation.formats.lossless import lossless_bytes

_TIFF, _LOSSY = (".tif", ".tiff"), (".jpg", ".jpeg")


def processed_image(case: Case, listed: Mark, path: Path) -> tuple[bytes, list[str]]:
    """The file, as deep as the original and neither turned nor mirrored, and remarks for the user."""
    if path.suffix.lower() in _LOSSY:
        raise UsageError("JPEG would lose detail. Name the file .png or .tif.")
    mark, assessed = case.results.ready(listed)
    image, adjustments, scale = case.originals.image(mark), mark.analysis.adjustments, assessed.scale
    run = adjustments.eight_bits if image.pixels.dtype == np.uint8 else adjustments.apply
    ppi = scale.ppi if scale and scale.is_measured else None
    data = lossless_bytes(run(image, mark.box), ppi, as_tiff=path.suffix.lower() in _TIFF)
    if ppi:
        return data, []
    return data, [f"{mark.name} has no measured resolution, so the image has none. Calibrate it, or give --ppi."]
