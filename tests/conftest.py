import json
import os
from pathlib import Path

import cv2
import numpy as np
import pytest
from hypothesis import settings

from tests.helpers import sample, save
from trainer.simulation.ridge_generator import generate_print
from workstation.cli.main import main

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """A user folder of the test's own. No test may leave an unexpected error in its log."""
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("FINGERMARK_HOME", str(folder))
    yield folder
    assert not (folder / "errors.log").exists(), (folder / "errors.log").read_text()


@pytest.fixture(scope="session")
def data():
    if not os.environ.get("FINGERMARK_TEST_DATA"):
        pytest.skip("FINGERMARK_TEST_DATA names no folder of real data")
    return Path(os.environ["FINGERMARK_TEST_DATA"])


@pytest.fixture
def gpu(monkeypatch):
    """The default device becomes a stand-in for a GPU."""
    from tests import pretend_gpu

    pretend_gpu.install(monkeypatch)
    return pretend_gpu


class Outcome:
    def __init__(self, status, out, err):
        self.status, self.out, self.err = status, out, err

    @property
    def records(self):
        return json.loads(self.out)


@pytest.fixture
def fingermark(capsys):
    """Runs the command in this process, and checks its exit status unless that is None."""

    def run(*arguments, status=0):
        try:
            returned = main(list(map(str, arguments)))
        except SystemExit as stop:
            returned = stop.code
        outcome = Outcome(returned, *capsys.readouterr())
        assert status in (None, outcome.status), outcome.err
        return outcome

    return run


@pytest.fixture(scope="session")
def fingers(tmp_path_factory):
    """Eight generated fingers, six impressions each, from nearly whole to a blurred fragment."""
    folder, rng = tmp_path_factory.mktemp("fingers"), np.random.default_rng(0)
    for finger in range(8):
        whole = generate_print(np.random.default_rng(100 + finger))["image"]
        for impression, radius in enumerate(rng.permutation([42, 55, 70, 90, 125, 170]), 1):
            turn = cv2.getRotationMatrix2D((208, 240), rng.uniform(-12, 12), 1)
            image = cv2.warpAffine(whole, turn, (416, 448), borderValue=242)[64:416, 32:384].astype(np.float32)
            spot = cv2.circle(np.zeros_like(image), tuple(rng.integers(160, 192, 2).tolist()), int(radius), 1, -1)
            image = 242 + (cv2.GaussianBlur(image, (0, 0), 80 / radius) - 242) * cv2.GaussianBlur(spot, (0, 0), 5)
            noisy = (image + rng.normal(0, 4, image.shape)).clip(0, 255).astype(np.uint8)
            save(folder / f"{finger + 1:03}_{impression}.png", noisy)
    return folder


@pytest.fixture(scope="session")
def match_log(fingers, tmp_path_factory):
    path = tmp_path_factory.mktemp("log") / "log.csv"
    assert main(["match", str(fingers), "-o", str(path)]) == 0
    return path


@pytest.fixture
def case_path(fingermark, tmp_path):
    """A blind case: 1 is a clear print, 2 a fragment, 3 a card with two marks."""
    path = tmp_path / "case"
    fingermark("case", "new", path, "--number", "27/0041", "--lab", "Test laboratory")
    fingermark("case", "add", path, *map(sample, ("clear-print", "faint-fragment", "lift-card")))
    return path
