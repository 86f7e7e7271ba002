"""Progress, messages and records on the terminal, or as JSON lines for the window."""

import json
import os
import re
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any, Self, TextIO

from tqdm import tqdm

from trainer.watcher import Watcher
from workstation.core.errors import CancelledError, UsageError
from workstation.core.files import Output
from workstation.core.findings import Findings
from workstation.core.output_kinds import RECORDS, Kind
from workstation.core.questions import QuestionError


def printable(text: str) -> str:
    """A file name must not be able to steer the terminal."""
    return re.sub("[\0-\x08\x0b-\x1f\x7f-\x9f]", lambda found: repr(found[0])[1:-1], text)


def _write(text: str, file: TextIO) -> None:
    if file.isatty():
        tqdm.write(printable(text), file)  # above the progress bar
    else:
        print(printable(text), file=file)


def say(message: str) -> None:
    _write(message, sys.stderr)


def show(text: str) -> None:
    _write(text, sys.stdout)


def report_failures(failures: Iterable[str]) -> int:
    """Returns the exit status."""
    messages = list(failures)
    for message in messages:
        say(message)
    return int(bool(messages))


def check_outputs(*outputs: tuple[str | Path | None, Kind], inputs: Iterable[str | Path | None] = ()) -> None:
    """Takes options as they were parsed, so some may be absent, or "-" for standard output."""
    sources = [source for source in inputs if source]
    files = [Output(Path(name), kind, sources) for name, kind in outputs if name and name != "-"]
    for file in files:
        file.check()
    if len({str(file.path.resolve()).casefold() for file in files}) < len(files):
        raise UsageError("Two outputs have the same name.")


@contextmanager
def json_array(destination: str | None) -> Iterator[Callable[[Any], None]]:
    """Yields a function that adds one record, so that none has to be kept."""
    if not destination:
        yield lambda _record: None
        return
    with ExitStack() as stack:
        file = sys.stdout
        if destination != "-":
            file = stack.enter_context(stack.enter_context(Output(Path(destination), RECORDS).replacing()).open("w"))
        separator = ""

        def add(record: Any) -> None:
            nonlocal separator
            file.write(separator + json.dumps(record, allow_nan=False))
            separator = ",\n"

        file.write("[")
        yield add
        file.write("]\n")


class Terminal(Watcher):
    def __init__(self, quiet: bool = False) -> None:
        self._quiet, self._title = quiet, ""
        self._bar: Any = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        if self._bar is not None:
            self._bar.close()

    def progress(self, title: str, done: int, total: int) -> None:
        if self._bar is None or title != self._title or done < self._bar.n:
            self.__exit__()
            interval = 0.1 if sys.stderr.isatty() else 5
            self._bar = tqdm(
                desc=title, total=total, leave=not sys.stderr.isatty(), disable=total < 2, mininterval=interval
            )
            self._title = title

        self._bar.update(done - self._bar.n)

    def show(self, findings: Findings) -> None:
        for warning in (note for note in findings.notes if "Warning:" in note):
            say(warning)
        if not self._quiet:
            show(findings.as_text())

    def epoch(self, number: int, total: int, training_loss: float, validation_loss: float) -> None:
        if self._bar is not None:
            self._bar.set_postfix_str(
                f"epoch {number}/{total}, loss {training_loss:.3f}, validation {validation_loss:.3f}", False
            )


class Events(Terminal):
    """The end of standard input cancels too, so that a job never outlives the window that started it."""

    def __init__(self) -> None:
        super().__init__()
        self._stopping = self._cancelled = False
        self._last = 0.0
        if hasattr(os, "nice"):
            os.nice(5)  # the examiner's own work comes first
        threading.Thread(target=self._listen, daemon=True).start()

    def __exit__(self, *error: object) -> None:
        if not any(error):
            self._send("done")
        elif isinstance(error[1], QuestionError):
            self._send("question", question=asdict(error[1].question))

    def _listen(self) -> None:
        while (request := os.read(0, 4096)) and b"cancel" not in request:
            self._stopping |= b"stop" in request
        self._cancelled = True

    def _send(self, event: str, **content: Any) -> None:
        print(json.dumps({"event": event, **content}), flush=True)

    def progress(self, title: str, done: int, total: int) -> None:
        if self._cancelled:
            raise CancelledError
        if done in (0, total) or time.monotonic() - self._last > 0.1:
            self._last = time.monotonic()
            self._send("progress", title=title, done=int(done), total=int(total))

    def show(self, findings: Findings) -> None:
        self._send("findings", **asdict(findings))

    def details(self, make: Callable[[], dict[str, Any]]) -> None:
        self._send("details", **make())

    def epoch(self, number: int, total: int, training_loss: float, validation_loss: float) -> None:
        self._send("epoch", number=number, total=total, training=training_loss, validation=validation_loss)

    def wants_to_stop(self) -> bool:
        return self._stopping


def watcher_for(options: Any) -> Terminal:
    return Events() if options.events else Terminal(quiet=getattr(options, "json", None) == "-")
