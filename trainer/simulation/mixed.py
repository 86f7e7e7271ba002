"""What a mix of the colour channels leaves behind: ghosts of printing, and the colour noise of a JPEG."""

from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np

from trainer.simulation import colour, deposit
from trainer.simulation.fields import Random, Shape, blur, pick, to_bytes
from trainer.simulation.marks import with_truth
from trainer.simulation.placement import place
from trainer.simulation.textures import colour_texture
from trainer.simulation.truth import Mark


def _page(rng: Random, textures: Sequence[Path], shape: Shape) -> colour.Page:
    page = colour.printed_page(rng, shape, int(rng.integers(4)))
    if rng.random() < 0.4:
        return colour.Page(-np.log(colour_texture(rng, textures, shape) * 0.9 + 0.1), page.printing)
    return page


def _mixed(rng: Random, light: np.ndarray, wanted: np.ndarray | None) -> np.ndarray:
    """By roughly the mix that shows `wanted` best, or else by any."""
    photograph = colour.photograph(rng, light, pick(rng, (1, 2)))
    photograph = cv2.resize(photograph, light.shape[1::-1], interpolation=cv2.INTER_AREA)
    logarithms = np.log(photograph + np.float32(8))
    detail = (blur(logarithms, 1) - blur(logarithms, 2.6)).reshape(-1, 3)
    whitening = np.linalg.inv(np.linalg.cholesky(detail.T @ detail + 1e-2 * np.eye(3)))
    direction = rng.normal(size=3)
    if wanted is not None:
        best = whitening @ (wanted.ravel() @ detail)
        direction = direction * rng.uniform(0, 0.3) - best / (np.linalg.norm(best) + 1e-9)
    grey = logarithms @ (direction @ whitening).astype(np.float32)
    return to_bytes(0.5 + (grey - grey.mean()) / (7 * grey.std() + 1e-9))


def simulate_mixed_mark(textures: Sequence[Path], rng: Random, source: Path, shape: Shape, zoom: float) -> Mark:
    harm = rng.uniform(0, 0.6)
    placed, touched = place(rng, source, shape, zoom, False, rng.uniform(0, 3)), deposit.contact(rng, shape, harm)
    technique = pick(rng, (deposit.ninhydrin, deposit.undeveloped, deposit.fluorescence))
    residue = technique(rng, deposit.skin_impression(rng, placed, harm) * touched, harm) * rng.uniform(0.25, 1)
    light = colour.develop(rng, _page(rng, textures, shape), residue, pick(rng, colour.DEVELOPMENTS))
    return with_truth(rng, _mixed(rng, light, residue), [(placed, touched)], True, zoom)


def simulate_mixed_surface(textures: Sequence[Path], rng: Random, shape: Shape) -> Mark:
    page = _page(rng, textures, shape)
    return with_truth(rng, _mixed(rng, np.exp(-page.paper - page.printing), None), [], True, 1)
