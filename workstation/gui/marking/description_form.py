"""What the examiner says of the whole mark: which way is up, pattern, finger or palm, tones and mirroring."""

from dataclasses import replace

from PySide6.QtWidgets import QWidget

from workstation.casework.edits import Adjust
from workstation.core.description import (
    MIRRORINGS,
    MOST_PATTERNS,
    PATTERNS,
    POSITIONS,
    RIDGE_TONES,
    UPRIGHT,
    USUAL_UNCERTAINTY,
)
from workstation.core.placement import Placement
from workstation.gui.marking.marker import Marker
from workstation.gui.marking.several_of import SeveralOf
from workstation.gui.widgets import button, choice, choose, column, form, label, row

_NOT_STATED = "Not stated"
_UNCERTAINTIES = (15, 30, 45, 60, 90)
_MOST_POSITIONS = 6  # as many as Type-13 takes


class DescriptionForm(QWidget):
    def __init__(self, marker: Marker) -> None:
        super().__init__()
        self._marker, self._orientation = marker, label()
        self.uncertainty = choice({degrees: f"±{degrees}°" for degrees in _UNCERTAINTIES})
        self.uncertainty.setAccessibleName("Uncertainty of the orientation")
        self.upright_button = button("Turn upright", self.turn_upright)
        self.forget_button = button("Clear", lambda: marker.describe(up=None, uncertainty=USUAL_UNCERTAINTY))
        self.patterns, self.positions = SeveralOf(PATTERNS, MOST_PATTERNS), SeveralOf(POSITIONS, _MOST_POSITIONS)
        self.ridges, self.mirrored = (choice({"": _NOT_STATED, **options}) for options in (RIDGE_TONES, MIRRORINGS))
        of_the_skin = {"Pattern": self.patterns, "Finger or palm": self.positions}
        layout = column(
            self._orientation,
            row(self.uncertainty, self.upright_button, self.forget_button),
            form({**of_the_skin, "Original's ridges": self.ridges, "Original mirrored": self.mirrored}),
        )
        layout.setContentsMargins(0, 8, 0, 8)
        self.setLayout(layout)
        self.uncertainty.activated.connect(lambda: marker.describe(uncertainty=self.uncertainty.currentData()))
        self.patterns.chosen.connect(lambda patterns: marker.describe(patterns=patterns))
        self.positions.chosen.connect(lambda positions: marker.describe(positions=positions))
        self.ridges.activated.connect(lambda: marker.describe(ridges=self.ridges.currentData()))
        self.mirrored.activated.connect(lambda: marker.describe(mirrored=self.mirrored.currentData()))

    def turn_upright(self) -> None:
        self._marker.workspace.save_pending()
        mark, up = self._marker.mark, self._marker.markup.description.up
        assert up is not None
        adjustments = mark.analysis.adjustments
        rotation = (Placement(mirror=adjustments.mirror).angle(up) - UPRIGHT + 180) % 360 - 180
        self._marker.workspace.apply(Adjust(mark, replace(adjustments, rotation=round(rotation))))

    def refresh(self) -> None:
        description = self._marker.markup.description
        words = {subject: text or _NOT_STATED for subject, text in description.in_words().items()}
        self._orientation.setText(f"Orientation: {words['Orientation'].lower()}")
        for control in (self.uncertainty, self.upright_button, self.forget_button):
            control.setEnabled(description.up is not None)
        choose(self.uncertainty, description.uncertainty)
        self.patterns.show_values(description.patterns, words["Pattern"])
        self.positions.show_values(description.positions, words["Finger or palm"])
        choose(self.ridges, description.ridges)
        choose(self.mirrored, description.mirrored)
