"""Writing files whole or not at all.

A file that the user names is an `Output`, which is guarded. The two bare functions are for the program's own files.
"""

import os
import secrets
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from workstation.core.errors import UsageError, WorkstationError
from workstation.core.output_kinds import Kind, receipt_for
from workstation.core.paths import resource, user_folder


@contextmanager
def replacing(path: Path, make_folder: bool = False) -> Iterator[Path]:
    """Yields a path beside `path` to write to, which takes its place only if the block succeeds."""
    unfinished = path.resolve().parent / f".fingermark-{secrets.token_hex(6)}.part"
    try:
        if make_folder:
            path.parent.mkdir(parents=True, exist_ok=True)
        if path.exists() and not path.is_file():
            raise WorkstationError(f"Cannot write {path}: it is not an ordinary file.")
        unfinished.touch(exist_ok=False)
        try:
            yield unfinished
            with unfinished.open("r+b") as file:
                os.fsync(file.fileno())
            unfinished.replace(path.resolve())
        finally:
            unfinished.unlink(missing_ok=True)
    except OSError as error:
        raise WorkstationError(f"Cannot write {path}: {error.strerror or error}.") from error


def write_whole(path: Path, data: bytes, make_folder: bool = False) -> None:
    with replacing(path, make_folder) as unfinished:
        unfinished.write_bytes(data)


@dataclass(frozen=True)
class Output:
    """A file that the user named. It replaces only an empty file, or an earlier output of its kind that is no input."""

    path: Path
    kind: Kind
    inputs: Sequence[str | Path] = ()

    def check(self) -> None:
        """Writing checks too. Call this before the work, so that a slip costs nothing."""
        try:
            obstacle = self._obstacle()
        except OSError as error:
            obstacle = error.strerror
        if obstacle:
            raise UsageError(f"Cannot write {self.path}: {obstacle}.")

    def _obstacle(self) -> str | None:
        target = Path(os.path.realpath(self.path))  # unlike `resolve`, it passes a loop of links on to `stat`
        if not target.parent.is_dir():
            return "its folder does not exist"
        if not os.access(target.parent, os.W_OK):
            return "its folder is read-only"
        try:
            is_empty = not target.stat().st_size
        except FileNotFoundError:
            return None
        if not target.is_file():
            return "it is a folder" if target.is_dir() else "it is not an ordinary file"
        if _is_among(target, self.inputs):
            reason = "it is one of the inputs"
        elif any(_is_among(folder, _installed_folders()) for folder in target.parents):
            reason = "it is installed in the program"
        elif not is_empty and not self.kind.recognises(target):
            reason = f"the file that is there is not {self.kind.name}"
        elif not os.access(target, os.W_OK):
            reason = "it is read-only"
        else:
            return None
        return f"{reason}, so it is never overwritten. Choose another name"

    @contextmanager
    def replacing(self) -> Iterator[Path]:
        self.check()
        with replacing(self.path) as unfinished:
            yield unfinished
            self.check()  # something else may have taken the name during long work
            if self.kind.receipts:
                with suppress(WorkstationError):  # without one, the next run is only more careful
                    write_whole(receipt_for(unfinished, self.kind.receipts), b"", make_folder=True)

    def write(self, data: bytes) -> None:
        with self.replacing() as unfinished:
            unfinished.write_bytes(data)


def _installed_folders() -> list[Path]:
    return [resource(), user_folder() / "models", user_folder() / "filters"]


def _is_among(path: Path, others: Sequence[str | Path]) -> bool:
    """By identity, which sees through links and letter case."""
    return any(os.path.exists(other) and path.samefile(other) for other in others)  # noqa: PTH110 (never raises)
