import numpy as np
import pytest

import workstation
from tests.formats import makers
from tests.helpers import pixels, written
from trainer.simulation import colour
from workstation.core.image import resized

PRINT, MARK = pixels("clear-print"), pixels("powdered-mark")


def ninhydrin_on_print(grey):
    """The light from it, at 500 ppi."""
    rows, columns = np.indices(grey.shape)
    stripes = (np.sin(rows * 0.3 + columns * 0.5) > 0)[..., None] * (1.5, 0.45, 0.15)
    return np.exp(-0.2 - stripes - (1 - grey[..., None] / 255) * colour.DYES["ninhydrin"]).astype(np.float32)


def bayer(light):
    """As a 14-bit sensor records it, at 1000 ppi."""
    light = resized(light, 2)
    rows, columns = np.indices(light.shape[:2])
    return (light[rows, columns, rows % 2 + columns % 2].clip(0) * 12000).astype(np.uint16)


@pytest.fixture
def camera_folder(tmp_path):
    """Each file's name, with the grey image at 500 ppi whose score it should get."""
    light = ninhydrin_on_print(PRINT)
    photograph = colour.photograph(np.random.default_rng(0), light)
    dark = MARK.astype(np.uint16) * 2 + 100
    dark[50, 60] = 65535
    scan = f"{MARK.shape[1] * 72 / 500} 0 0 {MARK.shape[0] * 72 / 500} 9 9 cm /X1 Do"
    files = {
        "camera.jpg": (makers.encoded(photograph, "JPEG", quality=95, dpi=(300, 300)), PRINT),
        "camera.dng": (makers.raw_file(bayer(light)), PRINT),
        "phone.webp": (makers.encoded(photograph, "WEBP", lossless=True, method=0), PRINT),
        "edited.psd": (makers.photoshop(photograph, mode=3, ppi=(1000, 1000)), PRINT),
        "dark.tif": (makers.tiff(dark, resolution=(500, 500)), MARK),
        "stretched.tif": (makers.tiff(MARK.repeat(2, 1), resolution=(1000, 500)), MARK),
        "mistagged.png": (makers.encoded(resized(PRINT, 2), "PNG", dpi=(500, 500)), PRINT),
        "scan.pdf": (makers.pdf([makers.pdf_image(MARK)], scan), MARK),
    }
    for name, (data, _) in files.items():
        written(tmp_path / name, data)
    return {name: workstation.assess(grey, 500).quality for name, (_, grey) in files.items()}


def test_a_folder_of_mixed_camera_files_shows_each_right_score(user, camera_folder, tmp_path):
    user.open(tmp_path)
    shown = {}
    for _ in camera_folder:
        user.wait(user.window.result_panel.score.text)
        shown[user.workspace.mark.name] = int(user.window.result_panel.score.text())
        user.menu("Next mark")
        user.settle()
    assert shown == pytest.approx(camera_folder, abs=3)
