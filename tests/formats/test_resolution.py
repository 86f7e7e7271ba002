import struct

import numpy as np
import pytest
from PIL import Image, PngImagePlugin

from tests.formats import makers
from tests.formats.makers import GREY, HEIGHT, WIDTH, encoded, likeness, read, tiff
from tests.helpers import written
from workstation.core.minutia import Minutia
from workstation.formats import templates
from workstation.formats.images import ImageFile

XMP = b'<x:xmpmeta><rdf:Description tiff:XResolution="8000/10" tiff:YResolution="800/1" tiff:ResolutionUnit="2"/>'
XMP_ELEMENTS = b"<tiff:XResolution>315/1</tiff:XResolution><tiff:ResolutionUnit>3</tiff:ResolutionUnit>"
PHOTOSHOP = makers.photoshop(GREY, 1, (800, 800))[34:62]
OME = '<?xml version="1.0"?><OME><Pixels PhysicalSizeX="{0}" PhysicalSizeY="{0}" {1}/></OME>'


def exif(ppi, unit=2, orientation=1):
    tags = Image.Exif()
    tags.update({282: ppi, 283: ppi, 296: unit, 274: orientation})
    return tags


def with_segment(data, marker, body):
    return data[:2] + bytes([0xFF, marker]) + (len(body) + 2).to_bytes(2) + body + data[2:]


def png_with_xmp():
    text = PngImagePlugin.PngInfo()
    text.add_itxt("XML:com.adobe.xmp", XMP.decode())
    return encoded(GREY, "PNG", pnginfo=text, dpi=(72, 72))


def jpeg_2000_with(name):
    data = encoded(GREY, "JPEG2000")
    box = struct.pack(">I4sI4s4H2b", 26, b"res ", 18, name, 800, 254, 800, 254, 4, 4)
    start = data.index(b"jp2h") - 4
    length = int.from_bytes(data[start : start + 4])
    return data[:start] + (length + 26).to_bytes(4) + data[start + 4 : start + length] + box + data[start + length :]


def imagej(unit, per_unit):
    return tiff(GREY, imagej=True, resolution=(per_unit, per_unit), metadata={"unit": unit})


AT_800 = {
    "JFIF": lambda: encoded(GREY, "JPEG", dpi=(800, 800), exif=exif(72)),
    "EXIF behind a default": lambda: encoded(GREY, "JPEG", dpi=(300, 300), exif=exif(800)),
    "EXIF in cm": lambda: encoded(GREY, "JPEG", exif=exif(315, 3)),
    "XMP": lambda: encoded(GREY, "JPEG", dpi=(96, 96), xmp=XMP),
    "stale XMP": lambda: encoded(GREY, "JPEG", dpi=(800, 800), xmp=XMP.replace(b"800", b"500")),
    "Photoshop in JPEG": lambda: with_segment(encoded(GREY, "JPEG"), 0xED, b"Photoshop 3.0\0" + PHOTOSHOP),
    "Photoshop in TIFF": lambda: tiff(GREY, resolution=(72, 72), extratags=[(34377, "B", 28, PHOTOSHOP)]),
    "XMP in TIFF": lambda: tiff(GREY, extratags=[(700, "B", len(XMP_ELEMENTS), XMP_ELEMENTS)]),
    "ImageJ in microns": lambda: imagej("\\u00B5m", 1 / 31.75),
    "ImageJ in mm": lambda: imagej("mm", 800 / 25.4),
    "ImageJ in inches": lambda: imagej("inch", 800),
    "OME": lambda: tiff(GREY, description=OME.format(31.75, ""), metadata=None),
    "OME in mm": lambda: tiff(
        GREY, description=OME.format(0.03175, 'PhysicalSizeXUnit="mm" PhysicalSizeYUnit="mm"'), metadata=None
    ),
    "PNG": lambda: encoded(GREY, "PNG", dpi=(800, 800)),
    "EXIF in PNG": lambda: encoded(GREY, "PNG", exif=exif(800)),
    "XMP in PNG": png_with_xmp,
    "BMP": lambda: encoded(GREY, "BMP", dpi=(800, 800)),
    "WebP": lambda: encoded(GREY, "WEBP", exif=exif(800)),
    "AVIF": lambda: encoded(GREY, "AVIF", xmp=XMP, speed=10),
    "JPEG 2000 capture": lambda: jpeg_2000_with(b"resc"),
    "JPEG 2000 display": lambda: jpeg_2000_with(b"resd"),
    "WSQ": lambda: with_segment(makers.wsq(GREY), 0xA8, b"NIST_COM 2\nPPI 800"),
    "PSD": lambda: makers.photoshop(GREY, 1, (800, 800)),
}


@pytest.mark.parametrize("place", AT_800)
def test_resolution_is_read_wherever_it_is_kept(place):
    image = read(AT_800[place]())
    assert (image.tagged_ppi, image.import_note) == (800, "")


def test_figures_that_disagree_are_not_believed():
    image = read(encoded(GREY, "JPEG", dpi=(600, 600), exif=exif(500)))
    assert image.tagged_ppi is None and "600 ppi in its JFIF header and 500 ppi in its EXIF" in image.import_note


def test_no_unit_is_no_resolution():
    assert read(imagej("pixel", 800)).tagged_ppi is None
    assert read(encoded(GREY, "JPEG", exif=exif(800, unit=1))).tagged_ppi is None


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "TIFF", "BMP"])
def test_unequal_resolutions_are_resampled(kind):
    image = read(encoded(GREY.repeat(2, 1), kind, dpi=(1000, 500)))
    assert image.tagged_ppi == 1000 and likeness(image.pixels, GREY.repeat(2, 0).repeat(2, 1)) > 0.97


def test_resolutions_turn_with_the_image():
    image = read(tiff(GREY, resolution=(1000, 500), extratags=[(274, "H", 1, 6)]))
    assert image.size == (2 * HEIGHT, WIDTH)


def test_absurd_resolutions_leave_the_pixels_alone():
    image = read(tiff(GREY, resolution=(1000, 1)))
    assert np.array_equal(image.pixels, GREY) and image.tagged_ppi is None and "neither" in image.import_note


@pytest.mark.parametrize(
    ("size", "expected"), [((WIDTH, HEIGHT), (20, 60.5, 63.4)), ((WIDTH, 2 * HEIGHT), (20, 30, 45))], ids=["old", "new"]
)
def test_a_template_of_either_size_lands_on_the_resampled_image(size, expected, tmp_path):
    written(tmp_path / "mark.iso", templates.write_iso([Minutia(20, 30, 45, "ending")], size, 500))
    path = written(tmp_path / "mark.tif", tiff(GREY, resolution=(1000, 500)))
    [minutia] = ImageFile.open(path).image().imported_minutiae
    assert (minutia.x, minutia.y, minutia.angle) == pytest.approx(expected, abs=0.1)
