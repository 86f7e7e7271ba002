import shutil
import sys

import numpy as np
import pytest
import torch

import workstation
from tests.helpers import pixels, sample
from tests.learning.materials import traced_print, write_textures
from trainer.shipped.__main__ import main
from trainer.shipped.hard_marks import core_accuracy
from trainer.shipped.recipe import DESIGN, widened
from trainer.simulation.truth import ridge_flow
from workstation.quality.library import first_model
from workstation.quality.model import load_network
from workstation.quality.ridge_field import network_input


def test_the_model_cards_command_builds_a_model_and_resumes(tmp_path, monkeypatch):
    """Tracing needs the optional extra, so the work folder starts with the prints already traced."""
    data, work, model = tmp_path / "data", tmp_path / "work", tmp_path / "model.safetensors"
    write_textures(data / "surfaces")
    (prints := data / "prints" / "nist_minex3").mkdir(parents=True)
    traced = traced_print(work / "prints" / "source.npz", 5)
    for name in ("001-01_1", "001-01_2", "002-01_1", "002-01_2"):
        (prints / f"{name}.png").touch()
        shutil.copy(traced, traced.with_stem(name))
    sizes = "--crops 20 --first-steps 2 --second-steps 2 --marks 12 --head-steps 3"
    places = "--data", data, "--work", work, "--model", model
    monkeypatch.setattr(sys, "argv", ["trainer.shipped", "build", *map(str, places), *sizes.split()])
    main()
    built, (info, network) = model.read_bytes(), load_network(model)
    assert (info.version, network.reader.design) == ("2.0", DESIGN)
    first = load_network(first_model())[1]
    assert not torch.equal(network.reader.joint[0].first.conv.weight, first.reader.joint[0].first.conv.weight)
    assert not torch.equal(network.head.output.weight, first.head.output.weight)
    assert workstation.assess(sample("clear-print"), model=model).quality > 80
    main()
    assert model.read_bytes() == built


def test_a_widened_reader_starts_by_reading_as_before():
    first, image = load_network(first_model())[1].reader, network_input(pixels("powdered-mark")[128:384, 128:384])
    with torch.no_grad():
        assert torch.allclose(widened(first).eval()(image).minutia_logit, first(image).minutia_logit, atol=1e-4)


@pytest.mark.parametrize(("shift", "found", "false"), [(0, 1, 0), (32, 0, 1)])
def test_a_core_counts_as_found_within_a_millimetre(shift, found, false):
    image = pixels("clear-print")
    flow = np.roll(ridge_flow(image.astype(np.float32)), shift // 8, 2)
    centre = np.pad(np.ones((32, 32), np.float32), 16)
    truth = {"flow": flow, "traced": centre, "clarity": np.ones_like(centre)}
    counts = core_accuracy([workstation.assess(image, 500)], [truth])
    assert (counts["due"], counts["found"], counts["false"]) == (1, found, false)
