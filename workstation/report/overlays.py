"""Maps laid over an image, as pixels."""

import io
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from PIL import Image

from workstation.core import levels, symbols
from workstation.core.assessment import Assessment
from workstation.core.files import write_whole
from workstation.core.image import MarkImage, to_eight_bits
from workstation.core.maps import Box
from workstation.core.scale import Scale

_OPACITY = 0.45
MAP_KINDS = ("levels", "contribution", "overlay")
_STRIP = 512


def _as_rgb(pixels: np.ndarray) -> np.ndarray:
    """A copy, of 8 bits."""
    shown = to_eight_bits(pixels)
    return cv2.cvtColor(shown, cv2.COLOR_GRAY2RGB) if shown.ndim == 2 else shown.copy()


def _tint(canvas: np.ndarray, values: np.ndarray, table: np.ndarray) -> np.ndarray:
    """Blends each value's colour into the RGB canvas, in place; zeros leave it alone."""
    for top in range(0, len(canvas), _STRIP):
        part, covering = canvas[top : top + _STRIP], values[top : top + _STRIP]
        colours = cv2.applyColorMap(covering, np.ascontiguousarray(table[:, None, :3]))
        cv2.copyTo(cv2.addWeighted(part, 1 - _OPACITY, colours, _OPACITY, 0), covering, part)
    return canvas


def _draw_lines(canvas: np.ndarray, lines: Sequence[np.ndarray], colour: levels.Colour, radius: float) -> None:
    fixed_point = [np.rint(line * 16).astype(np.int32) for line in lines]
    width = max(round(radius / 4), 1)
    for shade, thickness in (((255, 255, 255), width + 2), (colour, width)):
        cv2.polylines(canvas, fixed_point, False, shade, thickness, cv2.LINE_AA, 4)


def overlay(image: MarkImage, assessment: Assessment, palette: levels.Palette = levels.STANDARD) -> np.ndarray:
    """The quality map, minutiae, cores and deltas on the untouched image, at its own size."""
    canvas = _tint(_as_rgb(image.pixels), assessment.levels, levels.level_table(palette))
    radius = symbols.symbol_radius(assessment.scale and assessment.scale.ppi)
    _draw_lines(canvas, symbols.minutia_lines(assessment.minutiae, radius), levels.MINUTIA_COLOUR, radius)
    _draw_lines(canvas, symbols.singularity_lines(assessment.singularities, radius), levels.SINGULARITY_COLOUR, radius)
    return canvas


def encoded(picture: np.ndarray | Image.Image, scale: Scale | None, as_tiff: bool = False) -> bytes:
    """PNG or TIFF. Only a measured resolution is written into the file."""
    image = Image.fromarray(picture) if isinstance(picture, np.ndarray) else picture
    file = io.BytesIO()
    options: dict[str, Any] = {"compression": "tiff_lzw"} if as_tiff else {"compress_level": 1}
    if scale and scale.is_measured:
        options["dpi"] = scale.ppi, scale.ppi
    image.save(file, "TIFF" if as_tiff else "PNG", **options)
    return file.getvalue()


def save_maps(folder: Path, stem: str, image: MarkImage, assessment: Assessment) -> None:
    indexed = Image.fromarray(assessment.levels)
    indexed.putpalette(levels.level_table(levels.STANDARD)[:, :3].tobytes())
    pictures: list[np.ndarray | Image.Image] = [
        indexed,
        assessment.maps.draw_heat(Box(0, 0, *image.size)),
        overlay(image, assessment),
    ]
    for kind, picture in zip(MAP_KINDS, pictures, strict=True):
        write_whole(folder / f"{stem}.{kind}.png", encoded(picture, assessment.scale), make_folder=True)
