"""Writes a case's originals out again, byte for byte."""

import hashlib
import itertools
import re
from collections.abc import Iterator
from pathlib import Path

from workstation.casework.case import Case
from workstation.casework.edits import OpenKnownPrints
from workstation.casework.source import SourceImage
from workstation.core.errors import CaseError, UsageError
from workstation.core.files import Output
from workstation.core.output_kinds import Kind
from workstation.core.progress import Progress, counted, unwatched

_LONGEST_STEM_BYTES = 200


def _names(source: SourceImage) -> Iterator[str]:
    """Its own first. A case may come from another system, or from anyone, so nothing in it may lead elsewhere."""
    name = Path(re.sub(r'[\0-\x1f/\\:*?"<>|]', "_", source.file_name).rstrip(". ") or "original")
    stem = name.stem.encode()[:_LONGEST_STEM_BYTES].decode(errors="ignore")
    yield stem + name.suffix
    yield from (f"{stem}-{number}{name.suffix}" for number in itertools.count(2))


def _same_bytes(source: SourceImage) -> Kind:
    def recognises(path: Path) -> bool:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest() == source.sha256

    return Kind("this original", recognises)


def _sources(case: Case, with_known: bool) -> list[SourceImage]:
    """Whoever takes the known prints out can see them, so that counts as opening them for every mark."""
    sources = [mark.source for mark in case.marks(with_removed=True)]
    prints = case.known.prints(with_removed=True) if with_known else []
    if prints and not case.is_read_only and (closed := case.known.marks_still_closed()):
        case.apply(*(OpenKnownPrints(mark, without_analysis=True) for mark in closed))
    return sources + [known.source for known in prints]


def extract(
    case: Case, folder: Path, progress: Progress = unwatched, with_known: bool = False
) -> tuple[list[Path], list[str]]:
    """The files written, removed marks' too, and a message for each original that has been changed in the case."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise UsageError(f"Cannot make the folder {folder}: {error.strerror}.") from error
    sources = {(source.file_name, source.sha256): source for source in _sources(case, with_known)}
    outputs, taken, candidates = {}, set(), dict[str, Iterator[str]]()
    for source in sources.values():
        names = candidates.setdefault(source.file_name, _names(source))
        name = next(name for name in names if name.casefold() not in taken)
        taken.add(name.casefold())
        outputs[source] = Output(folder / name, _same_bytes(source))
        outputs[source].check()
    written, failures = [], []
    for source, output in counted(outputs.items(), len(outputs), "Extracting", progress):
        try:
            output.write(case.originals.data(source))
            written.append(output.path)
        except CaseError as error:
            failures.append(str(error))
    return written, failures
