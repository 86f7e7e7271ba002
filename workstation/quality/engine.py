"""Entry points to the networks that import torch only when called, so that a child process can run them."""

from pathlib import Path

from workstation.core.assessment import Assessment
from workstation.core.image import MarkImage
from workstation.core.scale import Scale


def assess(model: Path, image: MarkImage, scale: Scale | None) -> Assessment:
    from workstation.quality.assess import assess_image
    from workstation.quality.model import load_model

    return assess_image(load_model(model), image, scale)


def warm_up(model: Path) -> str:
    """Loads the model, and says where it runs."""
    from workstation.quality.devices import describe_device
    from workstation.quality.model import load_model

    return describe_device(load_model(model).device)
