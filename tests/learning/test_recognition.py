import cv2
import numpy as np
import pytest

from tests.helpers import pixels
from trainer.lab.recognition import ImageHashes, TrainingRecord, patch_codes
from workstation.core.image import MarkImage

FILE, OTHER_FILE = "ab" * 32, "cd" * 32


def record_of(*images):
    hashes = [ImageHashes.of(FILE, image, image) for image in map(MarkImage, images)]
    return TrainingRecord.from_arrays(TrainingRecord.empty(is_complete=True).extended_by(hashes).to_arrays())


def knows(record, array):
    return record.knows(OTHER_FILE, MarkImage(np.ascontiguousarray(array)))


@pytest.mark.parametrize(
    "copy_of",
    [
        lambda card: card,
        lambda card: np.dstack([card] * 3),
        lambda card: card.astype(np.uint16) * 257,
        lambda card: card[111:333, 77:301],
        lambda card: np.rot90(card[111:333, 77:301]),
        lambda card: card[:, ::-1],
        lambda card: np.pad(card, 700, constant_values=255),
    ],
)
def test_a_copy_or_a_cut_is_known_by_its_pixels(copy_of):
    assert knows(record_of(pixels("lift-card")), copy_of(pixels("lift-card")))


def test_other_impressions_of_the_same_fingers_are_not_known(fingers):
    images = [cv2.imread(str(path), 0) for path in sorted(fingers.iterdir())]
    record = record_of(*images[::2])
    assert [knows(record, image) for image in images] == [True, False] * 24
    assert not knows(record, np.zeros((3, 3), np.uint8))


def test_a_caption_on_every_image_does_not_make_them_one(fingers):
    images = [cv2.imread(str(path), 0) for path in sorted(fingers.iterdir())[:7]]
    for image in images:
        image[:90] = pixels("powdered-mark")[200:290, : image.shape[1]]
    assert knows(record_of(*images[:2]), images[6]) and not knows(record_of(*images[:6]), images[6])


def test_the_codes_in_stored_models_keep_their_meaning():
    image = (np.arange(6400).reshape(80, 80) ** 2 % 251).astype(np.uint8)
    assert patch_codes(image)[:2].tolist() == [2619061861457404050]
