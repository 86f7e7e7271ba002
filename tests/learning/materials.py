"""Generated stand-ins for the prints and the photographs of surfaces that the shipped model is built from."""

import numpy as np

import workstation
from tests.helpers import save
from trainer import peers
from trainer.evaluation.minutiae import points_of
from trainer.simulation.fields import to_bytes
from trainer.simulation.ridge_generator import generate_print
from trainer.simulation.surfaces import leather


def traced_print(path, seed):
    grown = generate_print(np.random.default_rng(seed))
    grown["leader"] = points_of(workstation.assess(grown["image"], 500).minutiae)
    grown["mindtct"] = peers.mindtct(grown["image"])
    path.parent.mkdir(parents=True, exist_ok=True)
    np.savez(path, **grown)
    return path


def write_textures(folder):
    """One each for training, validation and measurement."""
    folder.mkdir(parents=True, exist_ok=True)
    rng = np.random.default_rng(0)
    return [
        save(folder / f"{name}.jpg", to_bytes(leather(rng, (256, 256))[..., None] * 0.1 + (0.6, 0.4, 0.3)))
        for name in ("leather", "SketchPaper", "Canvas")
    ]
