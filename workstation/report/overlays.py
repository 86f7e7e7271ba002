"""Maps laid over an image, as pixels."""

import io
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from PIL import Image
from PIL.PngImagePlugin import PngInfo

from workstation.core import levels
from workstation.core.assessment import Assessment
from workstation.core.errors import UsageError
from workstation.core.files import Output
from workstation.core.image import MarkImage
from workstation.core.maps import Box
from workstation.core.output_kinds import PICTURE, SOFTWARE, Kind
from workstation.core.scale import Scale
from workstation.drawing.layers import shapes_in
from workstation.drawing.scene import Scene
from workstation.drawing.shapes import Strokes, Tint

MAP_KINDS = ("overlay", "contribution", "levels")  # the level map vouches for old maps, so it is replaced last
_STRIP, _FRACTION_BITS = 512, 4


def _tint(canvas: np.ndarray, tint: Tint, opacity: float) -> None:
    values = tint.over(Box(0, 0, canvas.shape[1], canvas.shape[0]))
    for top in range(0, len(canvas), _STRIP):
        part, covering = canvas[top : top + _STRIP], values[top : top + _STRIP]
        colours = cv2.applyColorMap(covering, np.ascontiguousarray(tint.table[:, None, :3]))
        cv2.copyTo(cv2.addWeighted(part, 1 - opacity, colours, opacity, 0), covering, part)


def _stroke(canvas: np.ndarray, strokes: Strokes, radius: float) -> None:
    fixed_point = [np.rint(line * 2**_FRACTION_BITS).astype(np.int32) for line in strokes.lines]
    width = max(round(radius / 4 * strokes.weight), 1)
    for shade, thickness in ((strokes.edge, width + 2), (strokes.colour, width)):
        cv2.polylines(canvas, fixed_point, False, shade, thickness, cv2.LINE_AA, _FRACTION_BITS)


def overlay(scene: Scene) -> np.ndarray:
    """The layers that belong in an overlay, on the whole untouched image at its own size."""
    image = scene.image()
    shown = image.tones.to_eight_bits(image.pixels)
    canvas = cv2.cvtColor(shown, cv2.COLOR_GRAY2RGB) if shown.ndim == 2 else shown.copy()
    for shape, opacity in shapes_in("overlay", scene):
        if isinstance(shape, Tint):
            _tint(canvas, shape, opacity)
        else:
            _stroke(canvas, shape, scene.radius)
    return canvas


def encoded(picture: np.ndarray | Image.Image, scale: Scale | None, as_tiff: bool = False) -> bytes:
    """PNG or TIFF. Only a measured resolution is written into the file."""
    image = Image.fromarray(picture) if isinstance(picture, np.ndarray) else picture
    file = io.BytesIO()
    options: dict[str, Any]
    if as_tiff:
        options = {"compression": "tiff_lzw", "software": SOFTWARE}
    else:
        options = {"compress_level": 1, "pnginfo": PngInfo()}
        options["pnginfo"].add_text("Software", SOFTWARE)
    if scale and scale.is_measured:
        options["dpi"] = scale.ppi, scale.ppi
    image.save(file, "TIFF" if as_tiff else "PNG", **options)
    return file.getvalue()


def _level_palette() -> bytes:
    return levels.level_table(levels.STANDARD)[:, :3].tobytes()


def _is_our_map(path: Path) -> bool:
    """Release 0.1.0 did not name itself in its maps. They are told by the palette of the level map beside them."""
    if PICTURE.recognises(path):
        return True
    level_map = path.with_name(f"{path.name.rsplit('.', 2)[0]}.levels.png")
    try:
        with Image.open(path, formats=["PNG"]) as picture, Image.open(level_map, formats=["PNG"]) as beside:
            is_unnamed = "Software" not in picture.info and "Software" not in beside.info
            return is_unnamed and picture.size == beside.size and bytes(beside.getpalette() or []) == _level_palette()
    except (OSError, Image.DecompressionBombError):
        return False


def _map_outputs(folder: Path, stem: str) -> list[Output]:
    return [Output(folder / f"{stem}.{name}.png", Kind(PICTURE.name, _is_our_map)) for name in MAP_KINDS]


def check_maps(folder: Path, stems: Sequence[str]) -> None:
    """Also makes the folder."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise UsageError(f"Cannot make the folder {folder}: {error.strerror}.") from error
    for stem in stems:
        for output in _map_outputs(folder, stem):
            output.check()


def save_maps(folder: Path, stem: str, image: MarkImage, assessment: Assessment) -> None:
    indexed = Image.fromarray(assessment.levels)
    indexed.putpalette(_level_palette())
    pictures: list[np.ndarray | Image.Image] = [
        overlay(Scene(lambda: image, Box(0, 0, *image.size), assessment.scale, assessment)),
        assessment.maps.draw_heat(Box(0, 0, *image.size)),
        indexed,
    ]
    for output, picture in zip(_map_outputs(folder, stem), pictures, strict=True):
        output.write(encoded(picture, assessment.scale))
