"""Work spread over all cores and kept on disk piece by piece, so that a stopped run goes on where it was."""

import multiprocessing
from collections.abc import Callable, Mapping
from concurrent.futures import ProcessPoolExecutor, as_completed
from pathlib import Path

import cv2
import numpy as np
import torch
from tqdm import tqdm

Arrays = dict[str, np.ndarray]


def single_threaded() -> None:
    torch.set_num_threads(1)
    cv2.setNumThreads(1)


def _store(path: Path, make: Callable[[], Arrays]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    unfinished = path.with_suffix(".part")
    with unfinished.open("wb") as file:
        np.savez(file, allow_pickle=False, **make())
    unfinished.replace(path)


def build_missing(pieces: Mapping[Path, Callable[[], Arrays]], title: str) -> list[Path]:
    missing = [path for path in pieces if not path.exists()]
    if len(missing) == 1:  # not worth starting processes
        _store(missing[0], pieces[missing[0]])
    elif missing:
        with ProcessPoolExecutor(None, multiprocessing.get_context("spawn"), single_threaded) as pool:
            jobs = [pool.submit(_store, path, pieces[path]) for path in missing]
            for job in tqdm(as_completed(jobs), title, len(jobs), mininterval=5):
                job.result()
    return list(pieces)


def load(path: Path) -> Arrays:
    with np.load(path) as stored:
        return dict(stored)
