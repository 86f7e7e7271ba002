"""One mark's page: the evidence, then the machine's output, then people's opinions."""

from collections.abc import Callable
from functools import partial

import numpy as np
from reportlab.lib import colors
from reportlab.lib.units import mm
from reportlab.platypus import CondPageBreak, Flowable, Spacer

from workstation.casework.marks import Mark
from workstation.casework.records import COMPLEXITIES, VALUES, Record, review_reason
from workstation.casework.results import Results
from workstation.core import levels, symbols
from workstation.core.assessment import NO_RIDGE_DETAIL, Assessment
from workstation.core.image import shrunk_to, to_eight_bits, to_grey
from workstation.core.maps import Box
from workstation.core.scale import Scale
from workstation.report import figures
from workstation.report import typesetting as ts

WITHHELD = "Withheld: the case is blind, and this examiner has neither scored nor revealed this mark."
NOT_CLARITY = "These colours are quality levels. They are not the Extended Feature Set's clarity colours."
_ORIGINAL_SIDE, _LEVELS_SIDE, _HEAT_SIDE = 2400, 800, 320
_THIRD = ts.WIDTH / 3 - 8
_ROOM = (_THIRD, 62 * mm)


def _band(title: str, shade: str) -> list[Flowable]:
    commands = ("BACKGROUND", (0, 0), (-1, -1), colors.HexColor(shade)), ("LEFTPADDING", (0, 0), (-1, -1), 4)
    return [CondPageBreak(22 * mm), Spacer(0, 6), ts.grid([[ts.text(title, ts.BAND)]], [1], *commands), Spacer(0, 4)]


def _evidence(mark: Mark, scale: Scale | None, original: figures.Picture) -> list[Flowable]:
    source, box = mark.source, mark.box
    where = f"{box.width} × {box.height} pixels at ({box.x}, {box.y}) of " if mark.outline else "The whole of "
    reduced = f" Shown reduced to {_ORIGINAL_SIDE} pixels." if max(box[2:]) > _ORIGINAL_SIDE else ""
    pairs = [
        ("File", source.name),
        ("Exhibit", mark.exhibit),
        ("Mark", f"{where}an image of {source.width} × {source.height} pixels.{reduced}"),
        ("Scale", f"{scale}. {scale.doubt}" if scale else "Not known."),
        ("Processing", "; ".join(mark.adjustments.describe()) or "None."),
        (
            "Picture",
            "The untouched original, with none of that processing."
            if mark.adjustments.describe()
            else "The untouched original.",
        ),
    ]
    beside = ts.grid([[original, ts.facts(pairs, ts.WIDTH / 2 - 4, 20 * mm)]], [1, 1])
    return [beside, ts.facts([("File SHA-256", ts.text(source.sha256, ts.CODE))])]


def _machine(
    results: Results, mark: Mark, assessment: Assessment, pixels: Callable[[], np.ndarray], palette: levels.Palette
) -> list[Flowable]:
    assert mark.assessment
    made = (
        f"Model {assessment.model.name} {assessment.model.version} ({assessment.model.sha256[:12]}),"
        f" {mark.assessment['time']}."
    )
    if verdict := results.verdict(mark):
        made += f" Matcher filter '{verdict.filter_name}' ({verdict.filter_sha256[:12]}), as advice only: {verdict}."
    if not (summary := assessment.summary):
        return [ts.text(f"{NO_RIDGE_DETAIL} The model gives no score."), ts.text(made, ts.SMALL)]

    def tinted(draw: Callable[..., np.ndarray], table: np.ndarray, opacity: float, side: int) -> np.ndarray:
        size = Box(0, 0, *mark.box[2:]).scaled(*[min(side / max(mark.box[2:]), 1)] * 2)[2:]
        return (table * (1, 1, 1, opacity)).astype(np.uint8)[draw(mark.box, size)]

    def grey() -> np.ndarray:
        return to_grey(pixels())

    radius = symbols.symbol_radius(assessment.scale and assessment.scale.ppi) * 1.15
    strokes = [
        (symbols.minutia_lines(assessment.minutiae, radius), levels.MINUTIA_COLOUR),
        (symbols.singularity_lines(assessment.singularities, radius), levels.SINGULARITY_COLOUR),
    ]
    level_map = partial(tinted, assessment.maps.draw_levels, levels.level_table(palette), 0.5, _LEVELS_SIDE)
    heat_map = partial(tinted, assessment.maps.draw_heat, levels.heat_table(), 0.65, _HEAT_SIDE)
    rows = [
        [figures.swatch(palette.colour(level)), f"{level}: {levels.level_range(level)}", f"{area:.0f}", str(count)]
        for level, area, count in zip(levels.LEVELS, assessment.area_mm2, assessment.minutiae_per_level, strict=True)
    ]
    several = f" The best of {len(assessment.regions)} separate marks." * (len(assessment.regions) > 1)
    scores = [record.score for record in results.case.visible_records(mark) if record.score]
    columns = [
        [
            ts.text("Quality map and minutiae", ts.STRONG),
            figures.Picture(grey, mark.box, _ROOM, assessment.scale, strokes, level_map),
        ],
        [
            ts.text("Contribution to the score", ts.STRONG),
            figures.Picture(grey, mark.box, _ROOM, assessment.scale, tint=heat_map),
            figures.heat_legend(_THIRD),
        ],
        [
            ts.text(f"{summary.mean:.0f} of 100", ts.SCORE),
            ts.text(
                "90% interval {} to {}; median {}; SD {:.1f}.{}".format(
                    *summary.interval, summary.median, summary.sd, several
                ),
                ts.CELL,
            ),
            figures.distribution_plot(assessment, scores, palette, (_THIRD, 92)),
            *ts.ruled(("", "Level", "mm²", "Minutiae"), rows[::-1], (1, 3, 1.9, 2.8), _THIRD),
        ],
    ]
    return [ts.grid([columns], [1, 1, 1]), ts.text(f"{symbols.KEY}\n{NOT_CLARITY}\n{made}", ts.SMALL)]


def _opinion(record: Record, number: int | None, picture: Callable[..., Flowable], radius: float) -> list[Flowable]:
    earlier = "; ".join(f"{score} ({score.time})" for score in record.scores[:-1])
    by_colour = {name: [m.minutia for m in record.minutiae if m.colour == name] for name in levels.CONFIDENCE_COLOURS}
    counts = ", ".join(f"{len(found)} {name}" for name, found in by_colour.items())
    adopted = sum(minutia.adopted for minutia in record.minutiae)
    pairs = [
        ("Examiner", record.examiner + (f" (▼{number} in the plot)" if number else "")),
        ("Score", f"{record.score} ({record.score.time})" if record.score else "None given"),
        ("Earlier scores", earlier),
        ("Value", VALUES.get(record.value, "No decision recorded")),
        ("Complexity", COMPLEXITIES.get(record.complexity)),
        ("Substrate", record.substrate),
        ("Development", record.development),
        ("Minutiae", record.minutiae and f"{counts}; {adopted} adopted from the machine"),
    ]
    block = ts.facts(pairs)
    if record.minutiae:
        strokes = [
            (symbols.minutia_lines(found, radius), levels.CONFIDENCE_COLOURS[name]) for name, found in by_colour.items()
        ]
        block = ts.grid([[ts.facts(pairs, ts.WIDTH - _THIRD - 8), picture(strokes)]], [2, 1])
    notes = [ts.text("Notes", ts.STRONG), *ts.flowing(record.notes)] if record.notes else []
    return [block, *notes, Spacer(0, 5)]


def mark_page(results: Results, mark: Mark, assessment: Assessment | None, palette: levels.Palette) -> list[Flowable]:
    def pixels() -> np.ndarray:
        return to_eight_bits(shrunk_to(results.originals.image(mark).pixels[mark.box.slices], _ORIGINAL_SIDE))

    scale, records = mark.scale(assessment), results.case.visible_records(mark)
    outline = [([np.array([*mark.outline, mark.outline[0]])], (0, 0, 0))] if mark.outline else []
    picture = partial(figures.Picture, pixels, mark.box, (_THIRD, 42 * mm), scale)
    original = figures.Picture(pixels, mark.box, (ts.WIDTH / 2 - 12, 70 * mm), scale, outline)
    story = [ts.text(f"Mark {mark.id}: {mark.name}", ts.HEADING), *_evidence(mark, scale, original)]
    story += _band("Machine output: computed by a model; not an examiner's opinion", "#e3e6ea")
    story += _machine(results, mark, assessment, pixels, palette) if assessment else [ts.text(WITHHELD)]
    story += _band("Examiners' opinion", "#f1e9d8")
    plotted = [record for record in records if record.score and assessment and assessment.regions]
    for record in records:
        number = plotted.index(record) + 1 if record in plotted else None
        story += _opinion(record, number, picture, symbols.symbol_radius(scale and scale.ppi) * 1.15)
    if not records:
        story.append(ts.text("None is recorded." if assessment else "This examiner has recorded none."))
    if reason := review_reason(records, assessment and assessment.quality):
        story.append(ts.text(f"Flagged for review. {reason}", ts.STRONG))
    return story
