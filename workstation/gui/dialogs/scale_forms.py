"""Forms that set an image's scale: from two points on a ruler, or as a figure."""

from PySide6.QtWidgets import QCheckBox, QDialog, QDoubleSpinBox, QWidget

from workstation.casework.edits import SetScale
from workstation.casework.marks import Mark
from workstation.core.scale import HIGHEST_PPI, LOWEST_PPI, MM_PER_INCH, STANDARD_PPI, Scale
from workstation.gui import widgets
from workstation.gui.viewer.tools import Point
from workstation.workspace.workspace import Workspace


def ask_length(
    parent: QWidget,
    workspace: Workspace,
    mark: Mark,
    start: Point,
    end: Point,
    millimetres: float = 10,
    note: str = "How far apart are the two points that you clicked?",
) -> QDialog:
    length = QDoubleSpinBox(minimum=0.01, maximum=2000, value=millimetres)
    units = widgets.choice({1: "mm", 10: "cm", MM_PER_INCH: "inches"})
    length.selectAll()

    def calibrate() -> None:
        scale = Scale.from_ruler(start, end, length.value() * units.currentData())
        workspace.apply(SetScale(mark, scale, action="Calibrate"))

    return widgets.ask(
        parent, "Calibrate", {"Length": widgets.row(length, units)}, lambda: workspace.attempt(calibrate), note
    )


def ask_resolution(parent: QWidget, workspace: Workspace, marks: list[Mark]) -> None:
    known = workspace.assessed.scale
    ppi = QDoubleSpinBox(minimum=LOWEST_PPI, maximum=HIGHEST_PPI, decimals=1, suffix=" ppi")
    ppi.setValue(known.ppi if known and known.is_measured else STANDARD_PPI)
    automatic = QCheckBox("Go back to the file's tag, or an estimate")
    automatic.toggled.connect(ppi.setDisabled)

    def apply() -> bool:
        scale = None if automatic.isChecked() else Scale(ppi.value(), "user")
        return workspace.apply(*(SetScale(mark, scale) for mark in marks))

    note = f"For the images of the {len(marks)} selected marks." if len(marks) > 1 else ""
    widgets.ask(parent, "Resolution", {"Resolution": ppi, "": automatic}, apply, note)
