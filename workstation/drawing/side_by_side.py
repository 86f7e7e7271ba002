"""The two scenes of a comparison. The print is turned as its examiner likes, and the mark follows it."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from workstation.casework.analysis import Analysis
from workstation.casework.known.alignment import Alignment, centre_of
from workstation.casework.known.cards import around
from workstation.casework.known.comparison import Sheet
from workstation.casework.known.prints import KnownPrint
from workstation.casework.marks import Mark
from workstation.core.image import MarkImage
from workstation.core.maps import Box
from workstation.drawing.scene import Scene
from workstation.processing.adjustments import Adjustments

_FOCUS_MARGIN_MM = 1.5
_ALIGNED_BY = {"nobody": "Not aligned", "examiner": "Aligned by the examiner", "matcher": "Aligned by the matcher"}


def _within_half_a_turn(degrees: float) -> float:
    return round((degrees + 180) % 360 - 180, 1)


def without_the_model(mark: Scene) -> Scene:
    return Scene(
        mark.image, mark.box, mark.scale, adjustments=mark.adjustments, outline=mark.outline, markup=mark.markup
    )


def as_analysed_by(examiner: str, mark: Mark, scene: Scene) -> Scene:
    analysis = mark.analysis if examiner == mark.examiner else mark.analyses.get(examiner, Analysis(examiner))
    return replace(scene, adjustments=analysis.adjustments, markup=analysis.markup)


def _ridge_area(mark: Scene) -> Box:
    if not (mark.assessment and mark.assessment.regions and mark.scale):
        return mark.box
    boxes = [region.box for region in mark.assessment.regions]
    return around(boxes, _FOCUS_MARGIN_MM * mark.scale.pixels_per_mm, mark.assessment.size)


def scene_of_print(known: KnownPrint, image: Callable[[], MarkImage]) -> Scene:
    return Scene(image, known.box, known.scale)


@dataclass(frozen=True, eq=False)
class SideBySide:
    """`focus` is the part of the mark's image that has ridges."""

    mark: Scene
    known: Scene
    alignment: Alignment
    focus: Box

    @classmethod
    def of(cls, mark: Scene, known: Scene, sheet: Sheet) -> "SideBySide":
        """`mark` is the scene of the analysis."""
        own = mark.adjustments
        unaligned = Alignment(centre_of(mark.box), centre_of(known.box), own.rotation, mirrored=own.mirror)
        alignment = (sheet.alignment or unaligned).at_one_scale(mark.scale, known.scale)
        turned = _within_half_a_turn(sheet.print_adjustments.rotation + alignment.degrees)
        shown = replace(sheet.mark_adjustments or own, rotation=turned, mirror=alignment.mirrored, for_network=False)
        left = replace(without_the_model(mark), adjustments=shown)
        return cls(left, replace(known, adjustments=sheet.print_adjustments), alignment, _ridge_area(mark))

    def in_words(self) -> str:
        scales = self.mark.scale, self.known.scale
        if all(scale and scale.is_measured for scale in scales):
            return f"{_ALIGNED_BY[self.alignment.by]}; both at one scale."
        return f"{_ALIGNED_BY[self.alignment.by]}; a resolution is not measured, so the common scale is an estimate."

    def with_mark_adjusted(self, sheet: Sheet, adjusted: Adjustments) -> Sheet:
        """Turning or mirroring the mark alone changes how it lies on the print."""
        shown = self.mark.adjustments
        sheet = replace(sheet, mark_adjustments=replace(adjusted, rotation=0, mirror=False))
        if (adjusted.rotation, adjusted.mirror) == (shown.rotation, shown.mirror):
            return sheet
        degrees = _within_half_a_turn(adjusted.rotation - sheet.print_adjustments.rotation)
        return replace(
            sheet, alignment=replace(self.alignment, degrees=degrees, mirrored=adjusted.mirror, by="examiner")
        )
