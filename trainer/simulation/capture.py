"""The camera or scanner: light, focus, noise, compression and the edge of the picture."""

import cv2
import numpy as np

from trainer.simulation.fields import Random, blur, log_uniform, mix, noise, pick, ramp, streak, to_bytes, turned_grid


def capture(rng: Random, scene: np.ndarray, harm: float) -> np.ndarray:
    shape = scene.shape
    if rng.random() < 0.6:
        scene = scene * np.exp(noise(rng, shape, rng.uniform(90, 300)) * rng.uniform(0.03, 0.1 + 0.3 * harm))
    scene = blur(scene, rng.uniform(0.3, 0.9))
    if rng.random() < 0.4 * harm:
        soft = blur(scene, rng.uniform(1, 2.9))
        scene = mix(scene, soft, ramp(noise(rng, shape, 200), -1.5, 0.3))
    if rng.random() < 0.08 * harm:
        scene = streak(scene, rng.uniform(3, 9), rng.uniform(0, np.pi))
    if rng.random() < 0.85:
        sensor = noise(rng, shape, pick(rng, (1, 1, 1.5, 2.2)))
        scene = scene + sensor * log_uniform(rng, 0.003, 0.02 + 0.12 * harm)
    if rng.random() < 0.12:
        scene = scene + (scene - blur(scene, rng.uniform(1, 3))) * rng.uniform(0.5, 2)
    if rng.random() < 0.25:
        scene = (scene - scene.mean()) * rng.uniform(1, 2.5) + rng.uniform(0.4, 0.85)
    image = to_bytes(np.clip(scene, 0, 1) ** log_uniform(rng, 0.6, 1.7))
    if rng.random() < 0.25:
        quality = int(rng.uniform(60 - 50 * harm, 95))
        image = cv2.imdecode(cv2.imencode(".jpg", image, (cv2.IMWRITE_JPEG_QUALITY, quality))[1], 0)
    return image


def add_border(rng: Random, image: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A plain corner or side, as left by turning or padding a picture, and where the picture remains."""
    along, across = turned_grid(rng, image.shape)
    reach = min(image.shape) / 2
    kept = (along < reach * rng.uniform(0.4, 1)) & (np.abs(across) < reach * rng.uniform(0.7, 2))
    fill = pick(rng, (0, 255, 255, int(np.median(image[::4, ::4])), int(rng.integers(256))))
    return np.where(kept, image, np.uint8(fill)), kept
