"""How far the mark has come towards being verified, and the next step for this examiner."""

from PySide6.QtWidgets import QLineEdit, QWidget

from workstation.casework import edits
from workstation.casework.marks import Mark
from workstation.casework.verification import State
from workstation.gui import widgets
from workstation.gui.dialogs.compare_dialog import CompareDialog
from workstation.gui.panels.worklist import Worklist
from workstation.workspace.workspace import Workspace


def _state_in_words(mark: Mark) -> str:
    if mark.awaits_my_verification:
        if mark.analysis.signature:
            return "Awaits your verification."
        return f"Signed by {mark.first_signer}. To verify it, record and sign your own analysis."
    if mark.state is State.AWAITING:
        return "Signed by you. It awaits verification."
    if mark.analysis.signature and mark.state is State.UNSIGNED:
        return f"Signed by you. {mark.first_signer} has reopened theirs."
    return f"{mark.state.words}."


class SigningBar(QWidget):
    def __init__(self, workspace: Workspace, worklist: Worklist) -> None:
        super().__init__()
        self._workspace, self._worklist = workspace, worklist
        self.state = widgets.label()
        self.sign_button = widgets.button("Sign…", self.sign)
        self.reopen_button = widgets.button("Reopen…", self.reopen)
        self.compare_button = widgets.button("Compare…", self.compare)
        layout = widgets.row(self.state, self.sign_button, self.reopen_button, self.compare_button)
        layout.setStretch(0, 1)
        layout.setContentsMargins(8, 0, 8, 2)
        self.setLayout(layout)
        workspace.changed.connect(self.refresh)

    def can_reopen(self) -> bool:
        return self._workspace.can_sign and not self._workspace.can_record

    def can_compare(self) -> bool:
        mark = self._workspace.mark
        return bool(mark and self._workspace.picture and len(mark.analyses) > 1)

    def sign(self) -> None:
        workspace = self._workspace
        if not workspace.save_pending():
            return
        marks = [mark for mark in self._worklist.selected() if not mark.analysis.signature]
        signatures = [edits.Sign(mark) for mark in marks]

        def check() -> None:
            for signature in signatures:
                signature.guard(workspace.case)

        def sign() -> None:
            if workspace.apply(*signatures) and len(marks) == 1 and marks[0].awaits_my_verification:
                self.compare()

        if signatures and workspace.attempt(check):
            what = f"your analyses of {len(marks):,} marks" if len(marks) > 1 else f"your analysis of {marks[0].name}"
            question = f"Sign {what} as {workspace.case.examiner}? That locks it, and reopening it needs a reason."
            widgets.confirm(self, question, "Sign", sign)

    def reopen(self) -> None:
        mark, reason = self._workspace.mark, QLineEdit()
        assert mark
        note = "The signed version is kept, and the report shows it with your reason. It will need verifying again."
        widgets.ask(
            self, "Reopen", {"Reason": reason}, lambda: self._workspace.apply(edits.Reopen(mark, reason.text())), note
        )

    def compare(self) -> None:
        self._workspace.save_pending()
        if self._workspace.mark and self.can_compare():
            CompareDialog(self.window(), self._workspace, self._workspace.mark).open()

    def refresh(self) -> None:
        workspace = self._workspace
        self.setVisible(bool(workspace.case.path and workspace.mark))
        self.state.setText(_state_in_words(workspace.mark) if workspace.mark else "")
        self.sign_button.setVisible(workspace.can_record)
        self.reopen_button.setVisible(self.can_reopen())
        self.compare_button.setVisible(self.can_compare())
