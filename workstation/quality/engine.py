"""Entry points to the networks that import torch only when called, so that a child process can run them."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import numpy as np

from workstation.core.assessment import Assessment
from workstation.core.image import MarkImage
from workstation.core.scale import Scale
from workstation.core.threads import R, T
from workstation.core.tone_range import ToneRange
from workstation.processing.step import Step


def assess(model: Path, image: MarkImage, scale: Scale | None) -> Assessment:
    from workstation.quality.assess import assess_image
    from workstation.quality.model import load_model

    return assess_image(load_model(model), image, scale)


def suggest(model: Path, pixels: np.ndarray, tones: ToneRange, scale: Scale | None) -> tuple[Step, ...]:
    from workstation.quality.model import load_model
    from workstation.quality.suggesting import suggest_steps

    return suggest_steps(load_model(model).reader, pixels, tones, scale)


def on_all_cores(function: Callable[[T], R], items: Sequence[T]) -> Iterator[R]:
    from workstation.quality import devices

    return devices.on_all_cores(function, items)


def warm_up(model: Path) -> str:
    """Loads the model, and says where it runs."""
    from workstation.quality.devices import describe_device
    from workstation.quality.model import load_model

    return describe_device(load_model(model).device)
