"""Assesses marks in the background, the one on screen first."""

from collections.abc import Iterable
from itertools import chain

from workstation.casework.case import Case
from workstation.casework.marks import Mark
from workstation.workspace.events import Event
from workstation.workspace.jobs import Jobs

_LANES = ("assess", "assess too")  # one mark is read or stored while the network has the other


class Assessor:
    def __init__(self, jobs: Jobs, case: Case) -> None:
        self.progressed = Event[int, int]()  # marks done, of how many
        self.finished = Event[int]()  # a mark's id, whether or not it failed
        self._jobs = jobs
        self.restart(case)

    def restart(self, case: Case) -> None:
        """For another case. Whoever calls this has cancelled the old one's jobs."""
        self._case, self._busy = case, dict[str, int]()
        self._failures: dict[int, tuple[str, str]] = {}
        self.cancel()

    def failure(self, mark: Mark) -> str:
        inputs, message = self._failures.get(mark.id, ("", ""))
        return message if message and inputs == mark.inputs else ""

    def want(self, marks: Iterable[Mark], again: bool = False) -> None:
        for mark in marks:
            if again:
                self._waiting[mark.id] = True
            elif self._is_due(mark):
                self._waiting.setdefault(mark.id, False)
        self._next()

    def _is_due(self, mark: Mark) -> bool:
        return not (
            self._case.is_read_only or mark.is_removed or self._case.results.is_complete(mark) or self.failure(mark)
        )

    def put_first(self, mark: Mark) -> None:
        self._first = mark.id
        self.want([mark])

    def cancel(self) -> None:
        self._waiting: dict[int, bool] = {}  # whether to assess again one that has a result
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
        results, again = self._case.results, self._waiting.pop(number)
        mark, self._busy[lane] = self._case.mark(number), number

        def finish(message: str) -> None:
            del self._busy[lane]
            self._done += 1
            self._failures[number] = mark.inputs, message
            self.finished.emit(number)
            self._next()

        self._jobs.start(
            lane,
            lambda _: results.complete(results.assess_again(mark) if again else mark),
            lambda _: finish(""),
            finish,
        )
