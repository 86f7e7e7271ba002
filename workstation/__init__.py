"""Fingermark quality assessment. `assess` is the Python API; it loads torch at its first call."""

import os
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import numpy as np

    from workstation.core.assessment import Assessment

__version__ = "0.1.0"
__all__ = ["assess"]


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
