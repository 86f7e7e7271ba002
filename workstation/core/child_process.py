"""Runs functions in a second process, so that a crash or a long import there does not reach this one."""

import atexit
import contextlib
import faulthandler
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from pathlib import Path
from typing import BinaryIO, ParamSpec, TypeVar

from workstation.core.crash_log import explain
from workstation.core.errors import WorkstationError

SERVE_ARGUMENT = "--serve-parent"
_SPARE_SECONDS = 180
P = ParamSpec("P")
T = TypeVar("T")


class ChildDiedError(WorkstationError):
    """The child crashed, ran out of time or was stopped."""


def own_command() -> list[str]:
    """The command that starts this program again. -P keeps the working folder's files from being imported."""
    if getattr(sys, "frozen", False):
        return [str(Path(sys.executable).with_stem("fingermark"))]
    beside = str(Path(__file__).resolve().parents[2])  # so that it also runs from a checkout that is not installed
    return [sys.executable, "-P", "-c", f"import sys; sys.path.append({beside!r}); import workstation.__main__"]


class ChildProcess:
    """Started at the first call, and again after it dies. Calls take turns.

    `multiprocessing` would import the caller's main script again, which breaks scripts that have no main guard.
    """

    def __init__(self, seconds_per_call: float = 0) -> None:
        self._seconds = seconds_per_call
        self._process: subprocess.Popen[bytes] | None = None
        self._turn, self._is_closed = threading.Lock(), False

    def call(self, function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        with self._turn:
            if self._is_closed:
                raise ChildDiedError("The program is closing.")
            if self._process is None or self._process.poll() is not None:
                self._process = subprocess.Popen(
                    [*own_command(), SERVE_ARGUMENT],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.DEVNULL,
                    creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
                )
            process = self._process
            assert process.stdin and process.stdout
            try:
                pickle.dump((self._seconds, function, args, kwargs), process.stdin, pickle.HIGHEST_PROTOCOL)
                process.stdin.flush()
                failure, result = pickle.load(process.stdout)
            except (EOFError, OSError, ValueError, pickle.UnpicklingError) as error:
                self._stop()
                raise ChildDiedError("The background process stopped unexpectedly.") from error
            except BaseException:
                self._stop()  # or its late answer would be taken for the next call's
                raise
        if failure:
            raise result
        return result

    def close(self) -> None:
        """For good, and from any thread: a call in progress fails."""
        self._is_closed = True
        if process := self._process:
            process.kill()
        with self._turn:
            self._stop()

    def _stop(self) -> None:
        process, self._process = self._process, None
        if process:
            process.kill()
            with contextlib.suppress(OSError), process:
                pass


_spare: dict[int, list[ChildProcess]] = {}  # by process, since a fork must not share its parent's


def call_in_spare_process(function: Callable[..., T], *arguments: object) -> T:
    """For native code that may crash, hang or keep state in globals. Each calling thread gets a process to itself."""
    idle = _spare.setdefault(os.getpid(), [])
    try:
        child = idle.pop()
    except IndexError:
        child = ChildProcess(_SPARE_SECONDS)
        atexit.register(child.close)
    try:
        return child.call(function, *arguments)
    finally:
        idle.append(child)


def serve_parent() -> None:
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # native libraries print, and must not do so among the answers
    while _answer_one(answers):
        answers.flush()


def _answer_one(answers: BinaryIO) -> bool:
    try:
        seconds, function, args, kwargs = pickle.load(sys.stdin.buffer)
    except EOFError:
        return False
    if seconds:
        faulthandler.dump_traceback_later(seconds, exit=True)
    try:
        answer: tuple[bool, object] = False, function(*args, **kwargs)
    except WorkstationError as error:
        answer = True, error
    except Exception as error:
        answer = True, WorkstationError(explain(error))
    faulthandler.cancel_dump_traceback_later()
    pickle.dump(answer, answers, pickle.HIGHEST_PROTOCOL)
    return True
