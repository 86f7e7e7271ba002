"""The backlog's entries for image files. Looking at them is a quick look."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from workstation.casework import looks
from workstation.casework.source import SourceImage
from workstation.core.crash_log import explain
from workstation.core.maps import Box
from workstation.core.scale import Scale
from workstation.formats.images import ImageFile
from workstation.pfqa.filter import Filter
from workstation.pfqa.filter_library import judge
from workstation.quality import engine
from workstation.triage.entries import Entry

BLIND_COPY = "A case in this backlog holds this image, and it is still blind there."


@dataclass(frozen=True)
class FileReader:
    """`blind` has the hashes, of file and of pixels, of the images whose marks are withheld in the backlog's cases."""

    model: Path
    fitted: Filter | None
    scale: Scale | None
    blind: frozenset[str]

    def _assessed(self, entry: Entry, file: ImageFile) -> Entry:
        image = file.image(entry.index)
        pixels = looks.hash_of_pixels(image.pixels)
        if file.sha256 in self.blind or pixels in self.blind:
            return replace(entry, status="withheld", message=BLIND_COPY)
        looks.remember(pixels, Box(0, 0, *image.size))
        assessment = engine.assess(self.model, image, self.scale)
        verdict = judge(self.fitted, image, self.scale, assessment) if self.fitted else None
        entry = entry.assessed(assessment.quality, assessment.model.name, assessment.model.sha256, verdict)
        return replace(entry, message=assessment.message or None)

    def _of_file(self, path: str) -> list[Entry]:
        name = SourceImage.name_of(path)
        try:
            file = ImageFile.open(Path(path))
        except Exception as error:
            return [Entry(path, name, "error", message=f"{path}: {explain(error)}")]
        entries = []
        for index in range(file.count):
            numbered = f"{name} [{index + 1}/{file.count}]" if file.count > 1 else name
            entry = Entry(path, numbered, "error", index, file.sha256)
            try:
                entries.append(self._assessed(entry, file))
            except Exception as error:
                entries.append(replace(entry, message=f"{path}: {explain(error)}"))
        return entries

    def each(self, paths: Sequence[str]) -> Iterator[list[Entry]]:
        return engine.on_all_cores(self._of_file, paths)

    def all(self, paths: Sequence[str]) -> list[list[Entry]]:
        """For a child process."""
        return list(self.each(paths))
