"""All that is drawn of one mark. A canvas is handed a scene, and never looks into a case."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial

from workstation.casework.case import Case
from workstation.casework.marks import Mark, Outline
from workstation.casework.markup import Markup
from workstation.casework.results import Assessed
from workstation.core import levels
from workstation.core.assessment import Assessment
from workstation.core.features import NO_FEATURES, Features
from workstation.core.image import MarkImage
from workstation.core.maps import Box
from workstation.core.minutia import Minutia
from workstation.core.scale import Scale
from workstation.core.symbols import symbol_radius
from workstation.processing.adjustments import Adjustments


@dataclass(frozen=True, eq=False)
class Scene:
    """`image` gives the untouched original when it is needed, and `box` is the part of it that is the mark.

    `markup` is None where nobody could make one. `unpaired` are minutiae that another examiner did not mark.
    """

    image: Callable[[], MarkImage]
    box: Box
    scale: Scale | None
    assessment: Assessment | None = None
    adjustments: Adjustments = field(default_factory=Adjustments)
    outline: Outline | None = None
    label: str = ""
    neighbours: Sequence[tuple[str, Outline]] = ()  # each with its label
    separate_marks: Sequence[Box] = ()
    imported: Features = NO_FEATURES
    markup: Markup | None = None
    unpaired: Sequence[Minutia] = ()
    palette: levels.Palette = levels.STANDARD

    @property
    def radius(self) -> float:
        """Of a minutia's symbol."""
        return symbol_radius(self.scale.ppi if self.scale else None)


def _caption(mark: Mark) -> str:
    return f"{mark.id}: {mark.label}" if mark.label else str(mark.id)


def scene_of(case: Case, mark: Mark, assessed: Assessed, palette: levels.Palette) -> Scene:
    """With this examiner's own processing and markup."""
    others = (other for other in case.marks_on(mark.image_id) if other.id != mark.id)
    return Scene(
        image=partial(case.originals.image, mark),
        box=mark.box,
        scale=assessed.scale,
        assessment=assessed.assessment,
        adjustments=mark.analysis.adjustments,
        outline=mark.outline,
        label=_caption(mark),
        neighbours=[(_caption(other), other.outline) for other in others if other.outline],
        separate_marks=assessed.separate_marks if mark.is_open else (),
        imported=mark.imported,
        markup=mark.analysis.markup if case.path else None,
        palette=palette,
    )
