"""Two analyses of one mark, set beside each other."""

import math
from dataclasses import dataclass

from workstation.casework.analysis import COMPLEXITIES, REVIEW_GAP, Analysis, ExaminerMinutia
from workstation.core.scale import MM_PER_INCH, STANDARD_PPI, Scale

_SAME_PLACE_MM = 0.46  # one ridge and its valley
_SAME_DIRECTION_DEGREES = 45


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
    unpaired: tuple[list[ExaminerMinutia], list[ExaminerMinutia]]


def _unpaired(first: Analysis, second: Analysis, reach: float) -> tuple[list[ExaminerMinutia], list[ExaminerMinutia]]:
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


def _minutiae(analysis: Analysis, unpaired: list[ExaminerMinutia]) -> str:
    lines = analysis.markups_in_words()
    if unpaired:
        lines.append(f"Marked by {analysis.examiner} alone: {len(unpaired)}")
    return "\n".join(lines)


def differences(first: Analysis, second: Analysis, scale: Scale | None) -> Differences:
    pixels_per_mm = scale.pixels_per_mm if scale else STANDARD_PPI / MM_PER_INCH
    unpaired = _unpaired(first, second, _SAME_PLACE_MM * pixels_per_mm)
    gap = abs(first.score.score - second.score.score) if first.score and second.score else 0
    rows = [
        Row(
            "Value",
            "\n".join(first.values_in_words()),
            "\n".join(second.values_in_words()),
            first.value != second.value,
        ),
        Row("Score", "\n".join(first.scores_in_words()), "\n".join(second.scores_in_words()), gap >= REVIEW_GAP),
        Row("Minutiae", _minutiae(first, unpaired[0]), _minutiae(second, unpaired[1]), any(unpaired)),
    ]
    for (subject, one), other in zip(_texts(first).items(), _texts(second).values(), strict=True):
        rows.append(Row(subject, one, other, one.strip().casefold() != other.strip().casefold()))
    return Differences([row for row in rows if row.first or row.second], unpaired)
