"""Simulated photographs of rulers, and of things that a ruler must not be taken for."""

from dataclasses import dataclass

import cv2
import numpy as np

from trainer.simulation.fields import Random, Shape, blur, noise, pick
from workstation.core.image import resized
from workstation.core.scale import MM_PER_INCH

_WIDTH_MM, _MOST_DRAWN = 16, 60  # pixels to a millimetre


@dataclass(frozen=True)
class Graduation:
    """`lengths` has, for every so many ticks, their length as a multiple of the shortest's; the first that fits."""

    pitch_mm: float
    lengths: dict[int, float]
    shortest_mm: tuple[float, float]


METRIC = {
    "millimetres": Graduation(1, {10: 2, 5: 1.5, 1: 1}, (1.8, 3.5)),
    "millimetres, fives like tens": Graduation(1, {5: 1.4, 1: 1}, (2, 4)),
    "half millimetres": Graduation(0.5, {20: 2.8, 10: 2.1, 2: 1.5, 1: 1}, (1.2, 2.2)),
}
NOT_METRIC = {
    "eighths of an inch": Graduation(MM_PER_INCH / 8, {8: 2.2, 4: 1.8, 2: 1.4, 1: 1}, (2.5, 4)),
    "sixteenths of an inch": Graduation(MM_PER_INCH / 16, {16: 3, 8: 2.4, 4: 1.9, 2: 1.4, 1: 1}, (1.8, 3)),
    "thirty-seconds of an inch": Graduation(MM_PER_INCH / 32, {16: 3, 8: 2.4, 4: 1.9, 2: 1.4, 1: 1}, (1.5, 2.5)),
    "tenths of an inch": Graduation(MM_PER_INCH / 10, {10: 2, 5: 1.5, 1: 1}, (2, 3.2)),
    "a comb": Graduation(1.2, {1: 1}, (3, 8)),
}


def _arm(rng: Random, graduation: Graduation, length_mm: float, per_mm: float) -> np.ndarray:
    """Its ink, from 0 to 1, with the ticks along the top edge."""
    x = (np.arange(round(length_mm * per_mm), dtype=np.float32) + 0.5) / per_mm - 2
    y = (np.arange(round(_WIDTH_MM * per_mm), dtype=np.float32)[:, None] + 0.5) / per_mm
    numbers = np.rint(x / graduation.pitch_mm).astype(int)
    fits = [numbers % every == 0 for every in graduation.lengths]
    lengths = np.select(fits, list(graduation.lengths.values())) * rng.uniform(*graduation.shortest_mm) * (numbers >= 0)
    thickness, margin = rng.uniform(0.1, 0.2), pick(rng, (0, 0, 1))
    across = np.clip((thickness / 2 - np.abs(x - numbers * graduation.pitch_mm)) * per_mm + 0.5, 0, 1)
    ink = across * np.clip((margin + lengths - y) * per_mm, 0, 1) * (y > margin)
    if margin:
        ink[np.abs(y[:, 0] - margin) < thickness / 2] = 1
    drawn, every = (ink * 255).astype(np.uint8), max(*graduation.lengths, 10) * graduation.pitch_mm
    for number in range(int(length_mm / every) + 1):
        corner = round((number * every + 1) * per_mm), round((margin + lengths.max() + 3.6) * per_mm)
        cv2.putText(drawn, str(number), corner, cv2.FONT_HERSHEY_SIMPLEX, per_mm / 8, 255, max(round(per_mm / 4), 1))
    return drawn


def ruler_face(rng: Random, graduation: Graduation, length_mm: float, per_mm: float, is_corner: bool) -> np.ndarray:
    """RGBA. A corner has a second arm that runs down from the first one's start."""
    ink = _arm(rng, graduation, length_mm, per_mm)
    cover = np.full_like(ink, 255)
    if is_corner:
        width, length = ink.shape
        blank = np.zeros((length, length), np.uint8)
        ink = np.block([[np.zeros((width, width), np.uint8), ink[::-1]], [ink[::-1].T, blank]])
        cover = np.pad(blank, (width, 0), constant_values=255)
    ground, mark = pick(rng, (((235,) * 3, 25), ((150,) * 3, 20), ((30,) * 3, 225), ((235, 205, 60), 30)))
    tones = np.linspace(ground, (mark,) * 3, 256).astype(np.uint8)
    return np.dstack([tones[ink], cover])


def lay_ruler(
    rng: Random, scene: np.ndarray, ppi: float, graduation: Graduation, tilt_degrees: float = 0
) -> np.ndarray:
    """Draws one on `scene`, at any angle and with `ppi` at its centre. Returns the map from pixels to millimetres."""
    height, width = scene.shape[:2]
    per_mm = ppi / MM_PER_INCH
    length_mm = min(rng.uniform(30, 100), 0.9 * min(height, width) / per_mm)
    drawn = min(2 * per_mm, _MOST_DRAWN)
    face = ruler_face(rng, graduation, length_mm, drawn, is_corner=rng.random() < 0.4)
    face = blur(face, 0.8) if drawn > 1.5 * per_mm else face
    to_mm = np.array([[1, 0, -face.shape[1] / 2], [0, 1, -face.shape[0] / 2], [0, 0, drawn]]) / drawn
    tilt, distance_mm = np.radians(tilt_degrees), 3 * width / per_mm
    tilted = np.array([[np.cos(tilt), 0, 0], [0, 1, 0], [np.sin(tilt) / distance_mm, 0, 1]])
    spare = np.maximum(np.array([width, height]) - 1.3 * length_mm * per_mm, 0)
    x, y = np.array([width, height]) / 2 + spare * rng.uniform(-0.4, 0.4, 2)
    to_pixels = np.array([[per_mm, 0, x], [0, per_mm, y], [0, 0, 1]]) @ _turn(rng) @ tilted @ _turn(rng)
    laid = cv2.warpPerspective(face, to_pixels @ to_mm, (width, height))
    cv2.copyTo(cv2.cvtColor(laid, cv2.COLOR_RGBA2RGB), cv2.compare(laid[..., 3], 128, cv2.CMP_GT), scene)
    return np.linalg.inv(to_pixels)


def _turn(rng: Random) -> np.ndarray:
    return np.vstack([cv2.getRotationMatrix2D((0, 0), rng.uniform(0, 360), 1), (0, 0, 1)])


def backdrop(patch: np.ndarray, shape: Shape, ppi: float) -> np.ndarray:
    """`patch`, in RGB at 500 ppi, mirrored until it fills the photograph."""
    height, width = (int(side * 500 / ppi) + 2 for side in shape)
    patch = resized(patch[:height, :width], ppi / 500)[: shape[0], : shape[1]]
    return cv2.copyMakeBorder(patch, 0, shape[0] - len(patch), 0, shape[1] - patch.shape[1], cv2.BORDER_REFLECT)


def photographed(rng: Random, scene: np.ndarray, ppi: float) -> np.ndarray:
    """With soft focus, noise and JPEG compression."""
    soft = blur(scene, max(rng.uniform(0.5, 0.9), ppi / 1000 * rng.uniform(0.5, 1.2)))
    grain = (np.dstack([noise(rng, (500, 500)) for _ in range(3)]) * rng.uniform(1, 6)).astype(np.int8)
    grain = cv2.copyMakeBorder(grain, 0, len(scene), 0, scene.shape[1], cv2.BORDER_WRAP)[500:, 500:]
    noisy = cv2.add(soft, np.ascontiguousarray(grain), dtype=cv2.CV_8U)
    return cv2.imdecode(cv2.imencode(".jpg", noisy, (cv2.IMWRITE_JPEG_QUALITY, 88))[1], cv2.IMREAD_COLOR)
