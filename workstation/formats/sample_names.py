"""From the names in a table to the images in a folder."""

import re
from collections import defaultdict
from pathlib import Path

from workstation.core.errors import UsageError
from workstation.formats.folders import IMAGE_ENDINGS, find_images
from workstation.formats.templates import ENDINGS as TEMPLATE_ENDINGS

_ENDINGS = "|".join(map(re.escape, (*IMAGE_ENDINGS, *TEMPLATE_ENDINGS, ".gray", ".raw", ".tmpl", ".min", ".txt")))
_TRAILING_ENDINGS = re.compile(f"({_ENDINGS})+$", re.IGNORECASE)
NOT_FOUND, AMBIGUOUS = "no image has that name", "several images have that name"


def bare_name(name: str) -> str:
    """Without its file ending, letter case or leading './', so that spellings of one sample agree."""
    return _TRAILING_ENDINGS.sub("", name.strip().replace("\\", "/").removeprefix("./")).casefold()


def _spellings(name: str) -> tuple[str, ...]:
    """From the strictest to the loosest, in which 'DB1-101_1' finds db1/101_1.png."""
    return name, f"bare {bare_name(name)}", "loose " + re.sub(r"[\W_]+", "_", bare_name(name))


class ImageIndex:
    def __init__(self, folder: Path) -> None:
        if not folder.is_dir():
            raise UsageError(f"{folder} is not a folder.")
        self._paths: dict[str, set[Path]] = defaultdict(set)
        for path in map(Path, find_images([str(folder)])):
            parts = (folder.resolve().name, *path.relative_to(folder).parts)
            for start in range(len(parts) if path != folder else 0):
                for spelling in _spellings("/".join(parts[start:])):
                    self._paths[spelling].add(path)

    def find(self, name: str) -> Path | str:
        """The image, or why there is none. A name's leading folders are dropped until it fits."""
        parts = name.strip().replace("\\", "/").split("/")
        for start in range(len(parts)):
            for spelling in _spellings("/".join(parts[start:])):
                if found := self._paths.get(spelling):
                    return next(iter(found)) if len(found) == 1 else AMBIGUOUS
        return NOT_FOUND
