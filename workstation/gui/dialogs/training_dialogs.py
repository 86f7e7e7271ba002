"""Retraining and validation: the same commands as on the command line."""

from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QDoubleSpinBox, QLineEdit, QSpinBox, QTabWidget, QWidget

from workstation.core.criteria import Criteria
from workstation.core.findings import Chart, Series
from workstation.core.paths import user_folder
from workstation.core.settings import load_settings
from workstation.gui import widgets
from workstation.gui.dialogs.activation import ask_to_activate
from workstation.gui.dialogs.log_fields import options
from workstation.gui.dialogs.sources_dialog import SourcesDialog
from workstation.gui.plots import ChartPlot
from workstation.quality import library, validations
from workstation.workspace.workspace import Workspace

_METHODS = {
    "": "Adapt the shipped model (minutes)",
    "--full": "Train the whole native network",
    "--arch=resnet34": "Train the paper's ResNet-34",
}
_CURVES = {"training": "Marks that it learns from", "validation": "Marks kept aside"}
_ABOUT_LOSS = "Lower is better. The model is kept as it was where the curve of the marks kept aside is lowest."
_RESULT = "validation.json"


class TrainingDialog(SourcesDialog):
    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        super().__init__(parent, workspace, "Retrain")
        self.name, self.method = QLineEdit("our-lab", maxLength=60), widgets.choice(_METHODS)
        self.epochs = QSpinBox(maximum=10_000, specialValueText="As suits the method")
        self.imagenet = widgets.PathField("A file, 'download', or empty", "Weights (*.pth *.pt *.safetensors)")
        self.imagenet.setEnabled(False)
        self.method.currentIndexChanged.connect(lambda: self.imagenet.setEnabled("resnet" in self.method.currentData()))
        self.losses: list[dict[str, Any]] = []
        self._loss_plot, self._tabs, self._candidate = ChartPlot(), QTabWidget(), ""
        self._tabs.addTab(self.findings, "Findings")
        self._progress_page = widgets.holding(
            widgets.column(self._loss_plot, widgets.label(_ABOUT_LOSS, faint=True)), 6
        )
        self._tabs.addTab(self._progress_page, "Progress")
        self.preview_button = widgets.button("Check the sources", self._preview)
        self.train_button = widgets.button("Train", self._train)
        self.stop_button = widgets.button("Stop early and keep the best so far", lambda: self.request("stop"))
        self.activate_button = widgets.button("Activate the candidate…", self._activate)
        form = self.guided_form(
            {"What is the new model called?": (self.name, "It assesses nothing until you activate it.")},
            {"Method": self.method, "ImageNet weights": self.imagenet, "Rounds of training": self.epochs},
        )
        form.addWidget(self.stop_button)
        self.lay_out(form, [self.preview_button, self.train_button], [self.activate_button], self._tabs)

    def _enable(self, idle: bool, succeeded: bool) -> None:
        super()._enable(idle, succeeded=False)  # a preview has no candidate
        self.stop_button.hide()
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
        ask_to_activate(self, self.workspace, self._candidate, self._activated)

    def _activated(self) -> None:
        self.activate_button.setEnabled(False)
        self.state.setText(
            f"'{self._candidate}' now assesses new marks, and says that it is not validated until you validate it on"
            " other marks. To go back, see Model > Manage models."
        )

    def handle(self, event: dict[str, Any]) -> None:
        super().handle(event)
        if event["event"] == "progress":
            self.stop_button.setVisible(event["title"] == "Training")
        elif event["event"] == "epoch":
            self.losses.append(event)
            epochs = [seen["number"] for seen in self.losses]
            curves = [Series(words, epochs, [seen[name] for seen in self.losses]) for name, words in _CURVES.items()]
            self._loss_plot.draw(Chart("Progress of training", "Round", "Distance from your scores (KL)", curves))
            if len(self.losses) == 1:
                self._tabs.setCurrentWidget(self._progress_page)


class ValidationDialog(SourcesDialog):
    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        super().__init__(parent, workspace, "Validate a model")
        self.model = widgets.choice({})
        self.min_rank_agreement = QDoubleSpinBox(maximum=1, singleStep=0.05, value=Criteria.min_rank_agreement)
        self.min_rank_agreement.setToolTip("Spearman's correlation: 1 is your graders' order exactly, and 0 is chance.")
        self.max_error = QDoubleSpinBox(maximum=99, decimals=1, suffix=" points", value=Criteria.max_error)
        self.lab = QLineEdit(load_settings().lab or workspace.case.details.lab, maxLength=200)
        self.operator = QLineEdit(workspace.case.examiner, maxLength=200)
        criteria = {"Rank agreement, at least": self.min_rank_agreement, "Average error, at most": self.max_error}
        form = self.guided_form(
            {
                "Which model?": (self.model, ""),
                "What must it achieve?": (widgets.form(criteria), "Decide this before you see a result."),
                "Who validates it?": (widgets.form({"Laboratory": self.lab, "Operator": self.operator}), ""),
            },
            {},
        )
        self.start_button = widgets.button("Validate", self._validate)
        self.attach_button = widgets.button("Attach to the model", self._attach)
        savers = [
            self.saver("Save as PDF…", "validation.pdf", "PDF (*.pdf)"),
            self.saver("Save as JSON…", _RESULT, "JSON (*.json)"),
        ]
        self.lay_out(form, [self.start_button], [*savers, self.attach_button])

    def showEvent(self, _event: Any) -> None:
        chosen, names = self.model.currentText(), list(library.installed_models())
        self.model.clear()
        self.model.addItems(names)
        self.model.setCurrentText(chosen if self.is_running or self.findings.shown else library.active_name())

    def _validate(self) -> None:
        chosen = options(
            model=self.model.currentText(),
            lab=self.lab.text().strip(),
            operator=self.operator.text().strip(),
            min_rank_agreement=str(self.min_rank_agreement.value()),
            max_error=str(self.max_error.value()),
            output=self.scratch / "validation.pdf",
            json=self.scratch / _RESULT,
        )
        self.run_on_sources("validate", chosen)

    def _attach(self) -> None:
        def attach() -> None:
            self.state.setText(validations.attach(validations.read_result(self.scratch / _RESULT)))
            self.attach_button.setEnabled(False)
            self.workspace.changed.emit()

        self.workspace.attempt(attach)
