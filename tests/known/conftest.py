import shutil
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from tests.gui.conftest import user  # noqa: F401
from tests.helpers import pixels, save
from tests.test_search import transaction
from trainer.simulation.ridge_generator import generate_print
from workstation.casework.case import Case, create_case
from workstation.casework.intake import add_file
from workstation.casework.known.intake import add_known

PAPER = 242


def mark_of(whole, degrees, centre, seed):
    """A turned, bent, blurred and noisy touch, and the matrix from the print's pixels to its own."""
    rng, (y, x) = np.random.default_rng(seed), np.mgrid[:288, :288].astype(np.float32)
    turn = cv2.getRotationMatrix2D(centre, degrees, 1)
    turn[:, 2] += np.subtract(144, centre)
    turned = cv2.warpAffine(whole, turn, (288, 288), borderValue=PAPER).astype(np.float32)
    bent = cv2.remap(turned, x + 2 * np.sin(y / 60), y + 2 * np.cos(x / 70), cv2.INTER_LINEAR)
    touch = np.clip((135 - np.hypot(x - 144, y - 144)) / 25, 0, 1)
    image = 215 + (cv2.GaussianBlur(bent, (0, 0), 1) - PAPER) * touch * 0.6 + rng.normal(0, 8, bent.shape)
    return image.clip(0, 255).astype(np.uint8), turn


@pytest.fixture(scope="session")
def scene(tmp_path_factory):
    """Vera's prints are a scanned card, Sam's a transaction, and nobody has the third person's.

    Marks 1 and 2 are of Vera's left index, 3 of Sam's right middle, and 4 of the third person.
    """
    folder = tmp_path_factory.mktemp("scene")
    veras, sams, thirds = (generate_print(np.random.default_rng(seed))["image"] for seed in (306, 312, 313))
    other = cv2.add(pixels("clear-print")[:, 48:-48], 28)  # serves for all their other fingers, which are slow to grow
    wholes = [*[other] * 6, veras, *[other] * 5, sams, thirds]
    rows = [np.hstack([np.pad(one, 8, constant_values=PAPER) for one in wholes[at : at + 5]]) for at in (0, 5)]
    card = save(folder / "vera-card.png", np.vstack(rows))
    record = transaction(folder / "sam.an2", *((14, finger, wholes[9 + finger]) for finger in (1, 2, 3)))
    touches = (6, 25, (208, 230)), (6, -40, (200, 260)), (12, -70, (208, 240)), (13, 10, (208, 240))
    made = [mark_of(wholes[finger], degrees, centre, degrees + 90) for finger, degrees, centre in touches]
    marks = [save(folder / f"mark-{number}.png", image) for number, (image, _) in enumerate(made, 1)]
    create_case(folder / "without-sam")
    with Case(folder / "without-sam") as case:
        for path in marks:
            case.results.complete(add_file(case, str(path)).new[0])
        add_known(case, str(card), "Vera Victim", "elimination")
    shutil.copy(folder / "without-sam", folder / "whole")
    with Case(folder / "whole") as case:
        add_known(case, str(record), "Sam Suspect", "suspect")
    return SimpleNamespace(
        card=card,
        record=record,
        marks=marks,
        wholes=wholes,
        sam_to_mark_3=made[2][1],
        without_sam=folder / "without-sam",
        case=folder / "whole",
    )


@pytest.fixture
def path(scene, tmp_path):
    return shutil.copy(scene.case, tmp_path / "case.fmcase")


@pytest.fixture
def ann(path):
    with Case(path, "Ann") as case:
        yield case


@pytest.fixture
def bo(path):
    with Case(path, "Bo") as case:
        yield case
