"""Background threads. Outcomes reach the window's thread, and a cancelled job's outcome reaches no one."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from workstation.core.crash_log import explain
from workstation.core.errors import CancelledError
from workstation.core.progress import Progress, unwatched

Post = Callable[[Callable[[], None]], None]
_PROGRESS_SECONDS = 0.05


class Job:
    def __init__(self, lane: str) -> None:
        self.lane = lane
        self._cancelled = threading.Event()

    def cancel(self) -> None:
        self._cancelled.set()

    @property
    def is_cancelled(self) -> bool:
        return self._cancelled.is_set()


class Jobs:
    """Jobs in one lane take turns. `post` runs a function on the window's thread, and can be called from any."""

    def __init__(self, post: Post) -> None:
        self._post = post
        self._lanes: dict[str, ThreadPoolExecutor] = {}
        self._running: set[Job] = set()
        self._is_closed = False

    def _deliver(self, action: Callable[[], Any]) -> None:
        if not self._is_closed:
            action()

    def later(self, action: Callable[[], Any]) -> None:
        """Runs `action` on the window's thread; callable from any thread."""
        self._post(lambda: self._deliver(action))

    @property
    def is_idle(self) -> bool:
        return not self._running

    def start(
        self,
        lane: str,
        work: Callable[[Progress], Any],
        done: Callable[[Any], Any],
        failed: Callable[[str], Any],
        shown: Progress = unwatched,
    ) -> Job:
        job, last_shown = Job(lane), 0.0

        def progress(title: str, count: int, total: int) -> None:
            nonlocal last_shown
            if job.is_cancelled:
                raise CancelledError("Cancelled.")
            if time.monotonic() - last_shown > _PROGRESS_SECONDS:
                last_shown = time.monotonic()
                self.later(lambda: None if job.is_cancelled else shown(title, count, total))

        def finish(handler: Callable[[Any], Any], outcome: Any) -> None:
            self._running.discard(job)
            if not job.is_cancelled:
                handler(outcome)

        def run() -> None:
            try:
                handler, outcome = done, None if job.is_cancelled else work(progress)
            except Exception as error:
                handler, outcome = failed, None if job.is_cancelled else explain(error)
            self.later(lambda: finish(handler, outcome))

        if not self._is_closed:
            self._running.add(job)
            self._lanes.setdefault(lane, ThreadPoolExecutor(1, lane)).submit(run)
        return job

    def cancel_lane(self, lane: str) -> None:
        for job in self._running:
            if job.lane == lane:
                job.cancel()

    def cancel_all(self, but: str = "") -> None:
        for lane in set(self._lanes) - {but}:
            self.cancel_lane(lane)

    def close(self) -> None:
        self._is_closed = True
        self.cancel_all()
        for lane in self._lanes.values():
            lane.shutdown()
