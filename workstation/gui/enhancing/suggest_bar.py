"""Offers a list of steps. The network chooses them only for a mark that is open, since its choice is its opinion."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QWidget

from workstation.gui.enhancing.adjuster import Adjuster
from workstation.gui.widgets import button, confirm, label, row
from workstation.processing.adjustments import Adjustments, is_colour_step
from workstation.processing.local_steps import LocalContrast
from workstation.processing.patterns import RemovePatterns
from workstation.processing.step import Step
from workstation.workspace.workspace import Workspace

_LANE = "suggest"
_HINT = "Hold O to see the original."
_BY_NETWORK = "These are what the network reads best. Undo takes them back."
_BLIND = "Chosen without the network, since you are blind to this mark."


class SuggestBar(QWidget):
    def __init__(self, workspace: Workspace, adjuster: Adjuster, take: Callable[[Adjustments], None]) -> None:
        super().__init__()
        self._workspace, self._adjuster, self._take = workspace, adjuster, take
        self.button, self.note = button("Suggest", self.suggest), label(_HINT, faint=True)
        self.button.setToolTip("Tries colour mixes, pattern removal and contrast, and offers the best steps")
        layout = row(self.button, self.note)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self._asked_for: object = None
        workspace.changed.connect(self._drop_if_stale)

    def _subject(self) -> object:
        workspace, mark = self._workspace, self._workspace.mark
        return mark and (workspace.case, mark.id, mark.examiner, mark.box, mark.is_open, mark.analysis.signature)

    def _drop_if_stale(self) -> None:
        if self._asked_for and self._asked_for != self._subject():
            self._asked_for = None
            self._workspace.jobs.cancel_lane(_LANE)
            self._rest(_HINT)

    def _rest(self, note: str) -> None:
        self.button.setEnabled(True)
        self.note.setText(note)

    def suggest(self) -> None:
        workspace, mark, original = self._workspace, self._workspace.mark, self._adjuster.original
        if not (mark and original and self.button.isEnabled()):
            return
        self._asked_for = self._subject()
        self.button.setEnabled(False)
        self.note.setText("Trying steps…")
        work: Callable[[], tuple[Step, ...]]
        if mark.is_open:
            work = partial(workspace.case.results.suggest, mark, original.scale)
        else:
            own_colour = tuple(filter(is_colour_step, self._adjuster.shown.active))
            work = replace(original, before=own_colour).plain_suggestion
        workspace.jobs.start(_LANE, lambda _progress: work(), partial(self._offer, mark.is_open), self._rest)

    def _offer(self, by_network: bool, steps: tuple[Step, ...]) -> None:
        # The network evens tones and mixes colours by itself, so only these can have helped it.
        helps_network = by_network and any(isinstance(step, RemovePatterns | LocalContrast) for step in steps)

        def take() -> None:
            if self._asked_for:
                shown = self._adjuster.shown
                self._take(replace(shown, steps=steps, for_network=helps_network, was_suggested=by_network))
                self.note.setText(_BY_NETWORK if by_network else _BLIND)

        self._rest(_HINT if steps else "None of the steps that were tried helps.")
        if steps and self._adjuster.shown.steps:
            titles = ", ".join(step.title.lower() for step in steps)
            confirm(self, f"Replace your steps with those suggested: {titles}?", "Replace", take)
        elif steps:
            take()
