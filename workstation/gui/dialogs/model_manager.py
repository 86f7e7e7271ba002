"""Lists, activates, exports, imports and removes models."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from workstation.core.findings import Findings, Table
from workstation.core.model_info import ModelInfo
from workstation.gui import widgets
from workstation.gui.dialogs.activation import ask_to_activate
from workstation.gui.dialogs.command_dialog import CommandDialog
from workstation.quality import library, validations
from workstation.workspace.workspace import Workspace

_MODEL_FILES = f"Models (*{library.ENDING})"


class ModelManager(CommandDialog):
    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        super().__init__(parent, workspace, "Models")
        self._described: dict[str, ModelInfo] = {}
        self.list = QListWidget()
        self.activate_button = widgets.button("Activate…", lambda: self._activate(self._chosen))
        self.back_button = widgets.button(
            "Go back…", lambda: self._activate(library.previous_name() or library.SHIPPED_NAME)
        )
        self.remove_button = widgets.button("Remove…", self._remove)
        self.import_button = widgets.button("Import a model…", self._import)
        self.attach_button = widgets.button("Attach a validation…", self._attach)
        buttons = widgets.row(
            self.activate_button, self.back_button, widgets.button("Export…", self._export), self.remove_button
        )
        self.lay_out(
            widgets.column(self.list, buttons),
            [self.import_button, self.attach_button],
            [],
        )
        self.list.currentRowChanged.connect(self._describe)
        self.resize(1100, 480)

    @property
    def _chosen(self) -> str:
        item = self.list.currentItem()
        return item.data(Qt.ItemDataRole.UserRole) if item else library.SHIPPED_NAME

    def showEvent(self, _event: Any) -> None:
        self._refresh()

    def _refresh(self) -> None:
        self.workspace.jobs.start("models", lambda _: library.describe_installed(), self._list, self.state.setText)

    def _list(self, outcome: tuple[dict[str, ModelInfo], list[str]]) -> None:
        self._described, failures = outcome
        self.state.setText("\n".join(failures))
        self.list.clear()
        for name in library.installed_models():
            item = QListWidgetItem(f"{name} (active)" if name == library.active_name() else name, self.list)
            item.setData(Qt.ItemDataRole.UserRole, name)
            if name == library.active_name():
                self.list.setCurrentItem(item)
        self.back_button.setEnabled(bool(library.previous_name()))

    def _describe(self) -> None:
        name, info = self._chosen, self._described.get(self._chosen)
        self.activate_button.setEnabled(bool(info) and name != library.active_name())
        self.remove_button.setEnabled(name not in (*library.SHIPPED_NAMES, library.active_name()))
        notes = (
            [
                f"Version {info.version}, {info.architecture} network.",
                info.basis,
                info.data,
                validations.limits_of(info),
                f"SHA-256 {info.sha256}",
            ]
            if info
            else ["This model is damaged."]
        )
        history = [
            [entry["time"], entry["who"], entry["name"], entry["sha256"][:12], entry.get("reason", "")]
            for entry in reversed(library.activations())
        ]
        self.findings.clear()
        tables = [Table("Activations", ["Time", "Who", "Model", "Hash", "Reason"], history)] if history else []
        self.findings.add(Findings(name, notes, tables))

    def _do(self, action: Callable[[], Any]) -> None:
        self.workspace.attempt(action)
        self._refresh()

    def _activate(self, name: str) -> None:
        ask_to_activate(self, self.workspace, name, self._refresh)

    def _attach(self) -> None:
        def attach() -> None:
            self.state.setText(validations.attach(validations.read_result(Path(path))))
            self._describe()
            self.workspace.changed.emit()

        if path := widgets.pick_file(self, "Attach a validation", "Results of a validation (*.json)"):
            self.workspace.attempt(attach)

    def _remove(self) -> None:
        name = self._chosen
        widgets.confirm(
            self,
            f"Delete the model '{name}'? Assessments that it made stay as they are.",
            "Delete",
            lambda: self._do(lambda: library.remove(name)),
        )

    def _export(self) -> None:
        if path := widgets.pick_output(self, "Export the model", self._chosen + library.ENDING, _MODEL_FILES):
            self.workspace.attempt(lambda: library.export(self._chosen, path))

    def _import(self) -> None:
        if path := widgets.pick_file(self, "Import a model", f"Models and checkpoints (*{library.ENDING} *.pt *.pth)"):
            self.run(["models", "import", path], self._refresh)
