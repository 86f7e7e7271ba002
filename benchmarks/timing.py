"""Clocks and inputs that the benchmarks share."""

import statistics
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import psutil
from PIL import Image

from trainer import peers
from trainer.simulation.ridge_generator import generate_print
from workstation.core.child_process import own_command
from workstation.core.threads import core_count

_NFIQ2_FOLDER = """
import multiprocessing, pathlib, sys
from trainer.peers import nfiq2_of_file
with multiprocessing.Pool(int(sys.argv[2])) as pool:
    pool.map(nfiq2_of_file, sorted(pathlib.Path(sys.argv[1]).iterdir()), 8)
"""
Row = tuple[str, str, str]  # the work, our figure, and the peer's with the ratio


def seconds(work: Callable[[], Any], repeats: int = 9) -> float:
    """The median, after one run to warm up."""
    work()
    return statistics.median(once(work) for _ in range(repeats))


def once(work: Callable[[], Any]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def spoken(duration: float) -> str:
    return f"{duration * 1000:.3g} ms" if duration < 0.9995 else f"{duration:.3g} s"


def beside(work: str, own: float, peer: str = "", theirs: float | None = None) -> Row:
    """`theirs` is None where there is no peer, or it is not installed."""
    return work, spoken(own), f"{peer}: {spoken(theirs)} ({theirs / own:.1f} times ours)" if theirs else ""


@dataclass(frozen=True)
class Usage:
    """`gigabytes` is the peak of the process and its children together."""

    seconds: float
    gigabytes: float

    def __str__(self) -> str:
        return f"{spoken(self.seconds)}, {self.gigabytes:.2f} GB"


def run(*command: object) -> Usage:
    started, peak, finished = time.perf_counter(), 0, threading.Event()
    process = psutil.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)

    def watch() -> None:
        nonlocal peak
        while not finished.wait(0.1):
            try:
                peak = max(peak, sum(member.memory_info().rss for member in (process, *process.children(True))))
            except psutil.Error:
                continue

    threading.Thread(target=watch).start()
    errors = process.communicate()[1]
    finished.set()
    if process.returncode:
        raise RuntimeError(errors.decode()[-2000:])
    return Usage(time.perf_counter() - started, peak / 1e9)


def command(*arguments: object) -> Usage:
    return run(*own_command(), *arguments)


def python(script: str, *arguments: object) -> Usage:
    return run(sys.executable, "-c", script, *arguments)


def nfiq2_on_folder(folder: Path) -> float | None:
    return python(_NFIQ2_FOLDER, folder, core_count()).seconds if peers.has_nist() else None


def nfiq2_on_each(images: list[np.ndarray]) -> float | None:
    return seconds(lambda: list(map(peers.nfiq2, images)), 3) / len(images) if peers.has_nist() else None


@dataclass
class Inputs:
    """Generated fingers that nothing was trained or tuned on. `times` multiplies the size of the batches."""

    folder: Path
    times: int

    @cached_property
    def _fingers(self) -> list[np.ndarray]:
        return [generate_print(np.random.default_rng(900 + seed))["image"] for seed in range(10)]

    def mark(self, number: int) -> np.ndarray:
        """512 x 512, from a whole print to a part of one."""
        rng = np.random.default_rng(number)
        turn = cv2.getRotationMatrix2D((208, 256), rng.uniform(-20, 20), 1) + np.array([[0, 0, 48], [0, 0, 0]])
        image = cv2.warpAffine(self._fingers[number % 10], turn, (512, 512), borderValue=242).astype(np.float32)
        spot = cv2.blur(cv2.circle(np.zeros_like(image), (256, 256), 240 - number * 37 % 180, 1, -1), (25, 25))
        return (222 + (image - 242) * spot * 0.8 + rng.normal(0, 7, image.shape)).clip(0, 255).astype(np.uint8)

    def marks(self, count: int) -> Path:
        folder = self.folder / f"marks-{count}"
        if not folder.exists():
            folder.mkdir()
            for number in range(count):
                Image.fromarray(self.mark(number)).save(
                    folder / f"{number % 10}_{number}.png", dpi=(500, 500), compress_level=1
                )
        return folder

    @cached_property
    def card(self) -> Path:
        """100 megapixels of 16 bits at 1000 ppi, with twelve marks."""
        card = np.random.default_rng(0).integers(210 * 257, 234 * 257, (10_000, 10_000), np.uint16)
        for number in range(12):
            top, left = 700 + number // 4 * 3100, 500 + number % 4 * 2450
            card[top : top + 1024, left : left + 1024] = (
                cv2.resize(self.mark(number), (1024, 1024)).astype(np.uint16) * 257
            )
        Image.fromarray(card).save(path := self.folder / "card.tif", dpi=(1000, 1000))
        return path
