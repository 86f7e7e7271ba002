"""Finds the images in what a user names."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from workstation.core import output_kinds
from workstation.core.errors import UnreadableFileError
from workstation.formats.images import ImageFile, file_kind
from workstation.formats.signatures import HEAD_BYTES, NoPictureError

_PICTURE_ENDINGS = (
    *(".png", ".bmp", ".jpg", ".jpeg", ".jpe", ".jfif", ".jpl", ".jls", ".tif", ".tiff", ".jp2", ".j2k", ".jpx"),
    *(".wsq", ".pgm", ".ppm", ".pbm", ".pnm", ".gif", ".webp", ".heic", ".heif", ".hif", ".avif", ".psd", ".psb"),
    *(".dng", ".cr2", ".cr3", ".crw", ".nef", ".nrw", ".arw", ".sr2", ".srf", ".raf", ".orf", ".rw2", ".rwl"),
    *(".pef", ".srw", ".3fr", ".iiq", ".mrw", ".x3f", ".dcr", ".kdc", ".erf", ".mef", ".mos"),
    *(".an2", ".an2k", ".eft", ".lffs", ".lfis", ".nist", ".ebts", ".fir"),
)
_UNSUPPORTED_ENDINGS = (".raw", ".gray", ".tga", ".pcx", ".dcm", ".jxl", ".jxr", ".exr", ".xcf", ".emf", ".wmf")
IMAGE_ENDINGS = (*_PICTURE_ENDINGS, ".pdf", ".xml")
_NAMES_GIVEN = 3


def natural_order(name: str) -> list[str | int]:
    """Sorts mark2 before mark10."""
    return [int(part) if place % 2 else part for place, part in enumerate(re.split(r"([0-9]+)", name.casefold()))]


def _may_be_picture(path: Path) -> bool:
    """By its ending or its content. In doubt it is, so that reading it reports what is wrong.

    This program's reports are not pictures, though they hold some.
    """
    if path.suffix.lower() in (*_PICTURE_ENDINGS, *_UNSUPPORTED_ENDINGS):
        return True
    try:
        if not path.is_file():
            return False
        with path.open("rb") as file:
            kind = file_kind(file.read(HEAD_BYTES))
        if kind == "PDF":
            return not output_kinds.PDF.recognises(path) and ImageFile.open(path).count > 0
    except NoPictureError:
        return False
    except (OSError, UnreadableFileError):
        return True
    return True


def _in_folder(top: str, hidden: list[str], others: list[str], also: Callable[[Path], bool] | None) -> Iterator[str]:
    unlisted: list[OSError] = []
    entered = set()
    for folder, subfolders, names in os.walk(top, onerror=unlisted.append, followlinks=True):
        if (real := Path(folder).resolve()) in entered:  # through a link
            subfolders.clear()
            continue
        entered.add(real)
        hidden += sorted(name for name in (*subfolders, *names) if name.startswith("."))
        subfolders[:] = sorted((name for name in subfolders if not name.startswith(".")), key=natural_order)
        for name in sorted((name for name in names if not name.startswith(".")), key=natural_order):
            if (also and also(Path(folder, name))) or _may_be_picture(Path(folder, name)):
                yield os.path.join(folder, name)  # noqa: PTH118 (keeps the path as given)
            else:
                others.append(name)
    yield from (error.filename for error in unlisted)


def _passed_over(names: list[str], one: str, several: str) -> str:
    more = f" and {len(names) - _NAMES_GIVEN:,} more" if len(names) > _NAMES_GIVEN else ""
    return f"Skipped {len(names):,} {one if len(names) == 1 else several}: {', '.join(names[:_NAMES_GIVEN])}{more}."


def find_images(
    paths: Iterable[str],
    tell: Callable[[str], object] = lambda _sentence: None,
    also: Callable[[Path], bool] | None = None,
) -> Iterator[str]:
    """Files as given, and the pictures in each folder and its subfolders. `tell` hears last of what else was there.

    A folder that gives nothing, or cannot be listed, is passed on itself, so that reading it reports why. `also` admits
    files that are no pictures.
    """
    hidden: list[str] = []
    others: list[str] = []
    for path in paths:
        found = list(_in_folder(path, hidden, others, also)) if Path(path).is_dir() else []
        yield from found or [path]
    if others:
        tell(_passed_over(others, "file that is not a picture", "files that are not pictures"))
    if hidden:
        tell(_passed_over(hidden, "hidden file or folder", "hidden files or folders"))
