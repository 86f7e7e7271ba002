"""The part of a mark's page that is people's: each analysis with what came before it, and the verification."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from reportlab.lib.units import mm
from reportlab.platypus import Flowable, Spacer

from workstation.casework import verification
from workstation.casework.analysis import COMPLEXITIES, VALUES, Analysis, Score, Signature, Stamp
from workstation.casework.differences import differences
from workstation.casework.marks import Mark
from workstation.casework.markup import ExaminerMinutia
from workstation.core import clarity, symbols
from workstation.drawing.scene import Scene
from workstation.report import figures
from workstation.report import typesetting as ts

_UNPAIRED_KEY = "◇ marks a minutia that only one of the two examiners marked."
_MARKUP_KEY = f"{symbols.OWN_KEY}. Minutiae are green if certain, yellow if probable and red if doubtful."
_CLARITY_KEY = (
    "Clarity is the examiner's judgement, in the Extended Feature Set's colours. "
    + "; ".join(
        f"{name}: {meaning.lower()}" for name, meaning in zip(clarity.COLOUR_NAMES, clarity.MEANINGS, strict=True)
    ).capitalize()
    + "."
)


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


def _pictures(analysis: Analysis, scene: Scene) -> list[list[Flowable]]:
    room, markup, first = (ts.THIRD, 52 * mm), analysis.markup, next(iter(analysis.markups), None)
    present, pictures = replace(scene, markup=markup), []
    if markup.points or markup.description.up is not None:
        pictures.append([ts.text("Markup", ts.SMALL), figures.Picture(present, "opinion", room)])
    if markup.clarity:
        pictures.append([ts.text("Clarity", ts.SMALL), figures.Picture(present, "clarity", room, in_grey=True)])
    if first and (first.content.points, first.content.clarity) != (markup.points, markup.clarity):
        earlier = figures.Picture(replace(scene, markup=first.content, unpaired=()), "earlier", room)
        pictures.append([ts.text(f"Earlier, {first.stamp.blindness}", ts.SMALL), earlier])
    return pictures


def _analysis(analysis: Analysis, plotted_as: int | None, scene: Scene) -> list[Flowable]:
    name = f"{analysis.examiner} (▼{plotted_as} in the plot)" if plotted_as else analysis.examiner
    pairs = [
        ("Examiner", name),
        ("Score", _dated(analysis.scores_in_words(), [score.stamp for score in analysis.scores]) or "None given"),
        ("Value", _dated(analysis.values_in_words(), [one.stamp for one in analysis.values]) or "No decision recorded"),
        ("Complexity", COMPLEXITIES.get(analysis.complexity)),
        ("Substrate", analysis.substrate),
        ("Development", analysis.development),
        ("Processing", "; ".join(analysis.adjustments.describe(scene.scale))),
        *((subject, "\n".join(lines)) for subject, lines in analysis.markups_in_words(scene.scale).items()),
        ("Signed", _when(analysis.signature.stamp) if analysis.signature else "No"),
    ]
    pictures = _pictures(analysis, scene)
    story = [ts.facts(pairs)]
    if len(pictures) == 1:
        beside = ts.facts(pairs, ts.WIDTH - ts.THIRD - 12, 22 * mm)
        story = [ts.grid([[beside, *pictures]], [ts.WIDTH - ts.THIRD - 8, ts.THIRD + 8])]
    elif pictures:
        story += [Spacer(0, 4), ts.grid([pictures], [1] * len(pictures))]
    if analysis.markup.clarity:
        story.append(ts.text(_CLARITY_KEY, ts.SMALL))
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
        yield from _analysis(
            analysis, plotted.get(name), replace(scene, adjustments=analysis.adjustments, unpaired=alone)
        )
    if not mark.analyses:
        yield ts.text("None is recorded." if mark.is_open else "This examiner has recorded none.")
    if any(analysis.markup.points for analysis in mark.analyses.values()):
        yield ts.text(_MARKUP_KEY, ts.SMALL)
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
