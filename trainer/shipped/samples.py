"""The sample marks that the program offers. None comes from a real finger."""

from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from trainer.simulation import clutter, deposit
from trainer.simulation.fields import Random, Shape, blur, clouds, grid, mix, noise, ramp, to_bytes
from trainer.simulation.prints import load_print
from trainer.simulation.ridge_generator import generate_print

_SHAPE = (512, 512)


def generated_print(work: Path, seed: int) -> Path:
    """A traced print, as the simulator takes it."""
    path = work / f"generated-{seed}_1.npz"
    work.mkdir(parents=True, exist_ok=True)
    np.savez(path, allow_pickle=False, **generate_print(np.random.default_rng(seed)))
    return path


def _ink(source: Path) -> np.ndarray:
    image = load_print(source).image
    return np.pad(ramp(image.astype(np.float32), 240, 50), ((0, 0), ((_SHAPE[1] - image.shape[1]) // 2,) * 2))


def _paper(rng: Random, shape: Shape) -> np.ndarray:
    return 0.84 + clouds(rng, shape, 6, 0.9) * 0.018 + noise(rng, shape, 220) * 0.03


def _powdered(rng: Random, source: Path, radius: float, harm: float) -> np.ndarray:
    """Clear near one spot, and fading and smeared away from it."""
    x, y = grid(_SHAPE)
    distance = np.hypot(x + 25, (y + 20) / 1.25) + clouds(rng, _SHAPE, 70) * radius * 0.16
    ink = _ink(source)
    smeared = mix(ink, blur(ink, 3.5), ramp(distance, radius * 0.35, radius * 1.5))
    ink = smeared * ramp(distance, radius * 1.4, radius / 2)
    return deposit.powder(rng, ink, harm) * ramp(distance, radius * 2.2, radius) * ramp(np.hypot(x, y), 255, 190)


def write_samples(folder: Path, work: Path) -> None:
    prints = [generated_print(work, seed) for seed in range(4)]
    rng = np.random.default_rng(3)
    writing = clutter.handwriting(np.random.default_rng(8), _SHAPE) * 0.75
    card = _paper(rng, (640, 1120))
    for left, source, radius in ((20, prints[3], 230), (590, prints[0], 115)):
        card[60:572, left : left + 512] *= 1 - 0.85 * _powdered(rng, source, radius, 0.3)
    card[580:620, 60:1060] = 0.96
    for millimetre in range(51):
        x = 68 + round(millimetre * 500 / 25.4)
        cv2.line(card, (x, 580), (x, 592 + 9 * (millimetre % 5 == 0) + 9 * (millimetre % 10 == 0)), 0.1, 2)
    scenes = {
        "clear-print": _paper(rng, _SHAPE) * (1 - 0.85 * _ink(prints[0])),
        "powdered-mark": _paper(rng, _SHAPE) * (1 - 0.8 * _powdered(rng, prints[1], 150, 0.55)) * (1 - writing),
        "faint-fragment": _paper(rng, _SHAPE) * (1 - 0.6 * _powdered(rng, prints[2], 42, 0.6)),
        "lift-card": card,
    }
    folder.mkdir(parents=True, exist_ok=True)
    for name, scene in scenes.items():
        Image.fromarray(to_bytes(blur(scene, 0.6))).save(folder / f"{name}.png", dpi=(500, 500), optimize=True)
