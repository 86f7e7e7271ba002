"""The open case's details, exhibits, examiner and audit trail."""

from functools import partial

from workstation.casework.edits import Edit, SetBlind, SetDetails
from workstation.casework.view import Details
from workstation.gui.dialogs.audit_dialog import AuditDialog
from workstation.gui.dialogs.case_details import ask_case_details, ask_examiner
from workstation.gui.dialogs.exhibits import edit_exhibits
from workstation.gui.menus.actions import Actions
from workstation.gui.panels.status import run_modally
from workstation.gui.widgets import tell


class CaseMenu:
    def __init__(self, actions: Actions) -> None:
        window, workspace = self._window, self._workspace = actions.window, actions.workspace
        menu = actions.menu("&Case")
        in_a_case = partial(actions.add, menu, when=lambda: workspace.case.path)
        actions.add(menu, "&Examiner…", lambda: ask_examiner(window, workspace))
        in_a_case("&Details and blind scoring…", self._edit_details)
        in_a_case("E&xhibits…", lambda: edit_exhibits(window, workspace))
        in_a_case("&Audit trail…", lambda: AuditDialog(window, workspace).open())
        in_a_case("&Verify the file and its trail", self._check)

    def _edit_details(self) -> None:
        case = self._workspace.case
        before, was_blind = case.details, case.is_blind

        def save(details: Details, blind: bool) -> bool:
            edits: list[Edit] = [SetDetails(before, details)] if details != before else []
            if blind != was_blind:
                edits.append(SetBlind(blind))
            return all(map(self._workspace.apply, edits))

        ask_case_details(self._window, self._workspace, "Case details", case, save)

    def _check(self) -> None:
        run_modally(
            self._window,
            self._workspace,
            self._workspace.case.check,
            lambda found: tell(self._window, str(found), is_warning=bool(found.problems)),
        )
