"""The form with which a long job opens: a few numbered steps, and the rest folded away."""

from collections.abc import Mapping

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLayout, QToolButton, QWidget

from workstation.gui import widgets

Field = QWidget | QLayout


class GuidedForm(QWidget):
    """Each of `steps` has a question, the field that answers it, and a hint, which may be empty."""

    def __init__(self, steps: Mapping[str, tuple[Field, str]], advanced: Mapping[str, Field]) -> None:
        super().__init__()
        layout = widgets.column()
        layout.setContentsMargins(0, 0, 0, 0)
        for number, (question, (field, hint)) in enumerate(steps.items(), 1):
            heading = [widgets.label(f"{number}. {question}", bold=True)]
            if hint:
                heading.append(widgets.label(hint, faint=True))
            layout.addLayout(widgets.column(*heading, field))
            layout.addSpacing(6)
        self.advanced = widgets.holding(widgets.form(advanced))
        self.advanced_button = QToolButton(text="Advanced", checkable=True, autoRaise=True)
        self.advanced_button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.advanced_button.toggled.connect(self._unfold)
        layout.addLayout(widgets.column(self.advanced_button, self.advanced))
        self.setLayout(layout)
        self._unfold(False)

    def _unfold(self, is_open: bool) -> None:
        self.advanced.setVisible(is_open)
        self.advanced_button.setArrowType(Qt.ArrowType.DownArrow if is_open else Qt.ArrowType.RightArrow)
