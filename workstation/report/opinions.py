"""The part of a mark's page that is people's: each analysis with what came before it, and the verification."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from reportlab.lib.units import mm
from reportlab.platypus import Flowable, Spacer

from workstation.casework import verification
from workstation.casework.analysis import COMPLEXITIES, VALUES, Analysis, ExaminerMinutia, Score, Signature, Stamp
from workstation.casework.differences import differences
from workstation.casework.marks import Mark
from workstation.drawing.scene import Scene
from workstation.report import figures
from workstation.report import typesetting as ts

_UNPAIRED_KEY = "◇ marks a minutia that only one of the two examiners marked."


def plotted_scores(mark: Mark) -> list[Score]:
    return [analysis.score for analysis in mark.analyses.values() if analysis.score] if mark.quality else []


def in_brief(analysis: Analysis) -> str:
    """For the summary. What the examiner first thought stands beside what they think now."""

    def pair(place: int) -> str:
        score = f"{analysis.scores[place].score:g}" if analysis.scores else ""
        value = VALUES.get(analysis.values[place].content) if analysis.values else ""
        return ", ".join(filter(None, [score, value])) or "no score"

    first, now = pair(0), pair(-1)
    return f"{analysis.examiner}: {now}" if first == now else f"{analysis.examiner}: {now} (at first: {first})"


def _when(stamp: Stamp) -> str:
    return f"{stamp.time}, account {stamp.account}" if stamp.account else stamp.time


def _dated(lines: Sequence[str], stamps: Sequence[Stamp]) -> str:
    """The lines are latest first, and the stamps oldest first."""
    return "\n".join(f"{line} ({stamp.time})" for line, stamp in zip(lines, reversed(stamps), strict=False))


def _earlier_version(number: int, signature: Signature, present: Analysis) -> list[Flowable]:
    assert signature.reopened
    changed = [row for row in differences(signature.analysis, present, None).rows if row.first != row.second]
    pairs = [
        (f"Version {number}", f"Signed {_when(signature.stamp)}. Reopened {signature.reopened.time}."),
        ("Reason", signature.reason),
        *((f"{row.subject} then", row.first or "None") for row in changed),
    ]
    return [Spacer(0, 3), ts.facts(pairs)]


def _analysis(analysis: Analysis, plotted_as: int | None, scene: Scene) -> list[Flowable]:
    name = f"{analysis.examiner} (▼{plotted_as} in the plot)" if plotted_as else analysis.examiner
    pairs = [
        ("Examiner", name),
        ("Score", _dated(analysis.scores_in_words(), [score.stamp for score in analysis.scores]) or "None given"),
        ("Value", _dated(analysis.values_in_words(), [one.stamp for one in analysis.values]) or "No decision recorded"),
        ("Complexity", COMPLEXITIES.get(analysis.complexity)),
        ("Substrate", analysis.substrate),
        ("Development", analysis.development),
        ("Processing", "; ".join(analysis.adjustments.describe())),
        ("Minutiae", "\n".join(analysis.markups_in_words())),
        ("Signed", _when(analysis.signature.stamp) if analysis.signature else "No"),
    ]
    pictures: list[list[Flowable]] = []
    room, markups = (ts.THIRD, 42 * mm), analysis.markups
    if analysis.markup:
        pictures.append([figures.Picture(replace(scene, markup=analysis.markup), "opinion", room)])
    if len(markups) > 1 and markups[0].content != analysis.markup:
        first = figures.Picture(replace(scene, markup=markups[0].content, unpaired=()), "opinion", room)
        pictures.append([ts.text(f"Earlier, {markups[0].stamp.blindness}", ts.SMALL), first])
    width = ts.WIDTH - len(pictures) * (ts.THIRD + 8)
    story = [ts.facts(pairs)]
    if pictures:
        story = [
            ts.grid([[ts.facts(pairs, width - 4, 22 * mm), *pictures]], [width, *(ts.THIRD + 8 for _ in pictures)])
        ]
    if analysis.notes:
        story += [ts.text("Notes", ts.STRONG), *ts.flowing(analysis.notes)]
    for number, signature in enumerate(analysis.signatures, 1):
        if signature.reopened:
            story += _earlier_version(number, signature, analysis)
    return [*story, Spacer(0, 7)]


def _unpaired(mark: Mark, scene: Scene) -> dict[str, list[ExaminerMinutia]]:
    """Between the two whose analyses were last verified, if both marked minutiae."""
    if not mark.verifications:
        return {}
    last = mark.verifications[-1]
    first, second = mark.analyses[last.first], mark.analyses[last.second]
    if not (first.markup and second.markup):
        return {}
    return dict(zip((last.first, last.second), differences(first, second, scene.scale).unpaired, strict=True))


def analyses(mark: Mark, scene: Scene) -> Iterator[Flowable]:
    plotted = {score.examiner: number for number, score in enumerate(plotted_scores(mark), 1)}
    unpaired = _unpaired(mark, scene)
    for name, analysis in mark.analyses.items():
        alone = [point.minutia for point in unpaired.get(name, ())]
        yield from _analysis(analysis, plotted.get(name), replace(scene, unpaired=alone))
    if not mark.analyses:
        yield ts.text("None is recorded." if mark.is_open else "This examiner has recorded none.")
    if any(unpaired.values()):
        yield ts.text(_UNPAIRED_KEY, ts.SMALL)
    if mark.review_reason:
        yield ts.text(f"Flagged for review. {mark.review_reason}", ts.STRONG)


def verifications(mark: Mark) -> Iterator[Flowable]:
    for one in mark.verifications:
        yield ts.text(f"{verification.in_words(one, mark.analyses)} ({_when(one.stamp)})")
        if one.note:
            yield ts.facts([(f"{'Resolution' if one.outcome == 'resolved' else 'Note'}", one.note)])
    if not mark.is_open:
        yield ts.text("Other examiners' work is withheld.")
    elif not mark.verifications:
        yield ts.text(f"No second examiner has verified the analysis by {mark.first_signer}.")
