"""The matcher's fitted numbers, which `python -m trainer.matcher fit` writes."""

from functools import cache
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file

from workstation.core.paths import resource

Weights = dict[str, np.ndarray]
SHIPPED_WEIGHTS = resource("matcher.safetensors")


@cache
def load_weights(path: Path = SHIPPED_WEIGHTS) -> Weights:
    return {name: values.astype(np.float32) for name, values in load_file(path).items()}
