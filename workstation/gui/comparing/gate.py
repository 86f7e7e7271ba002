"""What stands in the comparison's place until this examiner has analysed the mark."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from workstation.gui import widgets
from workstation.workspace.comparing import Comparing

WITHOUT_ANALYSIS = (
    "This is recorded, and the report says so. The model's result and other examiners' analyses open too, an analysis"
    " that you make afterwards is not blind, and minutiae that you add will be orange."
)
_WHY = (
    "Seeing a known print changes what one sees in a mark. So known prints and candidates show once you have recorded"
    " and signed your analysis of it."
)


class Gate(QWidget):
    def __init__(self, comparing: Comparing) -> None:
        super().__init__()
        self._comparing = comparing
        self.title, self.why = widgets.label("Analysis comes first", size=1.6, bold=True), widgets.label()
        self.back_button = widgets.button("Back to the analysis", lambda: self.window().close())
        self.without_button = widgets.button("Go on without an analysis…", self._go_on)
        for text in (self.title, self.why):
            text.setAlignment(Qt.AlignmentFlag.AlignCenter)
        middle = widgets.holding(
            widgets.column(self.title, self.why, widgets.row(None, self.back_button, self.without_button, None))
        )
        middle.setFixedWidth(520)
        self.setLayout(widgets.column(None, widgets.row(None, middle, None), None))
        comparing.changed.connect(self._refresh)

    def _go_on(self) -> None:
        question = f"Show the known prints before you have signed an analysis of this mark? {WITHOUT_ANALYSIS}"
        widgets.confirm(self, question, "Go on", self._comparing.go_on_without_analysis)

    def _refresh(self) -> None:
        workspace = self._comparing.workspace
        self.without_button.setVisible(workspace.can_sign)
        if workspace.mark and workspace.can_sign:
            self.why.setText(f"You have not signed mark {workspace.mark.id}, {workspace.mark.name}.\n\n{_WHY}\n")
        else:
            self.why.setText("Opening known prints is recorded, so it needs a mark, an examiner and a writable case.\n")
