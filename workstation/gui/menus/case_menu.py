"""The open case's details, examiner and audit trail."""

from workstation.casework import verification
from workstation.casework.case import case_key
from workstation.gui.dialogs.audit_dialog import AuditDialog
from workstation.gui.dialogs.case_details import ask_case_details, ask_examiner
from workstation.gui.menus.actions import Actions
from workstation.gui.panels.status import run_modally
from workstation.gui.widgets import tell


class CaseMenu:
    def __init__(self, actions: Actions) -> None:
        self._window, self._workspace = actions.window, actions.workspace
        menu = actions.menu("&Case")
        actions.add(menu, "&Examiner…", lambda: ask_examiner(self._window, self._workspace))
        actions.add(menu, "&Details and blind scoring…", self._edit_details, when=lambda: self._workspace.case.path)
        actions.add(
            menu,
            "&Audit trail…",
            lambda: AuditDialog(self._window, self._workspace).open(),
            when=lambda: self._workspace.case.path,
        )
        actions.add(menu, "&Verify", self._verify, when=lambda: self._workspace.case.path)

    def _edit_details(self) -> None:
        workspace, case = self._workspace, self._workspace.case

        def save(details: dict[str, str], blind: bool) -> bool:
            changed = {case_key(name): text for name, text in details.items() if text != case.detail(name)}
            return (not changed or workspace.change("Edit case", changed)) and (
                blind == case.is_blind or workspace.attempt(lambda: case.set_blind(blind))
            )

        ask_case_details(self._window, workspace, "Case details", case, save)

    def _verify(self) -> None:
        case = self._workspace.case
        run_modally(
            self._window,
            self._workspace,
            lambda progress: verification.verify(case, progress),
            lambda result: tell(self._window, str(result), is_warning=bool(result.problems)),
        )
