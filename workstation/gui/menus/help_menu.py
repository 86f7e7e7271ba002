"""Keys, the self-test, and what the program is."""

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QDialog

from workstation import __version__
from workstation.core.findings import Findings, Table
from workstation.core.paths import resource
from workstation.gui import widgets
from workstation.gui.dialogs.command_dialog import SelfTestDialog
from workstation.gui.dialogs.findings_view import FindingsView
from workstation.gui.menus.actions import Actions

_ABOUT = f"""{widgets.TITLE} {__version__}

Quality assessment of fingermarks, after the pAFQA and PFQA papers. It works offline.
Free software under the MIT licence; the details list the libraries that it uses."""
_OTHER_KEYS = (
    ("Score, and go to the next mark", "digits, then Enter"),
    ("Score, and stay", "digits, then Shift+Enter"),
    ("Bare image", "hold B"),
    ("The original, without your steps", "hold O"),
    ("Pan while a tool is in hand", "drag with the middle button"),
)


def add_help_menu(actions: Actions) -> None:
    def show_keys() -> None:
        keys = [
            (name, QKeySequence.listToString(action.shortcuts(), QKeySequence.SequenceFormat.NativeText))
            for name, action in actions.named.items()
        ]
        dialog, view = QDialog(actions.window, windowTitle="Keys"), FindingsView()
        view.add(
            Findings("Keys", tables=[Table("", ["Action", "Key"], [*_OTHER_KEYS, *(pair for pair in keys if pair[1])])])
        )
        dialog.setLayout(widgets.column(view))
        dialog.resize(560, 640)
        dialog.show()

    menu = actions.menu("&Help")
    actions.add(menu, "&Keys", show_keys, key="F1")
    actions.add(menu, "&Self-test…", lambda: SelfTestDialog(actions.window, actions.workspace).show())
    actions.add(
        menu,
        "&About",
        lambda: widgets.tell(
            actions.window, _ABOUT, resource("licences", "NOTICES.txt").read_text("utf-8"), is_warning=False
        ),
    )
