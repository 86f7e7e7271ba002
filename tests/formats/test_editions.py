"""What release 0.1.0 made of these files, in whose pixels its cases keep their outlines and minutiae."""

import cv2
import numpy as np
import pytest
from PIL import Image

from tests.formats import makers
from tests.formats.makers import DEEP, GREY, RGB, binary_record, encoded, tagged_record, tiff
from workstation.core.errors import UnreadableFileError
from workstation.formats.editions import EDITION, FIRST_EDITION
from workstation.formats.images import ImageFile

HOT = np.where(DEEP.max() == DEEP, 1e9, DEEP).astype(np.float32)
RECORDS = (
    binary_record(3, GREY.tobytes()),
    binary_record(7, encoded(GREY, "PNG"), 6),
    tagged_record(13, RGB.tobytes(), bits=24),
)
CHANGED = {
    "raw": (makers.raw_file(DEEP), RGB[::3, ::3]),
    "unequal resolutions": (tiff(GREY, resolution=(1000, 500)), GREY),
    "unequal in a record": (makers.transaction(tagged_record(13, GREY.tobytes(), ppi=(500, 1000))), GREY),
    "further records": (makers.transaction(*RECORDS), RGB),
    "frames": (encoded(GREY, "PNG", save_all=True, append_images=[Image.fromarray(~GREY)]), GREY),
    "hot pixel": (tiff(HOT), cv2.normalize(HOT, None, 0, 65535, cv2.NORM_MINMAX, cv2.CV_16U)),
}


@pytest.mark.parametrize("change", CHANGED)
def test_the_first_edition_gives_what_it_gave(change):
    data, expected = CHANGED[change]
    then, now = ImageFile(data, edition=FIRST_EDITION), ImageFile(data)
    assert then.count == 1 and np.array_equal(then.image().pixels, expected)
    assert now.count > 1 or not np.array_equal(now.image().pixels, expected)


def test_a_later_edition_is_refused():
    with pytest.raises(UnreadableFileError, match="newer release"):
        ImageFile(tiff(GREY), edition=EDITION + 1)
