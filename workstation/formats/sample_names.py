"""From the names in a table to the images in a folder."""

import os
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from workstation.core.errors import UsageError
from workstation.core.questions import Answers
from workstation.formats.folders import IMAGE_ENDINGS, find_images
from workstation.formats.templates import ENDINGS as TEMPLATE_ENDINGS

_ENDINGS = "|".join(map(re.escape, (*IMAGE_ENDINGS, *TEMPLATE_ENDINGS, ".gray", ".raw", ".tmpl", ".min", ".txt")))
_TRAILING_ENDINGS = re.compile(f"({_ENDINGS})+$", re.IGNORECASE)
NOT_FOUND, AMBIGUOUS = "no image has that name", "several images have that name"
ELSEWHERE = "only an image in another folder has that name"


def has_file_ending(name: str) -> bool:
    return name.lower().endswith(tuple(IMAGE_ENDINGS))


def bare_name(name: str) -> str:
    """Without its file ending, letter case or leading './', so that spellings of one sample agree."""
    path = unicodedata.normalize("NFC", name).strip().replace("\\", "/").removeprefix("./")
    return _TRAILING_ENDINGS.sub("", path).casefold()


def path_parts(name: str) -> list[str]:
    return [part for part in name.strip().replace("\\", "/").split("/") if part not in ("", ".", "..")]


def _loose(name: str) -> str:
    return re.sub(r"[\W_]+", "_", bare_name(name))


def _spellings(name: str) -> tuple[str, ...]:
    """From the strictest to the loosest, in which 'DB1-101_1' finds db1/101_1.png."""
    return name, f"bare {bare_name(name)}", f"loose {_loose(name)}"


def _are_of_one_series(first: str, second: str) -> bool:
    """As case41 and case42 are, or 'exhibit A' and 'exhibit B'."""
    numbered = [re.fullmatch(r"(\D*?)_?(\d.*)", name) for name in (first, second)]
    if numbered[0] and numbered[1] and numbered[0][1] == numbered[1][1]:
        pieces = [re.findall(r"\d+|[^\W\d_]+", name) for name in (first, second)]
        return any(map(str.__ne__, *pieces))
    return first != second and len(first) > 2 and first[:-1] == second[:-1]


@dataclass(frozen=True)
class _Match:
    """`foreign` is the last of the name's folders that is not the image's, if there is one.

    `height` says where that is: below zero inside the indexed folder, zero at its own name, and more above it.
    """

    path: Path
    foreign: str = ""
    height: int = 0


class ImageIndex:
    def __init__(self, folder: Path) -> None:
        if not folder.is_dir():
            raise UsageError(f"{folder} is not a folder.")
        self._folder, self._root = folder, folder.resolve()
        self._paths: dict[str, set[Path]] = defaultdict(set)
        self._subfolders: set[str] = set()
        for path in map(Path, find_images([str(folder)])):
            parts = (self._root.name, *path.relative_to(folder).parts)
            self._subfolders.update(map(_loose, parts[1:-1]))
            for start in range(len(parts) if path != folder else 0):
                for spelling in _spellings("/".join(parts[start:])):
                    self._paths[spelling].add(path)

    def _with_other_folders(self, folders: Sequence[str], path: Path) -> _Match | str:
        inside = path.relative_to(self._folder).parts[:-1]
        named, real = list(map(_loose, folders)), list(map(_loose, (*self._root.parts[1:], *inside)))
        agreeing = 0
        while named and real and named[-1] == real[-1]:
            del named[-1], real[-1]
            agreeing += 1
        if not named:
            return _Match(path)
        height = agreeing - len(inside)
        if height <= 0 and named[-1] in self._subfolders:
            return ELSEWHERE
        for own in real[min(height, 0) - 1 :]:
            if own not in named and any(_are_of_one_series(own, other) for other in named[min(height, 0) - 2 :]):
                return ELSEWHERE
        return _Match(path, folders[len(named) - 1], height)

    def _match(self, name: str) -> _Match | str:
        """The image that fits the longest end of the name."""
        parts = path_parts(name)
        for start in range(len(parts)):
            for spelling in _spellings("/".join(parts[start:])):
                if found := self._paths.get(spelling):
                    if len(found) > 1:
                        return AMBIGUOUS
                    (path,) = found
                    return self._with_other_folders(parts[:-1], path) if start else _Match(path)
        return NOT_FOUND

    def _is_doubtful(self, match: _Match) -> bool:
        """A folder that was merely moved or renamed keeps its subfolders, and has no neighbour of its old name."""
        if match.height < 0:
            return True
        above = self._root.parents
        return match.height < len(above) and os.path.isdir(above[match.height] / match.foreign)  # noqa: PTH112 (any text)

    def find_all(self, names: Iterable[str], answers: Answers) -> dict[str, Path | str]:
        """Each name's image, or why there is none.

        Names may start with the folders of another computer. Those are dropped only where that cannot give the
        image of another case, which takes all of a table's names to judge.
        """
        found = {name: self._match(name) for name in dict.fromkeys(names)}
        matches = {name: match for name, match in found.items() if isinstance(match, _Match)}
        moved = {name: match for name, match in matches.items() if match.foreign}
        claims = defaultdict(set)
        for name, match in matches.items():
            if len(path_parts(name)) > 1:
                claims[match.path].add(_loose(match.foreign))
        refused = {name for name, match in moved.items() if len(claims[match.path]) > 1}
        doubtful = [name for name, match in moved.items() if name not in refused and self._is_doubtful(match)]
        if any("" in folders for folders in claims.values()):
            # Other names fit whole, so the table knows the folders as they are.
            refused.update(doubtful, (name for name, match in moved.items() if match.height == 0))
        elif doubtful and not _may_ignore_folders(doubtful[0], moved[doubtful[0]].path, answers):
            refused.update(doubtful)
        paths = {name: ELSEWHERE if name in refused else match.path for name, match in matches.items()}
        return {name: match if isinstance(match, str) else paths[name] for name, match in found.items()}


def _may_ignore_folders(name: str, path: Path, answers: Answers) -> bool:
    text = f"The table names '{name}', but the only image of that name is {path}. Is it the same image?"
    choices = {
        "ignore": "Yes: the images were moved, so go by their file names",
        "keep": "No: leave out the rows whose folders differ",
    }
    return answers.choose("folders", text, choices) == "ignore"
