"""Writing files whole or not at all."""

import os
import secrets
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from workstation.core.errors import UsageError, WorkstationError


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


def refuse_overwriting(output: Path, inputs: Iterable[str | Path]) -> None:
    if output.exists() and any(Path(source).exists() and output.samefile(source) for source in inputs):
        raise UsageError(f"{output} is one of the inputs, and is never overwritten. Choose another name.")
