import io

import cv2
import imagecodecs
import numpy as np
import pypdfium2
import pytest
from reportlab.pdfgen.canvas import Canvas

from tests.formats.makers import DEEP, GREY, HEIGHT, RGB, WIDTH, encoded, likeness, pdf, pdf_image, read
from workstation.core.errors import UnreadableFileError
from workstation.formats.images import ImageFile

POINTS = 72 / 500
ACROSS, DOWN = WIDTH * POINTS, HEIGHT * POINTS
WHITE = np.median(GREY) < GREY


def draw(number=1, matrix=(ACROSS, 0, 0, DOWN), at=(50, 60)):
    return f"q {' '.join(f'{value:.3f}' for value in (*matrix, *at))} cm /X{number} Do Q "


def coded(data, coding, bits=8):
    head = f"/Subtype /Image /Width {WIDTH} /Height {HEIGHT} /BitsPerComponent {bits} /ColorSpace /DeviceGray"
    return f"{head} /Filter /{coding}", data


@pytest.mark.parametrize(
    ("image", "expected"),
    [
        (pdf_image(GREY), GREY),
        (pdf_image(RGB), RGB),
        (pdf_image(DEEP), DEEP),
        (coded(imagecodecs.jpeg2k_encode(DEEP), "JPXDecode", 16), DEEP),
        (pdf_image(255 - GREY, "/Decode [1 0]"), GREY),
        (pdf_image(WHITE), WHITE * 255),
        (pdf_image(WHITE, "/ImageMask true"), WHITE * 255),
    ],
    ids=["grey", "colour", "deep", "deep JPEG 2000", "inverted", "one bit", "stencil"],
)
def test_a_scan_keeps_its_own_pixels(image, expected):
    found = read(pdf([image], draw()))
    assert found.tagged_ppi == 500 and np.array_equal(found.pixels, expected)


@pytest.mark.parametrize("mode", ["1", "P", "CMYK", "RGB"])
def test_what_pillow_writes(mode):
    source = WHITE if mode == "1" else GREY
    found = read(encoded(source, "PDF", mode, resolution=1000))
    assert found.tagged_ppi == 1000 and likeness(found.pixels, source) > 0.98


@pytest.mark.parametrize("rotate", [0, 90, 180, 270])
@pytest.mark.parametrize("is_turned", [False, True])
@pytest.mark.parametrize(("across", "down"), [(ACROSS, DOWN), (-ACROSS, DOWN), (ACROSS, -DOWN), (-ACROSS, -DOWN)])
def test_a_scan_is_upright_as_the_page_shows_it(rotate, is_turned, across, down):
    matrix = (0, across, down, 0) if is_turned else (across, 0, 0, down)
    data = pdf([pdf_image(GREY)], "0 g 0 0 200 300 re f " + draw(matrix=matrix, at=(72, 72)), rotate=rotate)
    shown = pypdfium2.PdfDocument(data)[0].render(1 / POINTS, grayscale=True).to_numpy()
    found = read(data).pixels
    assert found.shape == ((WIDTH, HEIGHT) if is_turned != (rotate in (90, 270)) else GREY.shape)
    assert cv2.matchTemplate(shown, found, cv2.TM_CCOEFF_NORMED).max() > 0.9


def test_placement_is_followed_through_a_form():
    form = "/Subtype /Form /BBox [0 0 500 500] /Matrix [2 0 0 2 0 0]", draw(at=(0, 0)).encode()
    found = read(pdf([pdf_image(GREY), form], draw(2, (0.25, 0, 0, 0.25))))
    assert found.tagged_ppi == 1000 and np.array_equal(found.pixels, GREY)


@pytest.mark.parametrize(("rows", "columns"), [(50, WIDTH), (1, WIDTH), (50, 40)])
def test_strips_and_tiles_are_one_scan(rows, columns):
    images, page = [], ""
    for top in range(0, HEIGHT, rows):
        for left in range(0, WIDTH, columns):
            part = RGB[top : top + rows, left : left + columns]
            images.append(pdf_image(part))
            down, across = (side * POINTS for side in part.shape[:2])
            page += draw(len(images), (across, 0, 0, down), (20 + left * POINTS, 200 - top * POINTS - down))
    file = ImageFile(pdf(images, page))
    assert (file.count, file.image().tagged_ppi) == (1, 500) and np.array_equal(file.image().pixels, RGB)


@pytest.mark.parametrize("rotate", [0, 90])
def test_a_sharp_layer_over_a_coarse_one_is_one_scan_without_the_pages_drawings(rotate):
    layers = [pdf_image(np.full((30, 22), 200, np.uint8)), pdf_image(WHITE, "/ImageMask true")]
    file = ImageFile(pdf(layers, draw(1) + draw(2) + "55 65 5 5 re f", rotate=rotate))
    assert (file.count, file.image().tagged_ppi) == (1, 500)
    assert np.array_equal(file.image().pixels, np.rot90(WHITE * 200, -rotate // 90))


def test_transparency_is_laid_on_white():
    found = read(pdf([pdf_image(GREY * 0, "/SMask 2 0 R"), pdf_image(255 - GREY)], draw()))
    assert np.array_equal(found.pixels, GREY)


def test_each_scan_is_an_image_and_bare_pages_are_named():
    logo = draw(2, (10, 0, 0, 10), (5, 5))
    file = ImageFile(pdf([pdf_image(GREY), pdf_image(RGB[:20, :20])], "", logo + draw(), draw() + draw(at=(100, 60))))
    assert [file.image(index).size for index in range(file.count)] == [(90, 120), (20, 20), (90, 120), (90, 120)]
    assert file.remark == file.image().import_note == "There is no scan on page 1."


def test_refusals_name_the_cause():
    canvas = Canvas(locked := io.BytesIO(), encrypt="secret")
    canvas.showPage()
    canvas.save()
    cut_image = coded(encoded(GREY, "JPEG")[:1500], "DCTDecode")
    for data, cause in (
        (locked.getvalue(), "encrypted"),
        (pdf([], "5 5 9 9 re f"), "holds no scan"),
        (pdf([pdf_image(GREY)], draw())[:3000], "cut off"),
        (pdf([cut_image], draw()), "cut off"),
        (pdf([pdf_image(GREY)], draw()).replace(b"/Width 90 /Height 120", b"/Width 90000 /Height 9"), "past the limit"),
    ):
        with pytest.raises(UnreadableFileError, match=cause):
            read(data)
