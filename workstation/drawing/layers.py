"""Every layer, from the bottom up. One entry in `LAYERS` serves the viewer, its menu, the report and the overlay."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from workstation.casework.marks import Outline
from workstation.core import clarity, levels, symbols
from workstation.core.features import Features
from workstation.drawing.scene import Scene
from workstation.drawing.shapes import Shape, Strokes, Tint

# The exported overlay, and the pictures on a mark's page.
Place = Literal["overlay", "original", "processed", "quality", "contribution", "opinion", "clarity", "earlier"]
_OUTLINE_COLOUR, _NEIGHBOUR_COLOUR, _UNPAIRED_COLOUR = (20, 20, 20), (105, 105, 105), (215, 0, 215)
_UNPAIRED_RING = 2.4  # in radii
_CLARITY_SAMPLES = 1200  # along a mark's longer side
_GREYS = np.array([(grey, grey, grey, 255 if grey else 0) for grey in range(256)], np.uint8)


@dataclass(frozen=True, eq=False)
class ColourKey:
    """Colours from left to right, with words spread evenly over them."""

    colours: np.ndarray
    words: list[str]


@dataclass(frozen=True)
class Layer:
    """One with a `key` has a switch in the viewer, while it `is_offered`. The others stay on, or off.

    Switching one on switches its `rival` off, whose colours would be taken for its own.
    """

    name: str
    draw: Callable[[Scene], Iterator[Shape]]
    title: str = ""
    key: str = ""
    legend: str | Callable[[levels.Palette], ColourKey] = ""
    is_on: bool = True
    opacity: int = 100
    places: tuple[Place, ...] = ()
    rival: str = ""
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


def _clarity(scene: Scene) -> Iterator[Shape]:
    if scene.markup and scene.markup.clarity:
        box = scene.box
        step = max(max(box.width, box.height) / _CLARITY_SAMPLES, 1)
        x = np.arange(box.x - 0.5 + step / 2, box.x + box.width - 0.5, step)
        y = np.arange(box.y - 0.5 + step / 2, box.y + box.height - 0.5, step)
        table = np.zeros((256, 4), np.uint8)
        table[1 : len(clarity.COLOURS) + 1] = [(*colour, 255) for colour in clarity.COLOURS]
        codes = scene.markup.clarity.codes_at(x[None], y[:, None])
        yield Tint(codes + np.uint8(1), box, table, is_smooth=False, printed_side=600)


def _clarity_key(_palette: levels.Palette) -> ColourKey:
    return ColourKey(np.array(clarity.COLOURS, np.uint8), ["none", "ridges", "flow", "minutiae", "edges", "pores"])


def _clarity_borders(painted: clarity.Clarity | None) -> Iterator[Shape]:
    for code, colour in enumerate(clarity.COLOURS):
        if painted and code:
            yield Strokes(painted.borders(code), colour, weight=0.6)


def _landmarks(features: Features, scene: Scene) -> list[np.ndarray]:
    """Cores, deltas, and which way is up."""
    lines, up = symbols.singularity_lines(features.singularities, scene.radius), features.description.up
    return lines if up is None else lines + symbols.up_arrow(scene.box, up)


def _imported(scene: Scene) -> Iterator[Shape]:
    yield from _clarity_borders(scene.imported.clarity)
    lines = symbols.minutia_lines(scene.imported.minutiae, scene.radius) + _landmarks(scene.imported, scene)
    yield Strokes(lines, levels.IMPORTED_COLOUR)


def _minutiae(scene: Scene) -> Iterator[Shape]:
    if found := scene.assessment:
        yield Strokes(symbols.minutia_lines(found.minutiae, scene.radius), levels.MINUTIA_COLOUR)
        yield Strokes(symbols.singularity_lines(found.singularities, scene.radius), levels.SINGULARITY_COLOUR)


def _markup(scene: Scene) -> Iterator[Shape]:
    if scene.markup:
        for name, colour in levels.CONFIDENCE_COLOURS.items():
            minutiae = [point.minutia for point in scene.markup.minutiae if point.colour == name]
            yield Strokes(symbols.minutia_lines(minutiae, scene.radius), colour, weight=1.3)
        yield Strokes(_landmarks(scene.markup.features, scene), levels.CONFIDENCE_COLOURS["green"], weight=1.3)


def _own_clarity_borders(scene: Scene) -> Iterator[Shape]:
    return _clarity_borders(scene.markup.clarity if scene.markup else None)


def _unpaired(scene: Scene) -> Iterator[Shape]:
    rings = [symbols.ring(point.x, point.y, scene.radius * _UNPAIRED_RING, corners=4) for point in scene.unpaired]
    yield Strokes(rings, _UNPAIRED_COLOUR)


def _closed(corners: Outline | np.ndarray) -> np.ndarray:
    return np.array([*corners, corners[0]])


def _neighbours(scene: Scene) -> Iterator[Shape]:
    around = [_closed(outline) for _, outline in scene.neighbours]
    around += [_closed(box.corners) for box in scene.separate_marks]
    labels = [label for label, _ in scene.neighbours]
    yield Strokes(around, _NEIGHBOUR_COLOUR, weight=0.7, names=labels)


def _outline(scene: Scene) -> Iterator[Shape]:
    if scene.outline:
        yield Strokes([_closed(scene.outline)], _OUTLINE_COLOUR, weight=1.2, names=[scene.label])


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
        "levels",
        _levels,
        title="Quality map",
        key="Q",
        legend=_level_key,
        opacity=45,
        places=("overlay", "quality"),
        rival="clarity",
    ),
    Layer(
        "heat", _heat, title="Heat map", key="H", legend=_heat_key, is_on=False, opacity=60, places=("contribution",)
    ),
    Layer(
        "clarity",
        _clarity,
        title="My clarity map",
        key="W",
        legend=_clarity_key,
        is_on=False,
        opacity=35,
        places=("clarity",),
        rival="levels",
        is_offered=lambda scene: bool(scene.markup and scene.markup.clarity),
    ),
    # Where there is no room for two maps, clarity is drawn as lines.
    Layer("clarity borders", _own_clarity_borders, is_on=False, places=("overlay", "earlier")),
    Layer(
        "imported",
        _imported,
        title="Imported markup",
        key="I",
        legend="Turquoise: from the file or its template",
        is_offered=lambda scene: bool(scene.imported),
    ),
    Layer("minutiae", _minutiae, title="Minutiae", key="M", legend=symbols.KEY, places=("overlay", "quality")),
    Layer(
        "own",
        _markup,
        title="My markup",
        key="E",
        legend="Green, yellow or red by your confidence",
        places=("overlay", "opinion", "earlier"),
        is_offered=lambda scene: scene.markup is not None,
    ),
    Layer("unpaired", _unpaired, places=("opinion",)),
    Layer("neighbours", _neighbours),
    Layer("outline", _outline, places=("original", "processed")),
)


def shapes_in(place: Place, scene: Scene) -> Iterator[tuple[Shape, float]]:
    """Each with its opacity, from 0 to 1."""
    for layer in LAYERS:
        if place in layer.places:
            yield from ((shape, layer.opacity / 100) for shape in layer.draw(scene))
