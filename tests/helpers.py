import cv2
import numpy as np
import pypdfium2
from PIL import Image

from workstation.core.paths import resource


def sample(name):
    return resource("samples", f"{name}.png")


def pixels(name):
    return cv2.imread(str(sample(name)), cv2.IMREAD_GRAYSCALE)


def save(path, array, ppi=500, **options):
    Image.fromarray(np.ascontiguousarray(array)).save(path, **({"dpi": (ppi, ppi)} if ppi else {}), **options)
    return path


def written(path, text):
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return path


def pdf_pages(path):
    with pypdfium2.PdfDocument(path.read_bytes()) as document:
        return [" ".join(page.get_textpage().get_text_range().split()) for page in document]
