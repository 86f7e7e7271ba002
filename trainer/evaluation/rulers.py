"""`python -m trainer.evaluation.rulers`: how often the ruler finder is right, silent or wrong, on simulated scenes."""

import argparse
import json
import math
from collections import Counter

import cv2
import numpy as np

from trainer.evaluation.ruler_photographs import METRIC, NOT_METRIC, backdrop, lay_ruler, photographed
from trainer.simulation import clutter, colour, surfaces
from trainer.simulation.fields import Random, Shape, log_uniform, pick, to_bytes
from trainer.simulation.ridge_generator import generate_print
from workstation.core.scale import MM_PER_INCH
from workstation.processing.rulers import find_ruler

_PATCH, _MOST_TILT_DEGREES, _LEAST_SIDE_MM = (640, 640), 8, 25


def busy_scene(rng: Random, shape: Shape, ppi: float, ridges: np.ndarray) -> np.ndarray:
    """Printing, a texture, a barcode and a print."""
    texture = np.exp(pick(rng, surfaces.SURFACES)(rng, _PATCH) * 0.12) * (1 - 0.8 * clutter.barcode(rng, _PATCH))
    texture[: len(ridges), : ridges.shape[1]] *= ridges / 255
    light = colour.printed_page(rng, _PATCH, int(rng.integers(3))).light() * texture[..., None]
    return backdrop(to_bytes(light**0.6), shape, ppi)


def measure(count: int, shape: Shape, seed: int) -> dict[str, object]:
    rng = np.random.default_rng(seed)
    ridges = generate_print(rng)["image"]
    errors, nominal_errors, missed, mistaken = [], [], Counter[str](), Counter[str]()
    for number in range(count):
        ppi = log_uniform(rng, 300, min(4000, min(shape) / _LEAST_SIDE_MM * MM_PER_INCH))
        scene, tilt = busy_scene(rng, shape, ppi, ridges), rng.uniform(0, _MOST_TILT_DEGREES)
        decoy, name = list(NOT_METRIC)[number % len(NOT_METRIC)], list(METRIC)[number % len(METRIC)]
        other = scene.copy()
        lay_ruler(rng, other, ppi, NOT_METRIC[decoy], tilt)
        mistaken[decoy] += find_ruler(photographed(rng, other, ppi)) is not None
        to_mm = lay_ruler(rng, scene, ppi, METRIC[name], tilt)
        if ruler := find_ruler(photographed(rng, scene, ppi)):
            start, end = cv2.perspectiveTransform(np.array([[ruler.start, ruler.end]]), to_mm)[0]
            errors.append(abs(math.dist(start, end) / ruler.millimetres - 1))
            nominal_errors.append(abs(ruler.scale.ppi / ppi - 1))
        else:
            missed[f"{name} at {ppi:.0f} ppi"] += 1
    return {
        "rulers": count,
        "found": len(errors),
        "largest error along the ruler": max(errors),
        "within 1% of the scale at the ruler's centre": sum(error <= 0.01 for error in nominal_errors),
        "largest error from the scale at its centre": max(nominal_errors),
        "missed": list(missed),
        "taken for millimetres": mistaken,
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser("python -m trainer.evaluation.rulers")
    parser.add_argument("--count", type=int, default=60, help="photographs with a millimetre ruler, and without")
    parser.add_argument("--size", type=int, nargs=2, default=(6000, 4000), metavar=("WIDTH", "HEIGHT"))
    parser.add_argument("--seed", type=int, default=2)
    options = parser.parse_args()
    print(json.dumps(measure(options.count, (options.size[1], options.size[0]), options.seed), indent=1))
