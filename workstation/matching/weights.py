"""The matcher's fitted numbers, which `python -m trainer.matcher fit` writes."""

from functools import cache
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file, save_file

from workstation.core.paths import resource

Weights = dict[str, np.ndarray]
SHIPPED_WEIGHTS = resource("matcher.safetensors")


@cache
def load_weights(path: Path = SHIPPED_WEIGHTS) -> Weights:
    return {name: values.astype(np.float32) for name, values in load_file(path).items()}


def write_weights(path: Path, weights: Weights) -> None:
    save_file({name: values.astype(np.float16) for name, values in weights.items()}, path)
