"""One mark's page: the evidence, then the machine's output, then people's opinions and their verification."""

from reportlab.lib import colors
from reportlab.lib.units import mm
from reportlab.platypus import CondPageBreak, Flowable, Spacer

from workstation.casework.marks import Mark
from workstation.casework.results import Assessed
from workstation.core import levels, symbols
from workstation.core.assessment import NO_RIDGE_DETAIL, Assessment
from workstation.core.distribution import Summary
from workstation.drawing.scene import Scene
from workstation.pfqa.filter import Verdict
from workstation.report import figures, opinions
from workstation.report import typesetting as ts

WITHHELD = "Withheld: the case is blind, and this mark has not been opened to this examiner."
NOT_CLARITY = "These colours are quality levels. They are not the Extended Feature Set's clarity colours."
_ROOM = (ts.THIRD, 62 * mm)


def _band(title: str, shade: str) -> list[Flowable]:
    commands = ("BACKGROUND", (0, 0), (-1, -1), colors.HexColor(shade)), ("LEFTPADDING", (0, 0), (-1, -1), 4)
    return [CondPageBreak(22 * mm), Spacer(0, 6), ts.grid([[ts.text(title, ts.BAND)]], [1], *commands), Spacer(0, 4)]


def _evidence(mark: Mark, scene: Scene) -> list[Flowable]:
    source, box, scale, steps = mark.source, mark.box, scene.scale, scene.adjustments.describe(scene.scale)
    where = f"{box.width} × {box.height} pixels at ({box.x}, {box.y}) of " if mark.outline else "The whole of "
    reduced = f" Shown reduced to {figures.LONGEST_SIDE} pixels." if max(box[2:]) > figures.LONGEST_SIDE else ""
    pairs = [
        ("File", source.name),
        ("Exhibit", mark.exhibit and str(mark.exhibit)),
        ("Mark", f"{where}an image of {source.width} × {source.height} pixels.{reduced}"),
        ("Scale", f"{scale}. {scale.doubt}" if scale else "Not known."),
        ("Processing", "; ".join(steps) or "None by the examiner."),
    ]
    room, checksum = (ts.WIDTH / 2 - 12, 70 * mm), ("File SHA-256", ts.text(source.sha256, ts.CODE))
    original = figures.Picture(scene, "original", room)
    if scene.adjustments.active:
        before = [ts.text("The untouched original", ts.SMALL), original]
        after = [
            ts.text("After processing, neither turned nor mirrored", ts.SMALL),
            figures.Picture(scene, "processed", room),
        ]
        return [ts.grid([[before, after]], [1, 1]), ts.facts([*pairs, checksum])]
    facts = ts.facts([*pairs, ("Picture", "The untouched original.")], ts.WIDTH / 2 - 4, 20 * mm)
    return [ts.grid([[original, facts]], [1, 1]), ts.facts([checksum])]


def _score_column(mark: Mark, assessment: Assessment, summary: Summary, palette: levels.Palette) -> list[Flowable]:
    low, high = summary.interval
    spread = f"90% interval {low} to {high}; median {summary.median}; SD {summary.sd:.1f}."
    if len(assessment.regions) > 1:
        spread += f" The best of {len(assessment.regions)} separate marks."
    rows = [
        [figures.swatch(palette.colour(level)), f"{level}: {levels.level_range(level)}", f"{area:.0f}", str(count)]
        for level, area, count in zip(levels.LEVELS, assessment.area_mm2, assessment.minutiae_per_level, strict=True)
    ]
    return [
        ts.text(f"{summary.mean:.0f} of 100", ts.SCORE),
        ts.text(spread, ts.CELL),
        figures.distribution_plot(assessment, opinions.plotted_scores(mark), palette, (ts.THIRD, 92)),
        *ts.ruled(("", "Level", "mm²", "Minutiae"), rows[::-1], (1, 3, 1.9, 2.8), ts.THIRD),
    ]


def _machine(mark: Mark, assessed: Assessed, verdict: Verdict | None, scene: Scene) -> list[Flowable]:
    assessment = assessed.assessment
    if not (assessment and mark.result):
        return [ts.text(WITHHELD)]
    model = assessment.model
    made = f"Model {model.name} {model.version} ({model.sha256[:12]}), {mark.result.time}."
    if assessed.processing:
        made += f" Before the model read it: {'; '.join(assessed.processing)}."
    if verdict:
        made += f" Matcher filter '{verdict.filter_name}' ({verdict.filter_sha256[:12]}), as advice only: {verdict}."
    if not assessment.summary:
        return [ts.text(f"{NO_RIDGE_DETAIL} The model gives no score. {assessment.note}"), ts.text(made, ts.SMALL)]
    quality = figures.Picture(scene, "quality", _ROOM, in_grey=True)
    contribution = figures.Picture(scene, "contribution", _ROOM, in_grey=True)
    columns = [
        [ts.text("Quality map and minutiae", ts.STRONG), quality],
        [ts.text("Contribution to the score", ts.STRONG), contribution, figures.heat_legend(ts.THIRD)],
        _score_column(mark, assessment, assessment.summary, scene.palette),
    ]
    return [ts.grid([columns], [1, 1, 1]), ts.text(f"{symbols.KEY}\n{NOT_CLARITY}\n{made}", ts.SMALL)]


def mark_page(mark: Mark, assessed: Assessed, verdict: Verdict | None, scene: Scene) -> list[Flowable]:
    story = [ts.text(f"Mark {mark.id}: {mark.name}", ts.HEADING), *_evidence(mark, scene)]
    story += _band("Machine output: computed by a model; not an examiner's opinion", "#e3e6ea")
    story += _machine(mark, assessed, verdict, scene)
    story += [*_band("Examiners' opinion", "#f1e9d8"), *opinions.analyses(mark, scene)]
    if mark.first_signer:
        story += [*_band(f"Verification: {mark.state.words.lower()}", "#dde9dc"), *opinions.verifications(mark)]
    return story
