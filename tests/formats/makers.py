"""Writes the kinds of file that no installed library does."""

import io
import struct
import zlib

import _wsq
import imagecodecs
import numpy as np
import tifffile
from PIL import Image

from tests.helpers import pixels
from workstation.formats.an2k.records import Record, join_items, write_record
from workstation.formats.images import ImageFile

GREY = np.ascontiguousarray(pixels("powdered-mark")[200:320, 180:270])
HEIGHT, WIDTH = GREY.shape
RGB = np.dstack([GREY, GREY // 2 + 60, 255 - GREY])
DEEP = GREY.astype(np.uint16) * 250 + np.arange(WIDTH, dtype=np.uint16)


def read(data, index=0):
    return ImageFile(data).image(index)


def likeness(found, expected):
    assert found.shape[:2] == expected.shape[:2]
    if found.ndim != expected.ndim:
        found, expected = np.atleast_3d(found).mean(2), np.atleast_3d(expected).mean(2)
    return np.corrcoef(found.ravel(), expected.ravel())[0, 1]


def encoded(array, kind, mode=None, **options):
    Image.fromarray(array).convert(mode).save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


def tiff(array, **options):
    tifffile.imwrite(file := io.BytesIO(), array, **options)
    return file.getvalue()


def retagged(data, page=0, member=None, **values):
    with tifffile.TiffFile(file := io.BytesIO(data)) as opened:
        chosen = opened.pages[page] if member is None else opened.pages[page].pages[member]
        for name, value in values.items():
            chosen.tags[name].overwrite(value)
    return file.getvalue()


def wsq(array):
    return _wsq.compress(array.tobytes(), *array.shape, 4)


def raw_file(sensor, preview=True, camera=None, orientation=1, tags=(), **options):
    """A DNG; or, given a `camera`'s make and model, a TIFF/EP file as Nikon's are. Two dimensions make a mosaic."""
    common = [(274, "H", 1, orientation), *tags]
    if camera:
        common += [(271, "s", 0, camera[0]), (272, "s", 0, camera[1])]
    else:
        common += [(50706, "B", 4, (1, 4, 0, 0)), (50708, "s", 0, "Test camera")]
    own = [(33421, "H", 2, (2, 2)), (33422, "B", 4, (0, 1, 1, 2))] if sensor.ndim == 2 else []
    model = {"photometric": 32803 if sensor.ndim == 2 else 34892, "metadata": None}
    if sensor.ndim == 3:
        model["planarconfig"] = "contig"
    with tifffile.TiffWriter(file := io.BytesIO()) as writer:
        if preview:
            writer.write(RGB[::3, ::3], subfiletype=1, subifds=1, extratags=common, resolution=(300, 300))
        writer.write(sensor, extratags=own if preview else own + common, **model, **options)
    return file.getvalue()


def photoshop(planes, mode, ppi=(500, 500), version=1):
    planes = np.moveaxis(np.atleast_3d(planes), 2, 0)
    header = struct.pack(">4sH6xHIIHH4x", b"8BPS", version, *planes.shape, planes.itemsize * 8, mode)
    resources = b"8BIM\x03\xed\0\0\0\0\0\x10" + b"".join(struct.pack(">IHH", side << 16, 2, 2) for side in ppi)
    samples = planes.astype(planes.dtype.newbyteorder(">")).tobytes()
    return header + len(resources).to_bytes(4) + resources + bytes(4 * version + 2) + samples


def pdf_image(array, entries=""):
    height, width = array.shape[:2]
    if array.dtype == bool:
        samples, bits = np.packbits(array, axis=1), 1
    else:
        samples, bits = array.astype(array.dtype.newbyteorder(">")), array.itemsize * 8
    space = "" if "ImageMask" in entries else f"/ColorSpace /Device{'RGB' if array.ndim == 3 else 'Gray'}"
    head = f"/Subtype /Image /Width {width} /Height {height} /BitsPerComponent {bits} {space} {entries}"
    return f"{head} /Filter /FlateDecode", zlib.compress(samples.tobytes())


def pdf(objects, *pages, rotate=0):
    """Each page is its drawing commands. `objects` are numbered from 1, and named /X1, /X2 and so on."""
    streams = [*objects, *(("", page.encode()) for page in pages)]
    bodies = [
        b"<< %b /Length %d >>\nstream\n%b\nendstream" % (head.encode(), len(data), data) for head, data in streams
    ]
    names = " ".join(f"/X{number} {number} 0 R" for number in range(1, len(objects) + 1))
    tree = len(bodies) + len(pages) + 1
    for number in range(len(objects) + 1, len(streams) + 1):
        page = f"/Type /Page /Parent {tree} 0 R /MediaBox [0 0 200 300] /Rotate {rotate} /Contents {number} 0 R"
        bodies.append(f"<< {page} /Resources << /XObject << {names} >> >> >>".encode())
    kids = " ".join(f"{number} 0 R" for number in range(len(streams) + 1, tree))
    bodies.append(f"<< /Type /Pages /Count {len(pages)} /Kids [{kids}] >>".encode())
    bodies.append(f"<< /Type /Catalog /Pages {tree} 0 R >>".encode())
    file, table = b"%PDF-1.5\n", b"xref\n0 %d\n0000000000 65535 f \n" % (len(bodies) + 1)
    for number, body in enumerate(bodies, 1):
        table += b"%010d 00000 n \n" % len(file)
        file += b"%d 0 obj\n%b\nendobj\n" % (number, body)
    trailer = b"trailer << /Root %d 0 R /Size %d >>\nstartxref\n%d\n%%%%EOF" % (len(bodies), len(bodies) + 1, len(file))
    return file + table + trailer


def fax(is_black):
    data = encoded(is_black, "TIFF", compression="group4")
    page = tifffile.TiffFile(io.BytesIO(data)).pages[0]
    return data[page.dataoffsets[0] :][: page.databytecounts[0]]


def nbis_lossless(array):
    data = bytearray(imagecodecs.jpeg8_encode(array, lossless=True, predictor=4))
    data[data.index(b"\xff\xc4") + 4] |= 0x10
    return bytes(data)


def binary_record(kind, body, compression=0, is_native=0, size=(WIDTH, HEIGHT)):
    header = struct.pack(">IBB6sBHHB", 18 + len(body), 1, 3, b"\x07" + b"\xff" * 5, is_native, *size, compression)
    return kind, header + body


def tagged_record(kind, body, coding="NONE", ppi=(500, 500), bits=8, unit=1):
    values = {2: 1, 6: WIDTH, 7: HEIGHT, 8: unit, 9: ppi[0], 10: ppi[1], 11: coding, 12: bits, 13: 2}
    return kind, write_record(Record(kind, {number: str(value) for number, value in values.items()}, body))


def transaction(*records):
    listed = join_items([1, len(records)], *([kind, 1] for kind, _ in records))
    return write_record(Record(1, {2: "0500", 3: listed, 12: "39.37"})) + b"".join(data for _, data in records)
