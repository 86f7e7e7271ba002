"""Where the networks run."""

import logging
import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache

import torch

from workstation.core.errors import UsageError
from workstation.core.threads import R, T, in_parallel


@cache
def best_device() -> torch.device:
    """A GPU is tried first, since torch also reports one that is full, or too old for its build."""
    if not torch.cuda.is_available() and not torch.backends.mps.is_available():
        return torch.device("cpu")
    gpu = torch.device("cuda" if torch.cuda.is_available() else "mps")
    try:
        ones = torch.ones(8, 8, 3, 3, device=gpu)
        torch.conv2d(ones, ones).sum().item()
    except RuntimeError as error:
        logging.getLogger(__name__).warning("The GPU cannot be used, so the CPU is. %s", str(error).partition("\n")[0])
        return torch.device("cpu")
    return gpu


def choose_device(name: str | None) -> torch.device:
    """The named device, or the best one present for `None` and "auto"."""
    if name is None or name.lower() == "auto":
        return best_device()
    present = ["cpu"]
    if torch.cuda.is_available():
        present += ["cuda", *(f"cuda:{number}" for number in range(torch.cuda.device_count()))]
    if torch.backends.mps.is_available():
        present.append("mps")
    if name.lower() not in present:
        raise UsageError(f"This computer has no device '{name}'. Choose from: auto, {', '.join(present)}.")
    return torch.device(name.lower())


def describe_device(device: torch.device) -> str:
    if device.type == "cuda":
        return f"CUDA GPU ({torch.cuda.get_device_name(device)})"
    return "Apple GPU" if device.type == "mps" else "CPU"


def is_out_of_memory(error: Exception) -> bool:
    """By its words, since Apple's GPU, cuDNN and cuBLAS have no error class for it."""
    return isinstance(error, RuntimeError) and bool(re.search("out of memory|_ALLOC(ATION)?_FAILED", str(error)))


def on_all_cores(function: Callable[[T], R], items: Sequence[T]) -> Iterator[R]:
    """One image to a core is faster than all cores on one image, unless there is only one."""
    threads = torch.get_num_threads()
    torch.set_num_threads(max(threads // max(len(items), 1), 1))
    try:
        yield from in_parallel(function, items)
    finally:
        torch.set_num_threads(threads)
