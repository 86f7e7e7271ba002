"""A record of unexpected errors that holds nothing from a case."""

import contextlib
import traceback
from pathlib import Path

from workstation import __version__
from workstation.core.errors import WorkstationError
from workstation.core.paths import user_folder
from workstation.core.progress import now


def _places_in_code(error: BaseException) -> list[str]:
    return [
        f"  {'/'.join(Path(frame.filename).parts[-2:])}:{frame.lineno} {frame.name}"
        for frame in traceback.extract_tb(error.__traceback__)
    ]


def explain(error: BaseException) -> str:
    """The message for the user. An unexpected error is also logged: its kind and place, never its text."""
    if isinstance(error, WorkstationError):
        return str(error)
    if isinstance(error, MemoryError):
        return "There is not enough memory."
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename or 'The system says'}: {error.strerror}."
    log = user_folder() / "errors.log"
    with contextlib.suppress(OSError):
        log.parent.mkdir(parents=True, exist_ok=True)
        with log.open("a", encoding="utf-8") as file:
            print(f"{now()} {__version__} {type(error).__name__}", *_places_in_code(error), sep="\n", file=file)
    return (
        f"Something unexpected went wrong ({type(error).__name__}: {error}). Where it happened,"
        f" without any case content, is noted in {log}."
    )
