"""The examiner's own processing of the mark on screen: shown at once, and saved a moment later."""

from PySide6.QtWidgets import QWidget

from workstation.casework.edits import Adjust
from workstation.gui.enhancing.adjuster import Adjuster
from workstation.gui.enhancing.suggest_bar import SuggestBar
from workstation.gui.panels.autosave import Autosave
from workstation.gui.viewer.stage import Stage
from workstation.gui.widgets import column
from workstation.processing.adjustments import Adjustments
from workstation.processing.step_input import StepInput
from workstation.workspace.workspace import Workspace


class EnhancePanel(QWidget):
    def __init__(self, workspace: Workspace, stage: Stage) -> None:
        super().__init__()
        self._workspace, self._stage = workspace, stage
        self._autosave = Autosave(self, workspace, self._read_mark)
        self.adjuster = Adjuster(stage.viewer)
        self.suggest_bar = SuggestBar(workspace, self.adjuster, self._take_suggestion)
        self.setLayout(column(self.suggest_bar, self.adjuster))
        self.adjuster.changed.connect(self._note)
        workspace.changed.connect(lambda: stage.show_adjusted(self.adjuster.shown))  # a result may arrive in a drag

    @property
    def can_change(self) -> bool:
        workspace = self._workspace
        return bool(workspace.picture) and (workspace.can_record or not workspace.case.path)

    def _note(self, adjusted: Adjustments) -> None:
        if mark := self._workspace.mark:
            self._stage.show_adjusted(adjusted)
            self._autosave.note("adjustments", Adjust(mark, adjusted))

    def _take_suggestion(self, suggested: Adjustments) -> None:
        self._autosave.flush()  # so that Undo takes back the suggestion alone
        self.adjuster.change(suggested, 0)
        self._autosave.flush()

    def _read_mark(self) -> None:
        workspace, mark = self._workspace, self._workspace.mark
        self.setEnabled(self.can_change)
        if mark and workspace.picture:
            original = StepInput(workspace.picture, mark.box, workspace.assessed.scale)
            self.adjuster.show_adjustments(mark.analysis.adjustments, original)
        else:
            self.adjuster.show_adjustments(Adjustments(), None)
