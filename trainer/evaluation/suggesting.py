"""`python -m trainer.evaluation.suggesting PRINTS`: what Suggest gains on patterned surfaces, and what it risks."""

import argparse
import json
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import cv2
import numpy as np

from trainer.evaluation.minutiae import minutia_accuracy, points_of
from trainer.points import values_at
from trainer.simulation import deposit, surfaces
from trainer.simulation.capture import capture
from trainer.simulation.fields import Random, Shape, log_uniform, mix, pick
from trainer.simulation.placement import place
from workstation.core.assessment import Assessment
from workstation.core.image import MarkImage, resized
from workstation.core.maps import Box
from workstation.core.scale import STANDARD_PPI, Scale
from workstation.processing.adjustments import Adjustments
from workstation.processing.local_steps import FLATTEN_MM, LOCAL_CONTRAST_MM, Flatten, LocalContrast
from workstation.processing.patterns import PATTERN_MM, RemovePatterns
from workstation.processing.picture import Picture
from workstation.processing.spectrum import Spectrum
from workstation.processing.step import Step
from workstation.processing.step_input import StepInput
from workstation.processing.tone_steps import Levels
from workstation.quality.assess import assess_image
from workstation.quality.model import load_model
from workstation.quality.suggesting import suggest_steps

Surface = Callable[[Random, Shape], np.ndarray]
PATTERNS: dict[str, Surface] = {
    "halftone": surfaces.halftone,
    "weave": surfaces.fabric,
    "ruled lines": surfaces.ruled_lines,
}
_SHAPE, _SCALE, _LEAST_DEPOSIT = (384, 320), Scale(STANDARD_PPI, "user"), 0.3


def patterned(rng: Random, surface: Surface, residue: np.ndarray) -> np.ndarray:
    """A photograph of faint ridges, dark or light, on a strong pattern."""
    is_dark = rng.random() < 0.75
    ground = (0.65 if is_dark else 0.35) + surface(rng, (len(residue), residue.shape[1])) * rng.uniform(0.08, 0.2)
    return capture(rng, mix(ground, float(not is_dark), residue * rng.uniform(0.15, 0.5)), 0.15)


def _assessed(pixels: np.ndarray, steps: tuple[Step, ...] = ()) -> Assessment:
    image = MarkImage(pixels)
    return assess_image(load_model(), MarkImage(Adjustments(steps).apply(image, Box(0, 0, *image.size))), _SCALE)


def _suggested(pixels: np.ndarray) -> tuple[Step, ...]:
    return suggest_steps(load_model().reader, pixels, MarkImage(pixels).tones, _SCALE)


def _suggested_blind(pixels: np.ndarray) -> tuple[Step, ...]:
    picture = Picture.of(MarkImage(pixels))
    return StepInput(picture, picture.box, _SCALE).plain_suggestion()


def _f1(results: Sequence[Assessment], truths: Sequence[np.ndarray]) -> float:
    return minutia_accuracy((points_of(one.minutiae), true) for one, true in zip(results, truths, strict=True))["f1"]


def marks(rng: Random, prints: Sequence[Path], surface: Surface, count: int) -> dict[str, float]:
    """The truth is every traced minutia that the finger left, whether or not the pattern hides it."""
    before, after, blind, truths = [], [], [], []
    for _ in range(count):
        placed, touched = place(rng, pick(rng, prints), _SHAPE, 1, True, 2), deposit.contact(rng, _SHAPE, 0.2)
        pixels = patterned(rng, surface, deposit.skin_impression(rng, placed, 0.3) * touched)
        truths.append(placed.points[values_at(touched * placed.traced, placed.points) > _LEAST_DEPOSIT])
        before.append(_assessed(pixels))
        after.append(_assessed(pixels, _suggested(pixels)))
        blind.append(_assessed(pixels, _suggested_blind(pixels)))
    return {
        "F1 before": _f1(before, truths),
        "F1 after": _f1(after, truths),
        "F1 after the steps that a blind examiner gets": _f1(blind, truths),
        "score before": float(np.mean([one.quality or 0 for one in before])),
        "score after": float(np.mean([one.quality or 0 for one in after])),
    }


def every_step(pixels: np.ndarray) -> dict[str, tuple[Step, ...]]:
    """Each as the window first offers it, for grey pixels at 500 ppi."""
    grey, per_mm = pixels / np.float32(255), _SCALE.pixels_per_mm
    return {
        "untouched": (),
        "levels": (Levels.spanning(grey),),
        "flatten": (Flatten(FLATTEN_MM * per_mm),),
        "local contrast": (LocalContrast(LOCAL_CONTRAST_MM * per_mm),),
        "all offered peaks": (RemovePatterns(PATTERN_MM * per_mm, Spectrum.of(grey, per_mm).peaks()),),
        "suggested": _suggested(pixels),
    }


def _bare(rng: Random, textures: Sequence[Path], count: int) -> Iterator[np.ndarray]:
    for _ in range(count):
        yield from (patterned(rng, surface, np.zeros(_SHAPE, np.float32)) for surface in PATTERNS.values())
    for path in textures:
        texture = cv2.imread(str(path), cv2.IMREAD_GRAYSCALE)
        side = int(min(texture.shape) * log_uniform(rng, 0.3, 1))
        yield resized(texture[:side, :side], _SHAPE[1] / side)


def bare_surfaces(rng: Random, textures: Sequence[Path], count: int) -> dict[str, object]:
    scores: dict[str, list[float]] = {}
    for pixels in _bare(rng, textures, count):
        for name, steps in every_step(pixels).items():
            scores.setdefault(name, []).append(_assessed(pixels, steps).quality or 0)
    return {
        name: {"scored": f"{np.count_nonzero(one)} of {len(one)}", "highest": max(one)} for name, one in scores.items()
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser("python -m trainer.evaluation.suggesting")
    parser.add_argument("prints", type=Path, nargs="+", help="traced prints (.npz), from the shipped model's recipe")
    parser.add_argument("--textures", type=Path, nargs="*", default=[], help="photographs of bare surfaces")
    parser.add_argument("--count", type=int, default=40, help="marks on each pattern, and half as many bare")
    parser.add_argument("--seed", type=int, default=16)
    options = parser.parse_args()
    generator = np.random.default_rng(options.seed)
    grounds = {**PATTERNS, "paper": surfaces.paper}
    figures: dict[str, object] = {
        name: marks(generator, options.prints, one, options.count) for name, one in grounds.items()
    }
    print(json.dumps({**figures, "bare": bare_surfaces(generator, options.textures, options.count // 2)}, indent=1))
