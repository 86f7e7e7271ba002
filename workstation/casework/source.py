"""Where a mark's pixels come from."""

from dataclasses import dataclass
from pathlib import PurePath

from workstation.core.maps import Box


@dataclass(frozen=True)
class SourceImage:
    """An image in an original file. `file` is the path as it was given; `index` one of its `count` images.

    `edition` is the way in which the bytes were decoded. Format 1 has no `pixels_sha256`.
    """

    file: str
    sha256: str
    index: int
    count: int
    width: int
    height: int
    tagged_ppi: float | None
    edition: int
    pixels_sha256: str

    @staticmethod
    def name_of(path: str) -> str:
        """Whichever system the path was given on."""
        return PurePath(path.replace("\\", "/")).name

    @property
    def file_name(self) -> str:
        return self.name_of(self.file)

    @property
    def name(self) -> str:
        return f"{self.file_name} [{self.index + 1}/{self.count}]" if self.count > 1 else self.file_name

    @property
    def box(self) -> Box:
        return Box(0, 0, self.width, self.height)
