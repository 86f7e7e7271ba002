"""Every layer, from the bottom up. One entry in `LAYERS` serves the viewer, its menu, the report and the overlay."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from workstation.casework.marks import Outline
from workstation.core import levels, symbols
from workstation.drawing.scene import Scene
from workstation.drawing.shapes import Shape, Strokes, Tint

# The exported overlay, and the pictures on a mark's page.
Place = Literal["overlay", "original", "quality", "contribution", "opinion"]
_OUTLINE_COLOUR, _NEIGHBOUR_COLOUR, _UNPAIRED_COLOUR = (20, 20, 20), (130, 130, 130), (215, 0, 215)
_UNPAIRED_RING = 2.4  # in radii
_GREYS = np.array([(grey, grey, grey, 255 if grey else 0) for grey in range(256)], np.uint8)


@dataclass(frozen=True, eq=False)
class ColourKey:
    """Colours from left to right, with words spread evenly over them."""

    colours: np.ndarray
    words: list[str]


@dataclass(frozen=True)
class Layer:
    """One with a `key` has a switch in the viewer, while it `is_offered`. The others are always on."""

    name: str
    draw: Callable[[Scene], Iterator[Shape]]
    title: str = ""
    key: str = ""
    legend: str | Callable[[levels.Palette], ColourKey] = ""
    is_on: bool = True
    opacity: int = 100
    places: tuple[Place, ...] = ()
    is_offered: Callable[[Scene], bool] = lambda _scene: True


def _has_mix(scene: Scene) -> bool:
    return bool(scene.assessment and any(region.mix for region in scene.assessment.regions))


def _mixed(scene: Scene) -> Iterator[Shape]:
    for region in reversed(scene.assessment.regions) if scene.assessment else ():
        if region.mix:
            grey = region.mix.apply(scene.adjustments.network_input(scene.image(), region.box))
            values = np.maximum(grey >> 8, 1).astype(np.uint8)
            yield Tint(values, region.box, _GREYS, is_smooth=True, printed_side=1200)


def _levels(scene: Scene) -> Iterator[Shape]:
    if scene.assessment:
        maps = scene.assessment.maps
        yield Tint(maps.levels, maps.extent, levels.level_table(scene.palette), is_smooth=False, printed_side=800)


def _level_key(palette: levels.Palette) -> ColourKey:
    return ColourKey(np.array(palette.colours, np.uint8), list(map(levels.level_range, levels.LEVELS)))


def _heat(scene: Scene) -> Iterator[Shape]:
    if scene.assessment:
        maps = scene.assessment.maps
        yield Tint(maps.heat, maps.extent, levels.heat_table(), is_smooth=True, printed_side=320)


def _heat_key(_palette: levels.Palette) -> ColourKey:
    return ColourKey(levels.heat_table()[1:], ["least", "contribution", "most"])


def _imported(scene: Scene) -> Iterator[Shape]:
    yield Strokes(symbols.minutia_lines(scene.imported, scene.radius), levels.IMPORTED_COLOUR)


def _minutiae(scene: Scene) -> Iterator[Shape]:
    if found := scene.assessment:
        yield Strokes(symbols.minutia_lines(found.minutiae, scene.radius), levels.MINUTIA_COLOUR)
        yield Strokes(symbols.singularity_lines(found.singularities, scene.radius), levels.SINGULARITY_COLOUR)


def _markup(scene: Scene) -> Iterator[Shape]:
    if scene.markup:
        for name, colour in levels.CONFIDENCE_COLOURS.items():
            minutiae = [point.minutia for point in scene.markup.minutiae if point.colour == name]
            yield Strokes(symbols.minutia_lines(minutiae, scene.radius), colour, weight=1.3)


def _unpaired(scene: Scene) -> Iterator[Shape]:
    rings = [symbols.ring(point.x, point.y, scene.radius * _UNPAIRED_RING, corners=4) for point in scene.unpaired]
    yield Strokes(rings, _UNPAIRED_COLOUR)


def _closed(corners: Outline | np.ndarray) -> np.ndarray:
    return np.array([*corners, corners[0]])


def _neighbours(scene: Scene) -> Iterator[Shape]:
    around = [*map(_closed, scene.neighbours), *(_closed(box.corners) for box in scene.separate_marks)]
    yield Strokes(around, _NEIGHBOUR_COLOUR, weight=0.7)


def _outline(scene: Scene) -> Iterator[Shape]:
    if scene.outline:
        yield Strokes([_closed(scene.outline)], _OUTLINE_COLOUR, weight=0.7)


LAYERS = (
    Layer(
        "mixed",
        _mixed,
        title="As the model read it",
        key="X",
        legend="The model's own mix of the colour channels",
        is_on=False,
        places=("quality", "contribution"),
        is_offered=_has_mix,
    ),
    Layer(
        "levels", _levels, title="Quality map", key="Q", legend=_level_key, opacity=45, places=("overlay", "quality")
    ),
    Layer(
        "heat", _heat, title="Heat map", key="H", legend=_heat_key, is_on=False, opacity=60, places=("contribution",)
    ),
    Layer(
        "imported",
        _imported,
        title="Imported minutiae",
        key="I",
        legend="Turquoise: from the file or its template",
        is_offered=lambda scene: bool(scene.imported),
    ),
    Layer("minutiae", _minutiae, title="Minutiae", key="M", legend=symbols.KEY, places=("overlay", "quality")),
    Layer(
        "own",
        _markup,
        title="My minutiae",
        key="E",
        legend="Green, yellow or red by your confidence",
        places=("overlay", "opinion"),
        is_offered=lambda scene: scene.markup is not None,
    ),
    Layer("unpaired", _unpaired, places=("opinion",)),
    Layer("neighbours", _neighbours),
    Layer("outline", _outline, places=("original",)),
)


def shapes_in(place: Place, scene: Scene) -> Iterator[tuple[Shape, float]]:
    """Each with its opacity, from 0 to 1."""
    for layer in LAYERS:
        if place in layer.places:
            yield from ((shape, layer.opacity / 100) for shape in layer.draw(scene))
