"""The `--csv` option."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from workstation.core import output_kinds
from workstation.core.files import Output
from workstation.formats.spreadsheets import csv_bytes


@contextmanager
def csv_table(path: Path | None, columns: Sequence[str]) -> Iterator[Callable[[Iterable[Iterable[object]]], object]]:
    """Yields a function that adds rows, so that none has to be kept."""
    if not path:
        yield lambda _rows: None
        return
    with Output(path, output_kinds.table(columns)).replacing() as unfinished, unfinished.open("wb") as file:
        file.write(csv_bytes([columns]))
        yield lambda rows: file.write(csv_bytes(rows, with_mark=False))
