"""What is still visible of a print in the finished image. Nothing else is taught."""

from dataclasses import dataclass

import cv2
import numpy as np

from trainer.simulation.fields import blur, ramp
from workstation.quality.contrast import local_mean

CELL = 8


@dataclass(frozen=True)
class Mark:
    """A simulated image and its truth. The fields have one value for each cell of 8 x 8 pixels.

    `clarity` is the local correlation of the image with the true ridges, `flow` the cosine and sine of
    twice the ridge orientation, and `traced` where that is known, visible or not. `ridges` is the true
    pattern at full size, from -1 in the furrows to 1 on the ridges. `points` are the visible minutiae, each
    with its visibility as its confidence; `deposited` are all that the finger left, however faint.
    """

    image: np.ndarray
    clarity: np.ndarray
    flow: np.ndarray
    traced: np.ndarray
    ridges: np.ndarray
    points: np.ndarray
    deposited: np.ndarray
    dark_ridges: bool
    zoom: float


def agreement(image: np.ndarray, ridges: np.ndarray) -> np.ndarray:
    """Local correlation between a contrast-normalised image and a ridge pattern."""
    seen = blur(image, 0.9)
    true = blur(ridges, 0.9) - local_mean(ridges, 11)
    # The floor stops flat regions from correlating by way of their last trace of contrast.
    spread = (local_mean(seen * seen, 19) + 0.02) * (local_mean(true * true, 19) + 0.002)
    return local_mean(seen * true, 19) / np.sqrt(spread)


def visible_clarity(image: np.ndarray, ridges: np.ndarray, present: np.ndarray) -> np.ndarray:
    """Agreement where the finger touched. A texture agrees here and there by chance, but not over a wider area."""
    local = agreement(image, ridges) * present
    wider = local_mean(local, 45) / (local_mean(present, 45) + 0.02)
    return np.maximum(local, 0) * ramp(wider, 0.08, 0.22)


def to_cells(field: np.ndarray) -> np.ndarray:
    return cv2.resize(field, None, fx=1 / CELL, fy=1 / CELL, interpolation=cv2.INTER_AREA)


def ridge_flow(ridges: np.ndarray) -> np.ndarray:
    """Angles count anticlockwise on screen, so y is negated; ridges run across the gradient."""
    smooth = blur(ridges, 1)
    dx, dy = cv2.Sobel(smooth, -1, 1, 0), -cv2.Sobel(smooth, -1, 0, 1)
    flow = np.stack([blur(to_cells(part), 0.8) for part in (dy * dy - dx * dx, -2 * dx * dy)])
    return flow / (np.hypot(*flow) + 1e-6)


def ridge_presence(clarity: np.ndarray) -> np.ndarray:
    return ramp(clarity, 0.13, 0.28)


def minutia_visibility(clarity: np.ndarray) -> np.ndarray:
    return ramp(clarity, 0.2, 0.4)
