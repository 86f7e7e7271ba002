"""What the markup tools and their tab share: the examiner's markup, the selected point, and what is drawn next."""

from dataclasses import replace
from typing import Any

from workstation.casework.edits import Draw
from workstation.casework.marks import Mark
from workstation.casework.markup import Adopted, ExaminerMinutia, MarkedPoint, Markup, adopted_point
from workstation.core.features import Features
from workstation.core.minutia import Minutia, MinutiaType, Singularity
from workstation.core.outlines import JUST_OUTSIDE_MM, distance_outside
from workstation.core.scale import MM_PER_INCH, STANDARD_PPI
from workstation.core.symbols import symbol_radius
from workstation.workspace.events import Event
from workstation.workspace.workspace import Workspace

_UNJUDGED = "yellow"


def noun(point: MarkedPoint) -> str:
    return "minutia" if isinstance(point, ExaminerMinutia) else point.type


def _place(point: MarkedPoint) -> tuple[str, float, float]:
    return noun(point), point.x, point.y


class Marker:
    """Every change is saved at once, as one step that can be undone."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace, self.changed = workspace, Event[[]]()
        self.next_type: MinutiaType = "ending"
        self.next_colour = "green"
        self.brush_code, self.brush_mm = 3, 2.0
        self._selected: MarkedPoint | None = None
        workspace.changed.connect(self.changed.emit)

    @property
    def mark(self) -> Mark:
        assert self.workspace.mark
        return self.workspace.mark

    @property
    def markup(self) -> Markup:
        return self.workspace.mark.analysis.markup if self.workspace.mark else Markup()

    @property
    def can_mark(self) -> bool:
        return bool(self.workspace.picture) and self.workspace.can_record

    @property
    def pixels_per_mm(self) -> float:
        scale = self.workspace.assessed.scale
        return scale.pixels_per_mm if scale else STANDARD_PPI / MM_PER_INCH

    @property
    def radius(self) -> float:
        return symbol_radius(self.pixels_per_mm * MM_PER_INCH)

    def save(self, action: str, markup: Markup) -> None:
        self.workspace.apply(Draw(self.mark, markup, action))

    def describe(self, **changes: Any) -> None:
        self.save("Describe", replace(self.markup, description=replace(self.markup.description, **changes)))

    # The selected point

    @property
    def selected(self) -> MarkedPoint | None:
        """Found by its place, since saving or undoing may have changed its colour."""
        chosen = self._selected
        return chosen and next((point for point in self.markup.points if _place(point) == _place(chosen)), None)

    def select(self, point: MarkedPoint | None) -> None:
        self._selected = point
        self.changed.emit()

    def put(self, verb: str, new: MarkedPoint) -> None:
        """In the place of the selected point, if there is one."""
        points = self.markup.points
        if self.selected:
            points[points.index(self.selected)] = new
        else:
            points.append(new)
        self._selected = new
        self.save(f"{verb} {noun(new)}", self.markup.with_points(points))

    def delete_selected(self) -> None:
        if point := self.selected:
            points = self.markup.points
            points.remove(point)
            self.save(f"Delete {noun(point)}", self.markup.with_points(points))

    def restyle_selected(self, **style: Any) -> None:
        if isinstance(self.selected, ExaminerMinutia):
            self.put("Change", replace(self.selected, **style))

    # Other people's points, and the machine's

    def adoptable(self, source: Adopted) -> list[Minutia | Singularity]:
        """Not those that are well outside the outline, which are a neighbour's."""
        mark, found = self.workspace.mark, self.workspace.assessment
        if not mark:
            return []
        features = mark.imported
        if source == "machine":
            seen = tuple(point for point in found.singularities if not point.inferred) if found else ()
            features = Features(found.minutiae if found else (), seen)
        outline, reach = mark.outline or mark.box.corners, JUST_OUTSIDE_MM * self.pixels_per_mm
        near = features.keeping(lambda point: distance_outside(outline, point) <= reach)
        return [*near.minutiae, *near.singularities]

    def adopt_all(self, source: Adopted) -> None:
        """Those that are not marked already. They are only probable, since this examiner has not yet judged them."""
        points = (adopted_point(point, source, _UNJUDGED) for point in self.adoptable(source))
        self.save("Adopt points", self.markup.adding(points, reach=2 * self.radius))
