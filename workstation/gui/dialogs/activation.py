"""Asks why a model is to become the active one."""

from collections.abc import Callable

from PySide6.QtWidgets import QLineEdit, QWidget

from workstation.gui import widgets
from workstation.quality import library
from workstation.workspace.workspace import Workspace


def ask_to_activate(parent: QWidget, workspace: Workspace, name: str, then: Callable[[], None]) -> None:
    reason = QLineEdit(placeholderText="Kept in the list of activations", maxLength=500)

    def activate() -> bool:
        if not reason.text().strip():
            widgets.tell(parent, "Give a reason, so that the change of model can be explained later.")
            return False
        if is_active := workspace.attempt(lambda: library.activate(name, reason.text())):
            then()
        return is_active

    note = f"'{name}' will assess new marks. Stored assessments stay as they are."
    widgets.ask(parent, "Activate a model", {"Reason": reason}, activate, note)
