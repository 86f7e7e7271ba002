"""What retraining and validation share: the choice of label tables, match logs and cases."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QLayout, QListWidget, QListWidgetItem, QWidget

from workstation.casework.case import ENDING as CASE_ENDING
from workstation.gui import widgets
from workstation.gui.dialogs.command_dialog import CommandDialog
from workstation.gui.dialogs.guided_form import Field, GuidedForm
from workstation.gui.dialogs.log_fields import TABLE_FILES, LogFields, offer_column_assignment, options
from workstation.workspace.workspace import Workspace

_KINDS = {
    "labels": ("Labels", TABLE_FILES),
    "log": ("Match log", TABLE_FILES),
    "case": ("Case", f"Cases (*{CASE_ENDING})"),
}


class SourcesDialog(CommandDialog):
    def __init__(self, parent: QWidget, workspace: Workspace, title: str) -> None:
        super().__init__(parent, workspace, title)
        self.sources = QListWidget(maximumHeight=60)
        self.images = widgets.PathField("Beside each table")
        self._log_fields = LogFields()
        self.with_unblind = QCheckBox("Also use scores that were not blind")
        self.out_of = widgets.choice({0: "Work it out", 10: "1 to 10", 100: "1 to 100"})
        if workspace.case.path:
            self.add_source("case", str(workspace.case.path))

    def add_source(self, kind: str, path: str) -> None:
        item = QListWidgetItem(f"{_KINDS[kind][0]}: {Path(path).name}", self.sources)
        item.setData(Qt.ItemDataRole.UserRole, f"--{kind}={path}")
        if kind == "log":
            offer_column_assignment(self, path)

    def _pick(self, kind: str) -> None:
        for path in widgets.pick_files(self, *_KINDS[kind]):
            self.add_source(kind, path)

    def guided_form(self, steps: Mapping[str, tuple[Field, str]], advanced: Mapping[str, Field]) -> QLayout:
        """The questions about sources come first."""
        adders = [widgets.button(f"+ {words}", partial(self._pick, kind)) for kind, (words, _) in _KINDS.items()]
        remove = widgets.button("Remove", lambda: self.sources.takeItem(self.sources.currentRow()))
        sources = widgets.column(self.sources, widgets.row(*adders, remove))
        first_steps: dict[str, tuple[Field, str]] = {
            "Where are your scores?": (sources, "Examiners' scores in a table or a case, or your matcher's log."),
            "Where are the images?": (self.images, "A case holds its own."),
        }
        reading = {"Table's scale": self.out_of, "": self.with_unblind, **self._log_fields.rows}
        return widgets.column(GuidedForm({**first_steps, **steps}, {**advanced, **reading}))

    def run_on_sources(self, command: str, arguments: list[str], then: Callable[[], Any] = lambda: None) -> None:
        listed = [self.sources.item(number).data(Qt.ItemDataRole.UserRole) for number in range(self.sources.count())]
        if not listed:
            self.state.setText("Add a label table, a match log or a case first.")
            return
        self.workspace.save_pending()
        shared = options(
            images=self.images.path, out_of=self.out_of.currentData(), with_unblind=self.with_unblind.isChecked()
        )
        shared.append(f"--examiner={self.workspace.case.examiner}")
        self.run([command, *listed, *shared, *self._log_fields.arguments(), *arguments], then)
