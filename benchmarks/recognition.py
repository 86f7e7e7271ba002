"""How surely, and how fast, a model knows its training images: python -m benchmarks.recognition PRINTS"""

import sys
import time
from pathlib import Path

import cv2
import numpy as np

from trainer.lab.recognition import ImageHashes, TrainingRecord
from workstation.core.image import MarkImage
from workstation.formats.images import only_image

_FILE, _OTHER_FILE = "00" * 32, "11" * 32


def _centre(image: MarkImage, side: int) -> MarkImage:
    left, top = ((length - side) // 2 for length in image.size)
    return MarkImage(image.pixels[max(top, 0) : top + side, max(left, 0) : left + side])


def _as_jpeg(image: MarkImage) -> MarkImage:
    return MarkImage(np.asarray(cv2.imdecode(cv2.imencode(".jpg", image.pixels)[1], cv2.IMREAD_UNCHANGED)))


def main(folder: Path) -> None:
    """Every second print is trained on, so the others are mostly impressions of the same fingers."""
    images = list(map(only_image, sorted(folder.rglob("*.png"))))
    trained, others = images[::2], images[1::2]
    started = time.process_time()
    record = TrainingRecord.empty(is_complete=True).extended_by([ImageHashes.of(_FILE, one, one) for one in trained])
    milliseconds = 1000 * (time.process_time() - started) / len(trained)
    print(f"Each training image: {milliseconds:.1f} ms of CPU, {record.patches.nbytes / len(trained) + 64:.0f} bytes")
    trials = {
        "Other images": others,
        **{f"Cut to {side} px": [_centre(image, side) for image in trained] for side in (250, 150, 100)},
        "Saved as JPEG": list(map(_as_jpeg, trained)),
    }
    for name, tried in trials.items():
        print(f"{name}: {sum(record.knows(_OTHER_FILE, image) for image in tried)} of {len(tried)} recognised")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
