"""A second way to make marks, kept out of training so that a model can be measured on the unfamiliar.

It shares the placement of the print and the measurement of truth with the training recipe, and nothing else:
its surfaces are other photographs, and its damage is made by other operations.
"""

from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np
from scipy import fft

from trainer.simulation.fields import Random, Shape, log_uniform, pick, to_bytes
from trainer.simulation.marks import with_truth
from trainer.simulation.placement import place
from trainer.simulation.surfaces import grey_photograph
from trainer.simulation.truth import Mark

PHOTOGRAPHS = ("page", "coins", "moon", "immunohistochemistry", "retina", "hubble_deep_field", "clock", "cell")
_HERSHEY_FONTS = (cv2.FONT_HERSHEY_SCRIPT_SIMPLEX, cv2.FONT_HERSHEY_SIMPLEX, cv2.FONT_HERSHEY_TRIPLEX)


def _spectral_noise(rng: Random, shape: Shape, slope: float, elongation: float = 1) -> np.ndarray:
    """Noise whose amplitude falls as frequency to the power `slope`."""
    v, u = fft.fftfreq(shape[0])[:, None], fft.rfftfreq(shape[1])
    angle = rng.uniform(0, np.pi)
    along = u * np.cos(angle) + v * np.sin(angle)
    across = v * np.cos(angle) - u * np.sin(angle)
    amplitude = (np.hypot(along * elongation, across) + 0.004) ** -slope
    field = fft.irfft2(fft.rfft2(rng.standard_normal(shape)) * amplitude, shape)
    return ((field - field.mean()) / field.std()).astype(np.float32)


def _background(rng: Random, shape: Shape) -> np.ndarray:
    if rng.random() < 0.55:
        photograph = grey_photograph(pick(rng, PHOTOGRAPHS))
        centre = tuple(rng.uniform(0.3, 0.7) * side for side in photograph.shape[::-1])
        matrix = cv2.getRotationMatrix2D(centre, rng.uniform(0, 360), log_uniform(rng, 0.6, 2.5))
        matrix[:, 2] += np.array(shape[::-1]) / 2 - centre
        texture = cv2.warpAffine(photograph, matrix, shape[::-1], borderMode=cv2.BORDER_REFLECT)
        texture = (texture - texture.mean()) / (texture.std() + 4)
    else:
        texture = _spectral_noise(rng, shape, rng.uniform(0.4, 1.4), log_uniform(rng, 1, 30))
    lettering = np.zeros(shape, np.uint8)
    for _ in range(rng.poisson(2.5) if rng.random() < 0.45 else 0):
        words = "".join(rng.choice(list("abcdefghijklmnopqrstuvwxyz0123456789  "), 24))
        start = int(rng.integers(-80, shape[1] // 2)), int(rng.integers(shape[0]))
        size, weight = rng.uniform(0.7, 2.2), int(rng.integers(1, 5))
        cv2.putText(lettering, words, start, pick(rng, _HERSHEY_FONTS), size, 255, weight, cv2.LINE_AA)
    ground = rng.uniform(0.55, 0.9) + texture * log_uniform(rng, 0.03, 0.2)
    return (ground * (1 - lettering / 255 * rng.uniform(0.4, 0.95))).astype(np.float32)


def _outline(rng: Random, shape: Shape) -> np.ndarray:
    """A random polygon with a soft edge, less some holes."""
    radius = rng.uniform(55, 240)
    corners = radius * rng.uniform(0.7, 1.2, 9) * np.exp(2j * np.pi * (np.arange(9) + rng.random(9)) / 9)
    centre = np.array(shape[::-1]) / 2 + rng.normal(0, 25, 2)
    polygon = (np.stack([corners.real, corners.imag], 1) + centre).astype(np.int32)
    touched = cv2.fillPoly(np.zeros(shape, np.float32), [polygon], 1.0)
    for _ in range(rng.poisson(1.5)):
        hole = centre + rng.normal(0, radius / 2, 2), rng.uniform(15, 110, 2), rng.uniform(0, 180)
        cv2.ellipse(touched, hole, 0.0, -1)
    return cv2.GaussianBlur(touched, (0, 0), rng.uniform(3, 14))


def _photographed(rng: Random, scene: np.ndarray, damage: float) -> np.ndarray:
    zoom = 1 - rng.uniform(0, 0.55) * damage
    scene = cv2.resize(cv2.resize(scene, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA), scene.shape[::-1])
    photons = log_uniform(rng, 1500 - 1440 * damage, 4000)
    image = to_bytes(rng.poisson(np.maximum(scene, 0) * photons) / photons)
    if rng.random() < 0.4:
        settings = cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(25, 90))
        image = cv2.imdecode(cv2.imencode(".jpg", image, settings)[1], cv2.IMREAD_GRAYSCALE)
    return image


def simulate_mark(rng: Random, source: Path, _others: Sequence[Path], shape: Shape) -> Mark:
    damage = rng.random()
    placed = place(rng, source, shape, 1, True, rng.uniform(0, 4))
    ink = placed.ink * placed.area
    if rng.random() < 0.5 * damage:
        ink = pick(rng, (cv2.erode, cv2.dilate))(ink, cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3)))
    if rng.random() < 0.6 * damage:
        ink = ink * (_spectral_noise(rng, shape, rng.uniform(0.5, 1.1)) > rng.uniform(-1, 0.3))
    if rng.random() < 0.6 * damage:
        stroke = cv2.line(np.zeros((21, 21), np.float32), (10, 10), tuple(rng.integers(0, 21, 2).tolist()), 1.0)
        share = 1 / (1 + np.exp(-2.5 * _spectral_noise(rng, shape, 2.5)))
        ink = ink + (cv2.filter2D(ink, -1, stroke / stroke.sum()) - ink) * share
    touched = _outline(rng, shape)
    strength = log_uniform(rng, 0.8 - 0.68 * damage, 0.95) * np.exp(_spectral_noise(rng, shape, 2) * 0.5 * damage)
    image = _photographed(rng, _background(rng, shape) * (1 - np.minimum(ink * touched * strength, 0.95)), damage)
    dark_ridges = rng.random() < 0.75
    return with_truth(rng, image if dark_ridges else 255 - image, [(placed, touched)], dark_ridges, 1)


def simulate_bare_surface(rng: Random, shape: Shape) -> np.ndarray:
    image = _photographed(rng, _background(rng, shape), rng.random())
    return image if rng.random() < 0.75 else 255 - image
