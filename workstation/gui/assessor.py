"""Assesses marks in the background, the one on screen first."""

from collections.abc import Iterable
from itertools import chain

from PySide6.QtCore import QObject, Signal

from workstation.casework.marks import Mark
from workstation.casework.results import Results
from workstation.gui.jobs import Jobs

_LANES = ("assess", "assess too")  # one mark is read or stored while the network has the other


class Assessor(QObject):
    progressed = Signal(int, int)
    failed = Signal(int)

    def __init__(self, jobs: Jobs, results: Results) -> None:
        super().__init__(jobs)
        self._jobs = jobs
        self.restart(results)

    def restart(self, results: Results) -> None:
        """For another case. Whoever calls this has cancelled the old one's jobs."""
        self._results, self._busy = results, dict[str, int]()
        self._failures: dict[int, tuple[str, str]] = {}
        self.cancel()

    def failure(self, mark: Mark) -> str:
        inputs, message = self._failures.get(mark.id, ("", ""))
        return message if message and inputs == mark.inputs else ""

    def want(self, marks: Iterable[Mark], again: bool = False) -> None:
        for mark in marks if not self._results.case.is_read_only or again else ():
            if again or not (self._results.is_complete(mark) or self.failure(mark) or mark.is_removed):
                self._waiting[mark.id] = again or self._waiting.get(mark.id, False)
        self._next()

    def put_first(self, mark: Mark) -> None:
        self._first = mark.id
        self.want([mark])

    def cancel(self) -> None:
        self._waiting: dict[int, bool] = {}
        self._done = self._first = 0
        self.progressed.emit(0, 0)

    def _next(self) -> None:
        if not self._waiting and not self._busy:
            self._done = 0
        self.progressed.emit(self._done, self._done + len(self._waiting) + len(self._busy))
        for lane in _LANES:
            in_turn = chain([self._first], self._waiting)
            number = next((one for one in in_turn if one in self._waiting and one not in self._busy.values()), None)
            if number and lane not in self._busy:
                self._start(lane, number)

    def _start(self, lane: str, number: int) -> None:
        results, again = self._results, self._waiting.pop(number)
        mark, self._busy[lane] = results.case.mark(number), number

        def finish(message: str) -> None:
            del self._busy[lane]
            self._done += 1
            self._failures[number] = mark.inputs, message
            if message:
                self.failed.emit(number)
            self._next()

        self._jobs.start(
            lane,
            lambda _: results.complete(results.assess_again(mark) if again else mark),
            lambda _: finish(""),
            finish,
        )
