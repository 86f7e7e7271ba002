"""The Markup tab: the tools, what the next minutia will be, the selected one, the description and the brush."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QComboBox, QDoubleSpinBox, QToolButton, QWidget

from workstation.casework.analysis import VALUES
from workstation.casework.markup import Adopted, ExaminerMinutia
from workstation.core import clarity
from workstation.core.features import Features
from workstation.core.levels import CONFIDENCE_COLOURS
from workstation.gui.marking.description_form import DescriptionForm
from workstation.gui.marking.toolbox import Toolbox, ToolName
from workstation.gui.widgets import button, choice, choose, column, form, holding, label, row, swatch

TYPES = {"ending": "Ending", "bifurcation": "Bifurcation", "other": "Either"}
_CONFIDENCES = {"green": "Certain", "yellow": "Probable", "red": "Doubtful"}
_TOOLS: dict[ToolName, str] = {"minutia": "Minutia", "core": "Core", "delta": "Delta", "up": "Up", "clarity": "Clarity"}


def _styles(whose: str) -> dict[str, QComboBox]:
    types, colours = choice(TYPES), choice(_CONFIDENCES)
    for place, colour in enumerate(_CONFIDENCES):
        colours.setItemIcon(place, swatch(CONFIDENCE_COLOURS[colour]))
    for box, subject in ((types, "Type"), (colours, "Confidence")):
        box.setAccessibleName(f"{subject} of the {whose} minutia")
        box.setMinimumContentsLength(5)
    return {"type": types, "colour": colours}


def _imported_in_words(imported: Features) -> str:
    parts = [imported.points_in_words(), "A clarity map" if imported.clarity else ""]
    parts += [f"{subject}: {words.lower()}" for subject, words in imported.description.in_words().items() if words]
    if decision := imported.decision:
        parts.append(f"{VALUES[decision.value]}, by {decision.person.surname}")
    return f"Imported: {'. '.join(filter(None, parts))}." if any(parts) else ""


class MarkupPanel(QWidget):
    def __init__(self, toolbox: Toolbox, save_as_case: Callable[[], None]) -> None:
        super().__init__()
        self._toolbox, self._marker = toolbox, toolbox.marker
        marker = self._marker
        self.tools = {name: QToolButton(text=text, checkable=True) for name, text in _TOOLS.items()}
        self.next, self.selected = _styles("next"), _styles("selected")
        sources: dict[Adopted, str] = {"machine": "Machine's", "imported": "Imported"}
        self.adopt = {source: button(text, partial(marker.adopt_all, source)) for source, text in sources.items()}
        self._count, self._imported = label(), label(faint=True)
        self.description = DescriptionForm(marker)
        self.brush_colour = choice(dict(enumerate(clarity.MEANINGS)))
        for code, colour in enumerate(clarity.COLOURS):
            self.brush_colour.setItemIcon(code, swatch(colour))
        self.brush_width = QDoubleSpinBox(minimum=0.5, maximum=20, singleStep=0.5, decimals=1, suffix=" mm")
        self.brush_width.setValue(marker.brush_mm)
        self.wipe_button = button("Clear the map", self._wipe)
        points = {"Next": self.next.values(), "Selected": self.selected.values(), "Adopt all": self.adopt.values()}
        self._form = holding(
            column(
                row(*self.tools.values()),
                form({name: row(*controls) for name, controls in points.items()}),
                self._count,
                self.description,
                form({"Clarity": self.brush_colour, "Brush": row(self.brush_width, self.wipe_button)}),
            )
        )
        invitation = label("Your markup is kept in a case, with an audit trail.")
        self._invitation = holding(column(invitation, button("Save as a case…", save_as_case)))
        self.setLayout(column(self._form, self._invitation, self._imported, None))
        for name, tool in self.tools.items():
            tool.clicked.connect(partial(toolbox.use, name))
        for style, box in self.selected.items():
            box.activated.connect(partial(self._restyle, style))
        for box in self.next.values():
            box.currentIndexChanged.connect(self._choose_next)
        self.brush_colour.activated.connect(self._choose_brush)
        self.brush_width.valueChanged.connect(self._size_brush)
        marker.changed.connect(self._refresh)

    def _restyle(self, style: str, place: int) -> None:
        self._marker.restyle_selected(**{style: self.selected[style].itemData(place)})

    def _choose_next(self) -> None:
        self._marker.next_type, self._marker.next_colour = (box.currentData() for box in self.next.values())

    def _choose_brush(self, code: int) -> None:
        self._marker.brush_code = code
        self._toolbox.use("clarity")

    def _size_brush(self, millimetres: float) -> None:
        self._marker.brush_mm = millimetres

    def _wipe(self) -> None:
        self._marker.save("Clear clarity", replace(self._marker.markup, clarity=None))

    def _refresh(self) -> None:
        marker, workspace = self._marker, self._marker.workspace
        self._form.setVisible(bool(workspace.case.path))
        self._invitation.setVisible(not workspace.case.path)
        self._form.setEnabled(marker.can_mark)
        for name, tool in self.tools.items():
            tool.setChecked(name == self._toolbox.in_hand)
        is_minutia = isinstance(marker.selected, ExaminerMinutia)
        for style, box in self.selected.items():
            box.setEnabled(is_minutia)
            box.setCurrentIndex(box.findData(getattr(marker.selected, style)) if is_minutia else -1)
        for source, adopt in self.adopt.items():
            adopt.setEnabled(bool(marker.adoptable(source)))
        self._count.setText(f"My points: {marker.markup.features.points_in_words() or 'none'}")
        self._imported.setText(_imported_in_words(workspace.mark.imported) if workspace.mark else "")
        choose(self.brush_colour, marker.brush_code)
        self.wipe_button.setEnabled(bool(marker.markup.clarity))
        self.description.refresh()
