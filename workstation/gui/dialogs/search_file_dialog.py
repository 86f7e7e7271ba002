"""Shows what a search file will hold before it is saved. Only saving it is an audit entry."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QDialog, QWidget

from workstation.casework.analysis import VALUES
from workstation.casework.marks import Mark
from workstation.casework.markup import Markup
from workstation.core.image import MarkImage
from workstation.core.maps import Box
from workstation.core.scale import Scale
from workstation.drawing.scene import Scene
from workstation.formats.an2k.profile import load_profile
from workstation.formats.an2k.writing import Latent
from workstation.gui import widgets
from workstation.gui.dialogs.profile_form import edit_profile
from workstation.gui.panels.status import ProgressLine
from workstation.gui.viewer.viewer import Viewer
from workstation.report.exports import FORMATS
from workstation.report.feature_choice import SOURCES
from workstation.report.search_file import SearchFile, Sent, build_search_file
from workstation.workspace.jobs import Job
from workstation.workspace.layer_list import LayerList
from workstation.workspace.workspace import Picture, Workspace

_NEEDS_SPELLING = "The file names you. Give your surname under Profile first, since it cannot be guessed."


def _scene(latent: Latent, image: MarkImage) -> Scene:
    features = latent.features
    return Scene(
        image=lambda: image,
        box=Box(0, 0, *image.size),
        scale=Scale(latent.ppi, "file"),
        outline=list(map(list, features.region)),
        imported=replace(features, clarity=None),
        markup=Markup(clarity=features.clarity),
    )


def _in_words(sent: Sent) -> str:
    latent, features = sent.latent, sent.latent.features
    (height, width), scale = latent.pixels.shape, Scale(latent.ppi, "file")
    millimetres = f"{width / scale.pixels_per_mm:.0f} × {height / scale.pixels_per_mm:.0f} mm"
    facts = {
        "Image": f"{width} × {height} pixels ({millimetres}), grey, {latent.ppi} ppi",
        "Processing": "; ".join(sent.processing) or "None",
        SOURCES[sent.source]: features.points_in_words() or "No points",
        **features.description.in_words(),
        "Clarity": features.clarity.areas_in_words(scale.pixels_per_mm) if features.clarity else "",
        "Value": VALUES[features.decision.value] if features.decision else "",
    }
    return "\n".join(f"{subject}: {words or 'not stated'}" for subject, words in facts.items())


class SearchFileDialog(QDialog):
    def __init__(self, parent: QWidget, workspace: Workspace, marks: list[Mark]) -> None:
        super().__init__(parent, windowTitle="Search file")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._workspace, self._marks = workspace, marks
        self.file: SearchFile | None = None
        self._job: Job | None = None
        layers = LayerList()
        layers.switch("clarity", True)
        self.viewer = Viewer(layers)
        self.source = widgets.choice({"": "Mine, else imported, else the machine's", **SOURCES})
        self.impression = widgets.choice({})
        self.bare = QCheckBox("Show the image alone", toggled=layers.set_bare)
        self.facts, self.remarks, self._sender = widgets.label(), widgets.label(bold=True), widgets.label(faint=True)
        self._progress = ProgressLine(self._cancel)
        self.profile_button = widgets.button("Profile…", self._edit_profile)
        self.save_button = widgets.button("Save…", self._save)
        words = widgets.holding(widgets.column(self.facts, self.remarks, self._sender, None))
        side = widgets.holding(
            widgets.column(
                widgets.form({"Features": self.source, "Mark": self.impression, "": self.bare}),
                self._progress,
                widgets.scrolling(words),
                widgets.row(self.profile_button, None, self.save_button, widgets.button("Close", self.reject)),
            )
        )
        side.setFixedWidth(380)
        self.setLayout(widgets.row(side, self.viewer))
        self.resize(1040, 660)
        self.source.currentIndexChanged.connect(self._build)
        self.impression.currentIndexChanged.connect(self._show)
        self.finished.connect(self._cancel)
        self._build()

    def _edit_profile(self) -> None:
        self._workspace.attempt(lambda: edit_profile(self, self._workspace, self._build))

    def _cancel(self) -> None:
        if self._job:
            self._job.cancel()
        self._settle(None, "Cancelled. Choose the features again.")

    def _build(self) -> None:
        case, marks, source = self._workspace.case, self._marks, self.source.currentData()
        self._cancel()
        self._settle(None, "Making the file…")
        self._job = self._workspace.jobs.start(
            "report",
            lambda progress: build_search_file(case, marks, source, load_profile(), progress),
            self._settle,
            lambda why: self._settle(None, why),
            self._progress.report,
        )

    def _settle(self, file: SearchFile | None, message: str = "") -> None:
        """The remarks on every mark stay in sight, whichever is shown."""
        self.file = file
        self._progress.hide()
        self.impression.clear()
        if file:
            count = len(file.impressions)
            self.impression.addItems([f"{n} of {count}: {s.latent.comment}" for n, s in enumerate(file.impressions, 1)])
            remarks = file.remarks if count > 1 else file.impressions[0].remarks
            message = "\n\n".join([_NEEDS_SPELLING, *remarks] if file.needs_spelling else remarks)
        self.remarks.setText(message)
        self._sender.setText(file.heading if file else "")
        self.save_button.setEnabled(bool(file and not file.needs_spelling))
        self._show()

    def _show(self) -> None:
        if not self.file or self.impression.currentIndex() < 0:
            self.facts.clear()
            self.viewer.show_scene(None, None)
            return
        sent = self.file.impressions[self.impression.currentIndex()]
        image = MarkImage(sent.latent.pixels)
        self.facts.setText(_in_words(sent))
        self.viewer.show_scene(_scene(sent.latent, image), Picture.of(image))

    def _save(self) -> None:
        file, name = self.file, f"{Path(self._marks[0].source.file_name).stem}.lffs"
        path = file and widgets.pick_output(self, "Save the search file", name, FORMATS["efs"])
        if file and path and self._workspace.attempt(lambda: file.save(self._workspace.case, path)):
            self.accept()
