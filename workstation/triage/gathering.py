"""Reads folders and cases into a backlog's entries."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path

from workstation.casework import edits
from workstation.casework.case import ENDING, Case, is_case
from workstation.casework.results import Call, call_here
from workstation.casework.source import SourceImage
from workstation.core.errors import CancelledError, WorkstationError
from workstation.core.progress import Progress, counted
from workstation.core.scale import Scale
from workstation.core.threads import core_count, in_parallel
from workstation.formats.folders import find_images
from workstation.pfqa.filter import Filter
from workstation.pfqa.filter_library import model_of
from workstation.quality import engine
from workstation.quality.library import find_model
from workstation.quality.model_file import read_model
from workstation.triage.entries import Entry
from workstation.triage.from_cases import CaseReader
from workstation.triage.from_files import FileReader

REVEAL_WARNING = (
    "Revealing goes into each case's audit trail and cannot be undone. Whatever you record about these marks"
    " afterwards, as first examiner or as verifier, will not count as blind."
)
_FILES_FOR_A_CORE = 8  # in one call to the child process


@dataclass(frozen=True)
class Sources:
    cases: list[str]
    files: list[str]

    @classmethod
    def find(cls, paths: Sequence[str], tell: Callable[[str], object]) -> "Sources":
        """Cases and images, named or anywhere in a named folder. One that is reached twice is listed once."""
        found: dict[Path, str] = {}
        for path in find_images(paths, tell, also=_is_case):
            found.setdefault(Path(path).resolve(), path)
        sources = cls([], [])
        for path in found.values():
            (sources.cases if _is_case(Path(path)) else sources.files).append(path)
        return sources


def _is_case(path: Path) -> bool:
    return path.suffix.lower() == ENDING or is_case(path)


def _within(progress: Progress, number: int, cases: int) -> Progress:
    """Several cases make one count, which still hears of every mark, so that it can stop the work."""
    if cases == 1:
        return progress
    return lambda _title, done, marks: progress("Reading cases", number + (done == marks), cases)


@dataclass(frozen=True)
class Gatherer:
    """`reveals` says, of a case's path and a mark's id, whether to open it to the examiner.

    `call` runs the networks in a child process; without it they run here. `blind` grows with each case read.
    """

    examiner: str = ""
    fitted: Filter | None = None
    scale: Scale | None = None
    reveals: Callable[[str, int], bool] | None = None
    assess_again: bool = False
    call: Call | None = None
    blind: dict[str, set[str]] = field(default_factory=dict)

    @property
    def _with_chances(self) -> Filter | None:
        return self.fitted if self.fitted and self.fitted.hit_curve else None

    def wanted_model(self) -> str:
        """The hash of the model by which every score has to be. Empty if any will do."""
        return read_model(find_model())[0].sha256 if self.assess_again else ""

    def _from_case(self, path: str, progress: Progress) -> list[Entry]:
        with Case(Path(path), self.examiner, self.call or call_here) as case:
            chosen = [
                mark for mark in case.marks() if not mark.is_open and self.reveals and self.reveals(path, mark.id)
            ]
            if chosen and not case.is_read_only:
                case.apply(*map(edits.Reveal, chosen))
            marks = case.marks()
            images = [mark.source for mark in marks if not mark.is_open]
            self.blind[path] = {one for image in images for one in (image.sha256, image.pixels_sha256)}
            reader = CaseReader(case, path, self._with_chances, self.wanted_model())
            entries = reader.each(marks, in_parallel if self.call else engine.on_all_cores)
            return list(counted(entries, len(marks), "Reading marks", progress))

    def _from_files(self, files: Sequence[str]) -> Iterator[list[Entry]]:
        reader = FileReader(find_model(), self._with_chances, self.scale, frozenset(chain(*self.blind.values())))
        if not self.call:
            yield from reader.each(files)
            return
        size = _FILES_FOR_A_CORE * core_count()
        for start in range(0, len(files), size):
            yield from self.call(reader.all, files[start : start + size])

    def read(self, sources: Sources, progress: Progress) -> Iterator[tuple[str, list[Entry]]]:
        """Each case or file with its entries. Cases come first, since they say which images are blind."""
        if fitted := self._with_chances:
            model_of(fitted.model_name, fitted.model_sha256)  # or every mark would fail by itself
        for number, path in enumerate(sources.cases):
            try:
                entries = self._from_case(path, _within(progress, number, len(sources.cases)))
            except CancelledError:
                raise
            except WorkstationError as error:
                entries = [Entry(path, SourceImage.name_of(path), "error", message=f"{path}: {error}", case=path)]
            yield path, entries
        if sources.files:
            assessed = counted(self._from_files(sources.files), len(sources.files), "Assessing", progress)
            yield from zip(sources.files, assessed, strict=True)
