"""Two analyses of one mark, set beside each other."""

import math
from dataclasses import dataclass

from workstation.casework.analysis import COMPLEXITIES, REVIEW_GAP, Analysis
from workstation.casework.markup import ExaminerMinutia, Markup
from workstation.core.scale import MM_PER_INCH, STANDARD_PPI, Scale

_SAME_PLACE_MM = 0.46  # one ridge and its valley
_SAME_DIRECTION_DEGREES = 45
_SAME_SINGULARITY_MM = 1
_SAME_CLARITY = 0.75  # of the area that either has painted
Unpaired = tuple[list[ExaminerMinutia], list[ExaminerMinutia]]


@dataclass(frozen=True)
class Row:
    subject: str
    first: str
    second: str
    differs: bool


@dataclass(frozen=True)
class Differences:
    """`unpaired` has, for each examiner, the minutiae that the other did not mark."""

    rows: list[Row]
    unpaired: Unpaired


def _unpaired(first: Analysis, second: Analysis, reach: float) -> Unpaired:
    """The nearest are paired first. Type does not count, since pressure turns an ending into a bifurcation."""
    mine, theirs = dict(enumerate(first.markup.minutiae)), dict(enumerate(second.markup.minutiae))
    candidates = [
        (distance, one, other)
        for one, a in mine.items()
        for other, b in theirs.items()
        if (distance := math.dist((a.x, a.y), (b.x, b.y))) <= reach
        and abs((a.angle - b.angle + 180) % 360 - 180) <= _SAME_DIRECTION_DEGREES
    ]
    for _, one, other in sorted(candidates):
        if one in mine and other in theirs:
            del mine[one], theirs[other]
    return list(mine.values()), list(theirs.values())


def _texts(analysis: Analysis) -> dict[str, str]:
    return {
        "Complexity": COMPLEXITIES.get(analysis.complexity, ""),
        "Substrate": analysis.substrate,
        "Development": analysis.development,
        "Processing": "; ".join(analysis.adjustments.describe()),
        "Notes": analysis.notes,
    }


def _singularities_agree(one: Markup, other: Markup, reach: float) -> bool:
    return len(one.singularities) == len(other.singularities) and all(
        any(a.type == b.type and math.dist((a.x, a.y), (b.x, b.y)) <= reach for b in other.singularities)
        for a in one.singularities
    )


def _orientations_agree(one: Markup, other: Markup) -> bool:
    first, second = one.description, other.description
    if first.up is None or second.up is None:
        return first.up == second.up
    return abs((first.up - second.up + 180) % 360 - 180) <= max(first.uncertainty, second.uncertainty)


def _clarities_agree(one: Markup, other: Markup) -> bool:
    if not (one.clarity and other.clarity):
        return one.clarity == other.clarity
    return min(one.clarity.share_like(other.clarity), other.clarity.share_like(one.clarity)) >= _SAME_CLARITY


def _markup_rows(first: Analysis, second: Analysis, scale: Scale | None, unpaired: Unpaired) -> list[Row]:
    """What is placed by hand agrees within a tolerance, and the rest if it reads the same."""
    one, other = first.markup, second.markup
    agreements = {
        **{subject: part == other.parts()[subject] for subject, part in one.parts().items()},
        "Minutiae": not any(unpaired),
        "Cores and deltas": _singularities_agree(one, other, _SAME_SINGULARITY_MM * _pixels_per_mm(scale)),
        "Orientation": _orientations_agree(one, other),
        "Clarity": _clarities_agree(one, other),
    }
    sides = first.markups_in_words(scale), second.markups_in_words(scale)
    for lines, alone in zip(sides, unpaired, strict=True):
        if alone:
            lines["Minutiae"].append(f"{len(alone)} not in the other markup")
    return [
        Row(subject, "\n".join(sides[0][subject]), "\n".join(sides[1][subject]), not agreements[subject])
        for subject in sides[0]
    ]


def _pixels_per_mm(scale: Scale | None) -> float:
    return scale.pixels_per_mm if scale else STANDARD_PPI / MM_PER_INCH


def differences(first: Analysis, second: Analysis, scale: Scale | None) -> Differences:
    unpaired = _unpaired(first, second, _SAME_PLACE_MM * _pixels_per_mm(scale))
    gap = abs(first.score.score - second.score.score) if first.score and second.score else 0
    rows = [
        Row(
            "Value",
            "\n".join(first.values_in_words()),
            "\n".join(second.values_in_words()),
            first.value != second.value,
        ),
        Row("Score", "\n".join(first.scores_in_words()), "\n".join(second.scores_in_words()), gap >= REVIEW_GAP),
        *_markup_rows(first, second, scale, unpaired),
    ]
    for (subject, one), other in zip(_texts(first).items(), _texts(second).values(), strict=True):
        rows.append(Row(subject, one, other, one.strip().casefold() != other.strip().casefold()))
    return Differences([row for row in rows if row.first or row.second], unpaired)
