"""Clean prints with their ridges and minutiae traced: the raw material of simulated marks."""

from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

import cv2
import numpy as np
import torch
from PIL import Image

from trainer import parallel, peers


@dataclass(frozen=True)
class Print:
    """A 500 ppi print. `ridges` is its enhanced ridge pattern, white on black."""

    name: str
    image: np.ndarray
    ridges: np.ndarray
    area: np.ndarray
    leader: np.ndarray
    mindtct: np.ndarray

    @property
    def finger(self) -> str:
        return self.name.rpartition("_")[0]


def _trace(path: Path, with_ridges: bool) -> parallel.Arrays:
    with Image.open(path) as file:
        image, zoom = np.asarray(file.convert("L")), 500 / round(file.info["dpi"][0])
    image = cv2.resize(image, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_CUBIC)
    area = ridges = np.zeros((0, 0), np.uint8)
    if with_ridges:
        with torch.no_grad():
            area = peers.pyfing_tool("Sufs").run(image)
            flow = peers.pyfing_tool("Snfoe").run(image, area)[0]
            period = peers.pyfing_tool("Snffe").run(image, area, flow)
            ridges = peers.pyfing_tool("Snfen").run(image, area, flow, period)
    found = {"leader": peers.leader(image), "mindtct": peers.mindtct(image)}
    return {"image": image, "ridges": ridges, "area": area, **found}


def trace_prints(images: list[Path], work: Path, with_ridges: bool = True) -> list[Path]:
    """Trace images named `<finger>_<impression>`; returns the files that `load_print` reads."""
    pieces = {work / f"{path.stem}.npz": partial(_trace, path, with_ridges) for path in images}
    return parallel.build_missing(pieces, "Tracing prints")


@cache
def load_print(traced: Path) -> Print:
    return Print(traced.stem, **parallel.load(traced))
