"""Finds the images in what a user names."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from workstation.core.errors import UnreadableFileError
from workstation.formats.an2k.records import is_transaction
from workstation.formats.signatures import HEAD_BYTES, raster_kind

IMAGE_ENDINGS = (
    *(".png", ".bmp", ".jpg", ".jpeg", ".tif", ".tiff", ".jp2", ".j2k", ".jpx", ".wsq", ".pgm", ".ppm", ".pnm"),
    *(".an2", ".an2k", ".eft", ".lffs", ".lfis", ".nist", ".ebts"),
)


def natural_order(name: str) -> list[str | int]:
    """Sorts mark2 before mark10."""
    return [int(part) if place % 2 else part for place, part in enumerate(re.split(r"([0-9]+)", name.casefold()))]


def _is_image(path: Path) -> bool:
    """By its ending, so that a damaged image is reported; or else by its content."""
    if path.suffix.lower() in IMAGE_ENDINGS:
        return True
    try:
        if not path.is_file():
            return False
        with path.open("rb") as file:
            head = file.read(HEAD_BYTES)
        return is_transaction(head) or bool(raster_kind(head))
    except (OSError, UnreadableFileError):
        return False


def find_images(paths: Iterable[str]) -> Iterator[str]:
    """Files as given, and the images in each folder and its subfolders, hidden ones aside.

    A folder that gives nothing, or cannot be listed, is passed on itself, so that reading it reports why.
    """
    for path in paths:
        found = False
        unlisted: list[OSError] = []
        for folder, subfolders, names in os.walk(path, onerror=unlisted.append) if Path(path).is_dir() else ():
            subfolders[:] = sorted((name for name in subfolders if not name.startswith(".")), key=natural_order)
            for name in sorted(names, key=natural_order):
                if not name.startswith(".") and _is_image(Path(folder, name)):
                    found = True
                    yield os.path.join(folder, name)  # noqa: PTH118 (keeps the path as given)
        yield from (error.filename for error in unlisted)
        if not found and not unlisted:
            yield path
