import cv2
import numpy as np
import pytest

from tests.helpers import save, written
from trainer.lab.learners import FullNative, PaperTraining
from workstation.core.image import MarkImage, to_grey
from workstation.quality.model import load_model


def red_on_green(grey):
    return ((150, 25, 32) + grey[..., None] / 255 * (-130, 65, 8)).astype("uint8")


@pytest.fixture(scope="module")
def wide_marks(fingers):
    return sorted(fingers.iterdir(), key=lambda path: cv2.imread(str(path), 0).std())[-5:]


def test_validation_says_how_many_scales_were_estimated(fingermark, wide_marks, tmp_path):
    for path, ppi in zip(wide_marks, (500, 500, 500, None, 1000), strict=True):
        save(tmp_path / path.name, cv2.imread(str(path), 0), ppi)
    rows = [f"{path.name},Ann,{50 + number}" for number, path in enumerate(wide_marks)]
    labels = written(tmp_path / "labels.csv", "\n".join(["image,examiner,score", *rows]))
    assert "estimated from the ridges for 2 of 5 images" in fingermark("validate", "--labels", labels).out


def test_training_learns_from_the_colour_mix(wide_marks, tmp_path):
    photograph = red_on_green(cv2.imread(str(wide_marks[-1]), 0))
    image, model = MarkImage(photograph, 500), load_model()
    assert to_grey(photograph).std() < 2
    assert FullNative(model).prepare(image, None)[0].std() > 30
    assert np.load(PaperTraining(model, tmp_path).prepare(image, None)[0]).std() > 30
