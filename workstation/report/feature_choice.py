"""Whose features an export holds: the examiner's, the imported or the machine's. What it leaves out is said."""

from dataclasses import dataclass, replace

from workstation.casework.marks import Mark
from workstation.casework.markup import MarkedPoint
from workstation.casework.results import Assessed
from workstation.core.assessment import Assessment
from workstation.core.errors import WorkstationError
from workstation.core.features import Decision, Features, Origin, Person
from workstation.core.output_kinds import SOFTWARE
from workstation.core.progress import now
from workstation.formats.an2k.efs_codes import Field
from workstation.formats.an2k.writing import compact_time
from workstation.formats.imported_minutiae import tells_of_a_loss

SOURCES = {
    "mine": "My own features",
    "imported": "The imported features",
    "machine": "The machine's features",
    "none": "Image only",
}
_POINT_FIELDS = {Field.MINUTIAE: ("ending", "bifurcation", "other"), Field.CORES: ("core",), Field.DELTAS: ("delta",)}


@dataclass(frozen=True)
class Chosen:
    source: str
    features: Features
    remarks: list[str]


def measured_ppi(mark: Mark, assessed: Assessed) -> float:
    scale = assessed.scale
    if scale and scale.is_measured:
        return scale.ppi
    reason = "An estimate is never exported."
    if scale and not scale.is_estimated:
        reason = "A tag that is doubted, or that may be a camera's default, is never exported."
    remedy = "Calibrate it on a ruler, or give its resolution (--ppi)."
    sentences = f"{mark.name} has no measured resolution.", scale.doubt if scale else "", reason, remedy
    raise WorkstationError(" ".join(filter(None, sentences)))


def _usual_source(mark: Mark) -> str:
    if mark.analysis.markup.minutiae:
        return "mine"
    return "imported" if mark.imported.minutiae else "machine"


def _algorithm(assessment: Assessment) -> str:
    return f"{assessment.model.name} {assessment.model.version}"


def _own_origin(field: Field, points: list[MarkedPoint], mark: Mark, assessed: Assessed, person: Person) -> Origin:
    adopted, time = {point.adopted for point in points if point.adopted}, mark.analysis.markups[-1].stamp.time
    origin = Origin(str(field), "EDIT" if adopted else "MAN", person=person, time=compact_time(time))
    if "machine" in adopted and assessed.assessment:
        return replace(origin, vendor=SOFTWARE, algorithm=_algorithm(assessed.assessment))
    return origin


def _mine(mark: Mark, assessed: Assessed, person: Person) -> Features:
    markup = mark.analysis.markup
    if not markup.points:
        whose = f"{mark.examiner} has" if mark.examiner else "No examiner is named, so nobody has"
        raise WorkstationError(f"{whose} marked no points on {mark.name}. Choose other features.")
    origins = (
        _own_origin(field, [point for point in markup.points if point.type in kinds], mark, assessed, person)
        for field, kinds in _POINT_FIELDS.items()
    )
    return Features(markup.features.minutiae, markup.singularities, origins=tuple(origins))


def _withheld(mark: Mark, what: str) -> WorkstationError:
    return WorkstationError(
        f"The case is blind: {what} for {mark.name} are withheld until the examiner has scored it."
        " Score it first, or send your own features or the image only."
    )


def _imported(mark: Mark) -> Features:
    if not mark.is_open:
        raise _withheld(mark, "any imported features")
    if not mark.imported:
        raise WorkstationError(f"No markup came with {mark.name}. {mark.import_note}".strip())
    return mark.imported


def _machines(mark: Mark, assessed: Assessed) -> Features:
    found = assessed.assessment
    if not found:
        raise _withheld(mark, "the machine's minutiae")
    time = compact_time(mark.result.time if mark.result else now())
    return Features(
        found.minutiae,
        tuple(point for point in found.singularities if not point.inferred),
        origins=tuple(Origin(str(field), "AUTO", SOFTWARE, _algorithm(found), time=time) for field in _POINT_FIELDS),
    )


def _with_judgements(features: Features, mark: Mark, assessed: Assessed, person: Person, source: str) -> Features:
    """What the examiner says of the whole mark goes with any points, and stands before what a file said."""
    analysis, markup = mark.analysis, mark.analysis.markup
    description = markup.description.completed_by(mark.imported.description)
    features = replace(features, description=description, region=mark.imported.region)
    if markup.clarity and source != "none" and not features.clarity:
        origin = _own_origin(Field.CLARITY, [], mark, assessed, person)
        features = replace(features, clarity=markup.clarity, origins=(*features.origins, origin))
    if analysis.value:
        time = compact_time(analysis.values[-1].stamp.time)
        features = replace(features, decision=Decision(analysis.value, person, time, analysis.complexity == "complex"))
    return features


def _contents(features: Features) -> str:
    parts = [features.points_in_words()]
    if features.clarity:
        parts.append("a clarity map")
    if features.decision:
        parts.append("a value decision")
    return ", ".join(filter(None, parts))


def _left_out(mark: Mark, source: str) -> list[str]:
    remarks, own = [], mark.analysis.markup.features
    if source == "machine" or (source == "imported" and not mark.imported.clarity):
        own = replace(own, clarity=None)  # which is sent
    if source != "mine" and (words := _contents(own)):
        remarks.append(f"Your own markup is left out: {words}.")
    if not mark.is_open:
        return [*remarks, "The mark is still blind, so any markup that came with its image is left out."]
    if source != "imported" and (words := _contents(mark.imported)):
        adopted = source == "mine" and any(point.adopted == "imported" for point in mark.analysis.markup.points)
        exception = ", but for what you adopted of it" if adopted else ""
        remarks.append(f"The imported markup is left out{exception}: {words}.")
    elif mark.imported.decision and mark.analysis.value:
        remarks.append("Your value decision takes the place of the imported one.")
    if mark.imported_elsewhere:
        remarks.append(f"Imported points elsewhere on its image are left out: {mark.imported_elsewhere}.")
    if tells_of_a_loss(mark.import_note):
        remarks.append(mark.import_note)
    return remarks


def choose_features(mark: Mark, assessed: Assessed, source: str, person: Person) -> Chosen:
    """With no `source`, the first to have minutiae of the examiner's, the imported and the machine's."""
    asked, source = source, source or _usual_source(mark)
    if source == "mine":
        features = _mine(mark, assessed, person)
    elif source == "imported":
        features = _imported(mark)
    elif source == "machine":
        features = _machines(mark, assessed)
    else:
        features = Features()
    remarks = _left_out(mark, source)
    if source == "imported" and not asked:
        remarks.insert(0, "The features that came with the image are sent, and not the machine's.")
    return Chosen(source, _with_judgements(features, mark, assessed, person, source), remarks)
