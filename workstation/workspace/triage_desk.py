"""The backlog that the window has gathered, kept true to the examiner, the filter and the cases."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from workstation.core.child_process import ChildProcess
from workstation.core.progress import Progress
from workstation.pfqa.filter_library import active_filter
from workstation.triage.backlog import Backlog, basis_of
from workstation.triage.bands import Bands, keep_bands, load_bands
from workstation.triage.entries import Entry
from workstation.triage.gathering import Gatherer, Sources
from workstation.workspace.events import Event
from workstation.workspace.jobs import Jobs
from workstation.workspace.workspace import Workspace

_LANE = "backlog"


@dataclass
class _Reading:
    """What a reading has found so far. `changed_at` has the time of each file's last change, as it was when read."""

    sources: Sources
    entries: dict[str, list[Entry]]
    changed_at: dict[str, int]

    def without(self, is_stale: Callable[[Entry], bool]) -> "_Reading":
        """A copy, so that a job that is still winding down cannot add to it."""
        entries = {path: found for path, found in dict(self.entries).items() if not any(map(is_stale, found))}
        return _Reading(self.sources, entries, dict(self.changed_at))

    def read_on(
        self, gatherer: Gatherer, paths: Sequence[str], tell: Callable[[str], object], progress: Progress
    ) -> None:
        self.sources = Sources.find(paths, tell)
        for path in self.sources.files:
            changed_at = _changed_at(path)
            if changed_at != self.changed_at.get(path):
                self.entries.pop(path, None)
            self.changed_at[path] = changed_at
        due = Sources(self.sources.cases, [path for path in self.sources.files if path not in self.entries])
        for path, entries in gatherer.read(due, progress):
            self.entries[path] = entries


def _changed_at(path: str) -> int:
    try:
        return Path(path).stat().st_mtime_ns
    except OSError:
        return 0


class TriageDesk:
    """It has a process of its own for the networks, so that a long backlog never delays the mark on screen."""

    def __init__(self, workspace: Workspace) -> None:
        self.changed = Event[[]]()
        self.progressed, self.notice = Event[str, int, int](), Event[str]()
        self.backlog = Backlog([], None, load_bands("score"))
        self.is_reading = False
        self._workspace, self._engine = workspace, ChildProcess()
        self._jobs = Jobs(workspace.jobs.later)  # which go on when another case is opened
        self._gatherer = Gatherer(call=self._engine.call)
        self._paths: list[str] = []
        self._reading = _Reading(Sources([], []), {}, {})
        workspace.closing.connect(self._close)
        workspace.examiner_changed.connect(lambda: workspace.attempt(self.follow_settings))

    def _close(self) -> None:
        self._jobs.cancel_all()
        self._engine.close()
        self._jobs.close()

    @property
    def examiner(self) -> str:
        return self._gatherer.examiner

    @property
    def _sources(self) -> list[str]:
        return [*self._reading.sources.cases, *self._reading.sources.files]

    @property
    def unread(self) -> int:
        """Cases and files that a stopped reading did not reach."""
        return sum(path not in self._reading.entries for path in self._sources)

    @property
    def looked_at(self) -> int:
        """Marks whose results are in no case, and so would have to be worked out again."""
        found = list(self._reading.entries.values())
        return sum(entry.is_ranked and not entry.case for entries in found for entry in entries)

    def follow_settings(self) -> None:
        """What another examiner was shown of the cases, or another filter gave, goes at once."""
        examiner, fitted = self._workspace.case.examiner, active_filter()
        if (examiner, fitted) == (self.examiner, self._gatherer.fitted):
            return
        held = {entry.sha256 for entries in list(self._reading.entries.values()) for entry in entries if entry.case}
        is_same_filter = fitted == self._gatherer.fitted
        self._gatherer = Gatherer(examiner, fitted, call=self._engine.call)
        self._reading = self._reading.without(lambda entry: entry.sha256 in held or not is_same_filter)
        self.stop()
        self.read()

    def read(self, more: Sequence[str] = (), reveal: Sequence[Entry] = (), assess_again: bool = False) -> None:
        """Every case afresh, and the files that are new or have changed."""
        if self.is_reading or not (more or self._paths):
            return
        chosen, jobs = {(entry.case, entry.mark) for entry in reveal}, self._jobs
        gatherer = replace(self._gatherer, reveals=lambda case, mark: (case, mark) in chosen, assess_again=assess_again)
        wanted_model = gatherer.wanted_model()
        paths = self._paths = [*self._paths, *more]
        reading = self._reading = self._reading.without(
            lambda entry: bool(entry.case) or not entry.is_ranked or wanted_model not in ("", entry.model_sha256)
        )

        def tell(sentence: str) -> None:
            jobs.later(lambda: self.notice.emit(sentence))

        def failed(message: str) -> None:
            self.notice.emit(message)
            self.stop()

        self.is_reading = True
        work = partial(reading.read_on, gatherer, paths, tell)
        jobs.start(_LANE, work, lambda _: self.stop(), failed, self.progressed.emit)
        self.changed.emit()

    def stop(self) -> None:
        """What has been read so far stays."""
        self._jobs.cancel_lane(_LANE)
        self._reading, self.is_reading = self._reading.without(lambda _entry: False), False
        entries = [entry for path in self._sources for entry in self._reading.entries.get(path, ())]
        self.backlog = Backlog(entries, self._gatherer.fitted, load_bands(basis_of(self._gatherer.fitted)))
        self.changed.emit()

    def clear(self) -> None:
        self._paths, self._reading = [], _Reading(Sources([], []), {}, {})
        self._gatherer = replace(self._gatherer, blind={})
        self.stop()

    def set_bands(self, search_from: int, mark_up_from: int, keep: bool) -> None:
        bands = Bands(search_from, mark_up_from)
        if keep:
            bands = keep_bands(self.backlog.basis, bands, self.examiner)
        self.backlog = replace(self.backlog, bands=bands)
