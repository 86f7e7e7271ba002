"""Colour photographs of developed marks on printed paper, worked out in linear light."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from trainer.simulation import clutter, surfaces
from trainer.simulation.fields import Random, Shape, blur, log_uniform, noise, pick, ramp, to_bytes

Colour = tuple[float, float, float]
# How strongly each absorbs red, green and blue.
DYES: dict[str, Colour] = {
    "ninhydrin": (0.5, 1, 0.35),
    "indanedione": (0.12, 1, 0.5),
    "amido black": (1, 0.8, 0.3),
    "blood": (0.25, 1, 0.95),
    "black powder": (1, 1, 1),
}
_INKS: tuple[Colour, ...] = (
    *((1, 1, 1), (1, 1, 1), (1, 0.3, 0.1), (0.15, 1, 0.3), (0.03, 0.12, 1)),  # black, cyan, magenta, yellow
    *((1, 0.7, 0.15), (0.1, 0.95, 1), (1, 0.25, 0.8), (0.45, 0.75, 1)),  # blue, red, green, brown
)
_GLOWS: tuple[Colour, ...] = ((1, 0.45, 0.04), (0.35, 1, 0.12), (1, 0.12, 0.1), (0.8, 1, 0.08))
FLUORESCENCE = "fluorescence"
DEVELOPMENTS = (*DYES, FLUORESCENCE)


def _screen(rng: Random, shape: Shape) -> np.ndarray:
    return ramp(surfaces.halftone(rng, shape), -1, 1.5)


def _security_lines(rng: Random, shape: Shape) -> np.ndarray:
    return ramp(surfaces.ruled_lines(rng, shape), -0.8, 1.2)


_PRINTING: Sequence[Callable[[Random, Shape], np.ndarray]] = (
    *(clutter.printed_text, clutter.printed_text, clutter.handwriting, clutter.barcode),
    *(_screen, _screen, _security_lines, _security_lines),
)


@dataclass(frozen=True)
class Page:
    """Paper and what is printed on it, each as densities: height x width x 3, at 500 ppi."""

    paper: np.ndarray
    printing: np.ndarray

    def light(self) -> np.ndarray:
        return np.exp(-(self.paper + self.printing))

    def blank(self) -> "Page":
        return Page(self.paper, self.printing * 0)


def printed_page(rng: Random, shape: Shape, inks: int) -> Page:
    tint = np.array(pick(rng, _INKS), np.float32) * pick(rng, (0.05, 0.1, 0.6)) + 0.15
    paper = tint + surfaces.paper(rng, shape)[..., None] * log_uniform(rng, 0.01, 0.04)
    printing = np.zeros_like(paper)
    for _ in range(inks):
        density = np.array(pick(rng, _INKS), np.float32) * rng.uniform(0.6, 2.4)
        printing += pick(rng, _PRINTING)(rng, shape)[..., None] * density
    return Page(paper, printing)


def develop(rng: Random, page: Page, residue: np.ndarray, development: str) -> np.ndarray:
    """The light that comes from the page, where `residue` (0 to 1) has been developed on it."""
    ground = page.light()
    if development == FLUORESCENCE:
        glow = np.array(pick(rng, _GLOWS), np.float32) * rng.uniform(0.12, 0.5)
        return ground * rng.uniform(0.15, 0.5) + residue[..., None] * glow
    density = np.array(DYES[development], np.float32) * rng.uniform(0.4, 1.3)
    return ground * np.exp(-residue[..., None] * density)


def photograph(rng: Random, light: np.ndarray, zoom: float = 2) -> np.ndarray:
    """As a camera's JPEG, in RGB, at `zoom` times 500 ppi."""
    lit = light * np.exp(noise(rng, (len(light), light.shape[1]), 250) * 0.08)[..., None]
    focused = blur(cv2.resize(lit, None, fx=zoom, fy=zoom), zoom * rng.uniform(0.3, 0.6))
    grain = np.dstack([noise(rng, focused.shape[:2]) for _ in range(3)])
    sensed = focused + grain * np.sqrt(focused + 0.01) * log_uniform(rng, 0.005, 0.02)
    encoded = to_bytes(np.maximum(sensed, 0) ** (1 / 2.2))
    file = cv2.imencode(".jpg", encoded[..., ::-1], (cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(88, 98))))[1]
    return cv2.imdecode(file, cv2.IMREAD_COLOR_RGB)


def printed_and_plain(
    rng: Random, residue: np.ndarray, development: str, inks: int, zoom: float = 2
) -> tuple[np.ndarray, np.ndarray]:
    """Two photographs that differ only in whether the paper was printed on."""
    page, seed = printed_page(rng, (len(residue), residue.shape[1]), inks), int(rng.integers(2**31))

    def taken(page: Page) -> np.ndarray:
        same = np.random.default_rng(seed)
        return photograph(same, develop(same, page, residue, development), zoom)

    return taken(page), taken(page.blank())
