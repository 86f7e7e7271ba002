"""Writing files whole or not at all."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from workstation.core.errors import WorkstationError


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields a path beside `path` to write to, which takes its place only if the block succeeds."""
    unfinished = path.parent / f".fingermark-{secrets.token_hex(6)}.part"
    try:
        unfinished.touch(exist_ok=False)
        try:
            yield unfinished
            with unfinished.open("r+b") as file:
                os.fsync(file.fileno())
            unfinished.replace(path)
        finally:
            unfinished.unlink(missing_ok=True)
    except OSError as error:
        raise WorkstationError(f"Cannot write {path}: {error.strerror or error}.") from error
