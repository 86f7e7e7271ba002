"""Retraining and validation: the same sources, and the same commands as on the command line."""

from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QLayout, QLineEdit, QListWidget, QListWidgetItem, QSpinBox, QTabWidget, QWidget

from workstation.casework.case import ENDING as CASE_ENDING
from workstation.core.findings import Chart, Series
from workstation.core.paths import user_folder
from workstation.gui import widgets
from workstation.gui.dialogs.command_dialog import CommandDialog
from workstation.gui.dialogs.log_fields import TABLE_FILES, LogFields, offer_column_assignment, options
from workstation.gui.plots import ChartPlot
from workstation.quality import library
from workstation.workspace.workspace import Workspace

_KINDS = {
    "labels": ("Labels", TABLE_FILES),
    "log": ("Match log", TABLE_FILES),
    "case": ("Case", f"Cases (*{CASE_ENDING})"),
}
_METHODS = {
    "": "Adapt the shipped model (minutes)",
    "--full": "Train the whole native network",
    "--arch=resnet34": "Train the paper's ResNet-34",
}


class _SourcesDialog(CommandDialog):
    def __init__(self, parent: QWidget, workspace: Workspace, title: str) -> None:
        super().__init__(parent, workspace, title)
        self.sources = QListWidget(maximumHeight=76)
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

    def choices(self, more: dict[str, QWidget | QLayout]) -> QLayout:
        adders = [widgets.button(f"+ {words}", partial(self._pick, kind)) for kind, (words, _) in _KINDS.items()]
        remove = widgets.button("Remove", lambda: self.sources.takeItem(self.sources.currentRow()))
        fields = {
            "Images": self.images,
            "Labels run": self.out_of,
            "": self.with_unblind,
            **self._log_fields.rows,
            **more,
        }
        return widgets.column(
            widgets.label("Sources of scores", bold=True),
            self.sources,
            widgets.row(*adders, remove),
            widgets.form(fields),
        )

    def run_on_sources(self, command: str, arguments: list[str], then: Any = lambda: None) -> None:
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


class TrainingDialog(_SourcesDialog):
    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        super().__init__(parent, workspace, "Retrain")
        self.name, self.method = QLineEdit("our-lab", maxLength=60), widgets.choice(_METHODS)
        self.epochs = QSpinBox(maximum=10_000, specialValueText="Usual")
        self.imagenet = widgets.PathField("A file, 'download', or empty", "Weights (*.pth *.pt *.safetensors)")
        self.imagenet.setEnabled(False)
        self.method.currentIndexChanged.connect(lambda: self.imagenet.setEnabled("resnet" in self.method.currentData()))
        self.losses: list[dict[str, Any]] = []
        self._loss_plot, self._tabs, self._candidate = ChartPlot(), QTabWidget(), ""
        self._tabs.addTab(self.findings, "Findings")
        self._tabs.addTab(self._loss_plot, "Loss")
        self.preview_button = widgets.button("Check the sources", self._preview)
        self.train_button = widgets.button("Train", self._train)
        self.stop_button = widgets.button("Stop early and keep the best so far", lambda: self.request("stop"))
        self.activate_button = widgets.button("Activate the candidate", self._activate)
        choices = self.choices(
            {
                "Method": self.method,
                "ImageNet": self.imagenet,
                "Epochs": self.epochs,
                "Name": self.name,
                " ": self.stop_button,
            }
        )
        self.lay_out(choices, [self.preview_button, self.train_button], [self.activate_button], self._tabs)

    def _enable(self, idle: bool, succeeded: bool) -> None:
        super()._enable(idle, succeeded=False)  # a preview has no candidate
        self.stop_button.setEnabled(False)
        self._tabs.setCurrentWidget(self.findings)

    @property
    def _output(self) -> Path:
        """Always the same place, so that a run which was cut off is resumed."""
        user_folder().mkdir(parents=True, exist_ok=True)
        return user_folder() / f"candidate{library.ENDING}"

    def _preview(self) -> None:
        self.run_on_sources("train", options(output=self._output, preview=True))

    def _train(self) -> None:
        self.losses.clear()
        self._loss_plot.clear()
        chosen = options(
            output=self._output,
            name=self.name.text(),
            epochs=self.epochs.value(),
            imagenet=self.imagenet.isEnabled() and self.imagenet.path,
        )
        self.run_on_sources("train", [*chosen, *filter(None, [self.method.currentData()])], self._keep)

    def _keep(self) -> None:
        self._candidate = library.install(self._output)
        self._output.unlink()
        self.activate_button.setEnabled(True)
        self.state.setText(
            f"{self.state.text()}\nThe candidate is kept as '{self._candidate}'. It is not active.".strip()
        )

    def _activate(self) -> None:
        if self.workspace.attempt(lambda: library.activate(self._candidate)):
            self.activate_button.setEnabled(False)
            self.state.setText(
                f"'{self._candidate}' now assesses new marks. Stored assessments stay as they are. To go back,"
                " see Model > Manage models."
            )

    def handle(self, event: dict[str, Any]) -> None:
        super().handle(event)
        if event["event"] == "progress":
            self.stop_button.setEnabled(event["title"] == "Training")
        elif event["event"] == "epoch":
            self.losses.append(event)
            epochs = [seen["number"] for seen in self.losses]
            curves = [
                Series(name.capitalize(), epochs, [seen[name] for seen in self.losses])
                for name in ("training", "validation")
            ]
            self._loss_plot.draw(Chart("KL loss", "Epoch", "Loss", curves))
            if len(self.losses) == 1:
                self._tabs.setCurrentWidget(self._loss_plot)


class ValidationDialog(_SourcesDialog):
    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        super().__init__(parent, workspace, "Validate a model")
        self.model = widgets.choice({})
        self.start_button = widgets.button("Validate", self._validate)
        savers = [
            self.saver("Save as PDF…", "validation.pdf", "PDF (*.pdf)"),
            self.saver("Save as JSON…", "validation.json", "JSON (*.json)"),
        ]
        self.lay_out(self.choices({"Model": self.model}), [self.start_button], savers)

    def showEvent(self, _event: Any) -> None:
        self.model.clear()
        self.model.addItems(list(library.installed_models()))
        self.model.setCurrentText(library.active_name())

    def _validate(self) -> None:
        self.run_on_sources(
            "validate",
            options(
                model=self.model.currentText(),
                output=self.scratch / "validation.pdf",
                json=self.scratch / "validation.json",
            ),
        )
