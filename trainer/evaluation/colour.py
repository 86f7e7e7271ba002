"""`python -m trainer.evaluation.colour DATA`: what the channel mix gains on printed paper, and what it risks."""

import argparse
import json
from collections.abc import Iterator, Sequence
from pathlib import Path

import cv2
import numpy as np

import workstation
from trainer.simulation import colour, deposit
from trainer.simulation.fields import Random, log_uniform, pick, ramp
from workstation.core.image import resized, to_grey

_UNSEEN_SETS = ("fvc2002_db1_b", "neurotech_uareu")
_SHAPE, _BARE_SHAPE, _PPI = (448, 400), (320, 320), 1000
_GOOD = 60
Figures = dict[str, float]


def _quality(image: np.ndarray, ppi: float | None = _PPI) -> float:
    """No ridge detail counts as 0."""
    return workstation.assess(image, ppi).quality or 0.0


def _residue(rng: Random, prints: Sequence[Path]) -> np.ndarray:
    grey = cv2.imread(str(pick(rng, prints)), cv2.IMREAD_GRAYSCALE).astype(np.float32)
    darkest, lightest = np.percentile(grey, (4, 80))
    centring = np.c_[np.eye(2), (np.array(_SHAPE[::-1]) - grey.shape[::-1]) // 2]
    return cv2.warpAffine(ramp(grey, lightest, darkest), centring, _SHAPE[::-1]) * deposit.contact(rng, _SHAPE, 0.2)


def marks(rng: Random, prints: Sequence[Path], inks: int, count: int) -> Figures:
    scores = []
    for number in range(count):
        development = colour.DEVELOPMENTS[number % len(colour.DEVELOPMENTS)]
        printed, plain = colour.printed_and_plain(rng, _residue(rng, prints), development, inks)
        scores.append([_quality(image) for image in (to_grey(printed), printed, to_grey(plain), plain)])
    grey, mixed, plain_grey, plain_mixed = np.array(scores).T
    change = np.abs(plain_mixed - plain_grey)[plain_grey >= _GOOD]
    return {
        "printed, in grey": grey.mean(),
        "printed, mixed": mixed.mean(),
        "plain": plain_mixed.mean(),
        "share within 4 of plain": (mixed >= plain_mixed - 4).mean(),
        "plain and good in grey: mean change": change.mean(),
        "plain and good in grey: share within 2": (change <= 2).mean(),
    }


def _bare_pages(rng: Random, count: int) -> Iterator[np.ndarray]:
    for number in range(count):
        yield colour.photograph(rng, colour.printed_page(rng, _BARE_SHAPE, 1 + number % 3).light())


def _bare_textures(rng: Random, textures: Sequence[Path], count: int) -> Iterator[np.ndarray]:
    for number in range(count):
        texture = cv2.imread(str(textures[number % len(textures)]), cv2.IMREAD_COLOR_RGB)
        side = int(min(texture.shape[:2]) * log_uniform(rng, 0.3, 1))
        top, left = (rng.integers(length - side + 1) for length in texture.shape[:2])
        yield resized(texture[top : top + side, left : left + side], 2 * _BARE_SHAPE[0] / side)


def refusals(images: Sequence[np.ndarray], ppi: float | None) -> Figures:
    figures: Figures = {}
    for name, shown in (("grey", map(to_grey, images)), ("colour", images)):
        scores = np.array([_quality(image, ppi) for image in shown])
        figures |= {f"{name}: refused": (scores == 0).mean(), f"{name}: highest": scores.max()}
    return figures


def measure(data: Path, count: int) -> dict[str, Figures]:
    rng = np.random.default_rng(27)
    prints = [path for name in _UNSEEN_SETS for path in sorted((data / "prints" / name).glob("*.png"))]
    figures = {f"marks on {inks} inks": marks(rng, prints, inks, count) for inks in (1, 2, 3)}
    bare = {
        "bare pages": list(_bare_pages(rng, 2 * count)),
        "bare textures": list(_bare_textures(rng, sorted((data / "surfaces").glob("*.jpg")), 2 * count)),
    }
    for name, images in bare.items():
        figures[name] = refusals(images, _PPI)
        figures[f"{name}, scale unknown"] = refusals(images, None)
    return figures


if __name__ == "__main__":
    parser = argparse.ArgumentParser("python -m trainer.evaluation.colour")
    parser.add_argument("data", type=Path, help="the folder that holds prints/ and surfaces/")
    parser.add_argument("--count", type=int, default=60, help="marks for each number of inks")
    options = parser.parse_args()
    print(json.dumps(measure(options.data, options.count), indent=1))
