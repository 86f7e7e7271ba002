"""Things printed, written or stuck on a surface. Each is an ink cover from 0 to 1."""

import string
from functools import cache
from pathlib import Path

import cv2
import matplotlib
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from trainer.simulation.fields import (
    Random,
    Shape,
    blur,
    clouds,
    log_uniform,
    noise,
    pick,
    ramp,
    sample,
    specks,
    turned_grid,
)

_FONTS = (
    *("DejaVuSans", "DejaVuSans-Bold", "DejaVuSans-Oblique", "DejaVuSansMono", "DejaVuSerif"),
    *("DejaVuSerif-BoldItalic", "STIXGeneral", "STIXGeneralBol", "STIXGeneralItalic", "cmss10", "cmtt10"),
)
_PAGE = 512


@cache
def _page(number: int) -> np.ndarray:
    rng = np.random.default_rng(number)
    size = int(log_uniform(rng, 12, 80))
    font = ImageFont.truetype(Path(matplotlib.get_data_path(), "fonts/ttf", f"{pick(rng, _FONTS)}.ttf"), size)
    letters = list(pick(rng, (string.ascii_lowercase + "illmn", string.ascii_uppercase, "0123456789")) + "   ")
    page = Image.new("L", (_PAGE, _PAGE))
    for top in range(0, _PAGE, int(size * rng.uniform(1, 2))):
        ImageDraw.Draw(page).text((0, top), "".join(rng.choice(letters, 1200 // size)), 255, font)
    return np.asarray(page, np.float32) / 255


def printed_text(rng: Random, shape: Shape) -> np.ndarray:
    along, across = turned_grid(rng, shape, 100)
    cover = sample(_page(int(rng.integers(150))), along + _PAGE / 2, across + _PAGE / 2)
    return cover * (np.abs(across) < log_uniform(rng, 25, 600))


def _stroke(canvas: np.ndarray, x: np.ndarray, y: np.ndarray, width: int) -> None:
    line = (np.stack([x, y], 1) * 8).astype(np.int32)
    cv2.polylines(canvas, [line], False, 255, width, cv2.LINE_AA, 3)


def _wander(rng: Random, steps: int, grain: float) -> np.ndarray:
    return noise(rng, (1, steps), 1, grain)[0]


def handwriting(rng: Random, shape: Shape) -> np.ndarray:
    canvas = np.zeros(shape, np.uint8)
    height, angle = log_uniform(rng, 7, 35), rng.uniform(0, 2 * np.pi)
    width = max(1, int(height * rng.uniform(0.1, 0.4)))
    x, y = rng.uniform(0, shape[1]), rng.uniform(0, shape[0])
    for line in range(rng.integers(1, 5)):
        along = np.linspace(-12, 12, 500) + _wander(rng, 500, 7) * 0.6
        across = _wander(rng, 500, 6) * 0.8 + line * 3.5
        path = (along + 1j * across) * height * np.exp(1j * angle)
        for word in np.split(path, np.sort(rng.integers(0, 500, rng.integers(3, 22)))):
            _stroke(canvas, word.real[5:] + x, word.imag[5:] + y, width)
    return canvas.astype(np.float32) / 255


def scratches(rng: Random, shape: Shape, count: int = 0, widest: int = 3) -> np.ndarray:
    canvas = np.zeros(shape, np.uint8)
    heading, spread = rng.uniform(0, np.pi), pick(rng, (0.08, 0.4, 3))
    for _ in range(count or int(log_uniform(rng, 1, 40) * canvas.size / 40_000) + 1):
        turn = heading + rng.normal() * spread + np.linspace(0, rng.normal() * 0.7, 24)
        path = np.cumsum(np.exp(1j * turn)) * log_uniform(rng, 1.5, 25)
        path += complex(rng.uniform(0, shape[1]), rng.uniform(0, shape[0])) - path[12]
        _stroke(canvas, path.real, path.imag, int(rng.integers(widest // 4, widest) + 1))
    return canvas.astype(np.float32) / 255


def marker_pen(rng: Random, shape: Shape) -> np.ndarray:
    return scratches(rng, shape, int(rng.integers(1, 3)), int(rng.integers(8, 40)))


def barcode(rng: Random, shape: Shape) -> np.ndarray:
    along, across = turned_grid(rng, shape, 120)
    module = rng.uniform(2.5, 9)
    bars = np.repeat(np.arange(400) % 2, rng.choice([1, 1, 1, 2, 2, 3, 4], 400)).astype(np.float32)
    cover = bars.take((along / module + 300).astype(int), mode="wrap")
    return blur(cover * (np.abs(across) < rng.uniform(40, 200)) * (np.abs(along) < rng.uniform(90, 400)), 0.6)


def ruler(rng: Random, shape: Shape) -> np.ndarray:
    along, across = turned_grid(rng, shape, 120)
    pitch = pick(rng, (500 / 25.4, 500 / 25.4, 250 / 25.4, 500 / 32, 500 / 64))
    tick = np.round(along / pitch)
    length = rng.uniform(25, 60) * (1 + 0.4 * (tick % 5 == 0) + 0.4 * (tick % 10 == 0))
    ticks = ramp(np.abs(along - tick * pitch), rng.uniform(1.5, pitch / 3.5 + 0.5), 0.8)
    ticks *= (across > 0) & (across < length)
    return np.maximum(ticks, np.abs(across) < 1.5)


def tape_edge(rng: Random, shape: Shape) -> np.ndarray:
    along, across = turned_grid(rng, shape, 120)
    across = across + noise(rng, shape, 30) * rng.uniform(0, 1.5)
    if rng.random() < 0.3:
        across = across + np.abs(along % 24 - 12)
    edges = np.zeros(shape, np.float32)
    for _ in range(rng.integers(1, 4)):
        edges += np.exp(-np.minimum(np.square(across / rng.uniform(0.8, 4)), 20))
        across = across + rng.uniform(5, 25)
    return np.minimum(edges * ramp(noise(rng, shape, 15), -2, 0.5) + (across > 0) * np.float32(0.15), 1)


def dirt(rng: Random, shape: Shape) -> np.ndarray:
    rarity = rng.uniform(0.8, 2.4) + clouds(rng, shape, 60) * 0.5
    return specks(rng, shape, log_uniform(rng, 1.5, 9), rarity)


def stain(rng: Random, shape: Shape) -> np.ndarray:
    edge = rng.uniform(0.3, 1.3)
    field = clouds(rng, shape, log_uniform(rng, 25, 130), rng.uniform(0.2, 0.7))
    return ramp(field, edge, edge + log_uniform(rng, 0.05, 1.5))


CLUTTER = (
    *(printed_text, printed_text, handwriting, handwriting, scratches, marker_pen),
    *(barcode, ruler, tape_edge, dirt, dirt, stain),
)
