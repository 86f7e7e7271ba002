"""A fitted filter's findings: one plain sentence, then the plots, and last the statistics, each explained."""

from collections.abc import Mapping

import numpy as np

from trainer.evaluation.statistics import Estimate
from trainer.evaluation.verdicts import FEWEST_GROUPS, Verdict, verdict_of
from trainer.evaluation.wording import with_interval
from trainer.filtering import figures
from trainer.filtering.fusing import AMPLE_FINGERS, AMPLE_IMAGES
from trainer.filtering.held_out import HeldOut
from trainer.filtering.hits import SAVED_SHARES, Bin, Record, mean_gap
from trainer.filtering.study import Study
from workstation.core.findings import Chart, Findings, Series, Table
from workstation.pfqa.chance import SAVING_TITLE, HitCurve
from workstation.pfqa.filter import Filter
from workstation.pfqa.fusion import PLAIN_SCORE, fused_score

_FEWEST_OF_EACH = 5  # hits and misses, for any conclusion
_TITLE = "Matcher filter"
_NO_HELP = "Warning: no filter is shown to help on this log."
_INTERVALS = "Every figure is from fingers that the filter had not seen. Brackets and shading are 95% intervals."
Figures = Mapping[str, Estimate]


def conclusion(record: Record, found: Figures) -> tuple[str, bool]:
    """The sentence, and whether the filter is shown to help at all."""
    hits, searches = record.hits.sum(), record.searches.sum()
    if min(hits, searches - hits) < _FEWEST_OF_EACH:
        scarce = "hits" if hits < _FEWEST_OF_EACH else "misses"
        counts = f"{hits:,.0f} of {searches:,.0f} searches hit"
        return f"Cannot tell whether this filter helps: {counts}, which leaves too few {scarce} to learn from.", False
    if (fingers := len(set(record.fingers))) < FEWEST_GROUPS:
        return f"Cannot tell whether this filter helps: {fingers} fingers are too few to show it.", False
    own, plain = (f"{found[name]['value']:.0%}" for name in ("ordering", "plain ordering"))
    why = f"it ranks a search that hits above one that misses {own} of the time"
    helps, beside_score = verdict_of(found["gain over luck"]) is Verdict.BETTER, verdict_of(found["gain"])
    if beside_score is Verdict.WORSE:
        return f"Worse than the quality score alone: {why}, against {plain} for the score.", helps
    if not helps:
        return f"Cannot tell whether this filter helps: {why}, and luck alone (50%) could explain that.", False
    if beside_score is Verdict.BETTER:
        return f"Better than the quality score alone: {why}, against {plain} for the score.", True
    against = f"against 50% by luck and {plain} for the score"
    return f"Better than no filter, but cannot tell it from the quality score alone: {why}, {against}.", True


def _percents(values: list[float | None] | np.ndarray) -> list[float]:
    return (np.nan_to_num(np.array(values, float)) * 100).round(3).tolist()


def _estimated(name: str, x: list[float], estimates: list[Estimate], as_dots: bool = False) -> Series:
    band = _percents([one["low"] for one in estimates]), _percents([one["high"] for one in estimates])
    return Series(name, x, _percents([one["value"] for one in estimates]), "dots" if as_dots else "line", band)


def _reliability_chart(bins: list[Bin]) -> Chart:
    foretold = _percents([one.foretold for one in bins])
    seen = _estimated("Groups of marks", foretold, [one.seen for one in bins], as_dots=True)
    return Chart(
        "Are the chances true?",
        "Chance of a hit, as foretold (%)",
        "Searches that hit (%)",
        [seen, Series("Exactly true", [0, 100], [0, 100], "guide")],
        "Each dot is a group of marks with about the same chance. The nearer the dashed line, the truer the chance.",
    )


def _saving_chart(record: Record) -> Chart:
    saved = _percents(SAVED_SHARES)
    plain = _percents([one["value"] for one in record.hits_lost(record.quality)])
    lines = [
        _estimated("This filter", saved, record.hits_lost(record.order)),
        Series("Quality score alone", saved, plain),
        Series("At random", [0, 100], [0, 100], "guide"),
    ]
    return Chart(
        SAVING_TITLE,
        "Marks set aside, least promising first (%)",
        "Hits lost (%)",
        lines,
        "What it costs to leave the least promising marks unsearched. Lower is better.",
    )


def _chance_chart(study: Study, fitted: Filter) -> Chart:
    assert fitted.hit_curve
    scores, grid = fused_score(fitted.terms, study.measures), HitCurve.grid(len(fitted.hit_curve.rows))
    scores = scores[study.measures["ridge area"] > 0]
    shown = grid[(grid >= scores.min(initial=99) - 1) & (grid <= scores.max(initial=1) + 1)]
    chance, low, high = map(_percents, fitted.hit_curve.at(shown, np.array(True)))
    return Chart(
        "The chance of a hit",
        "Quality score" if fitted.terms == PLAIN_SCORE else "Quality score, corrected for this matcher",
        "Chance of a hit (%)",
        [Series("If the finger is enrolled", shown.tolist(), chance, band=(low, high))],
        "The saved filter's curve. It holds for marks, a matcher and a database like those of this log.",
    )


def _hit_table(record: Record, found: Figures, bins: list[Bin]) -> Table:
    def both(name: str, form: str) -> list[str]:
        return [with_interval(found[key], form) for key in (name, f"plain {name}")]

    gaps = [f"{mean_gap(groups):.1f} points" for groups in (bins, record.reliability(record.plain_chance))]
    rows = [
        ["A hit is ranked above a miss", *both("ordering", ".1%")],
        [f"Hits lost with {1 - record.effective.mean():.0%} set aside", *both("lost", ".1%")],
        ["Gap between chance and outcome", *gaps],
        ["Brier score", *both("brier", ".3f")],
    ]
    return Table(
        "Finding hits",
        ["Measure", "This filter", "Quality score alone"],
        rows,
        "The first row is 50% by luck and 100% at best. The gap is the mean distance between the chance foretold for a"
        " group of marks and the share of it that hit; luck alone makes several points of it on a small log. The Brier"
        " score is the chance's mean squared error: 0 is perfect, and always saying 50% scores 0.25.",
    )


def _recipe(fitted: Filter) -> Table:
    terms = sorted(fitted.terms, key=lambda term: -np.ptp(term.points))
    rows = [
        [
            figures.measure_in_words(term.measure),
            "More is better" if term.points[-1] > term.points[0] else "Less is better",
            f"{np.ptp(term.points):.0f}",
        ]
        for term in terms
        if np.ptp(term.points) >= 1
    ]
    explanation = "How far each measure can move the corrected score, in points of quality."
    if fitted.terms == PLAIN_SCORE:
        explanation = "Nothing else is shown to rank better on this log. A larger one may show this matcher's tastes."
    return Table("What the chance rests on", ["Measure", "For this matcher", "Points"], rows, explanation)


def _about_the_log(study: Study) -> list[str]:
    fingers, searches = len(set(study.groups)), study.searches
    notes = [f"{len(study.paths):,} images of {fingers:,} fingers; decision threshold {study.threshold:g}."]
    if (searches.weight < 1).any():
        notes.append("The log compares images with one another, so each mated pair counts once, as one search.")
    if study.repeats:
        notes.append(f"{study.repeats:,} rows repeat a comparison. Each is counted once, with its best score.")
    if len(study.paths) < AMPLE_IMAGES or fingers < AMPLE_FINGERS:
        notes.append(
            f"Warning: this log is small (under {AMPLE_IMAGES} images or {AMPLE_FINGERS} fingers),"
            " so the filter and its chances may not carry over."
        )
    return notes


def describe(
    study: Study, held_out: HeldOut | None, fitted: Filter, cautions: list[str], remarks: list[str]
) -> Findings:
    """`cautions` stand at the top. So do the warnings among the `remarks`, and the rest is small print."""
    remarks = [*remarks, *_about_the_log(study)]
    urgent = [*cautions, *(remark for remark in remarks if remark.startswith("Warning:"))]
    small_print = [remark for remark in remarks if remark not in urgent]
    meaning = f"A hit means that {study.hit_in_words}."
    if not held_out:
        notes = [meaning, *urgent, "Warning: there are too few fingers to measure the filter."]
        sentence = "Cannot tell whether this filter helps: the log has too few fingers to try it on any unseen ones."
        return Findings(_TITLE, notes, [_recipe(fitted)], [_chance_chart(study, fitted)], sentence, small_print)
    record = Record.of(study, held_out)
    found, bins = record.figures(), record.reliability(record.chance)
    sentence, helps = conclusion(record, found)
    lost = record.hits[~record.effective].sum()
    cost = (
        f"It keeps {held_out.effective.mean():.0%} of held-out images, and would have lost {lost:,.0f} of"
        f" {record.hits.sum():,.0f} true hits in {record.searches.sum():,.0f} searches. {meaning}"
    )
    notes = [cost, *urgent] if helps else [cost, *urgent, _NO_HELP]
    pair_tables, pair_charts = figures.on_pairs(study, held_out, fitted)
    return Findings(
        _TITLE,
        notes,
        [_hit_table(record, found, bins), _recipe(fitted), *pair_tables],
        [_reliability_chart(bins), _saving_chart(record), _chance_chart(study, fitted), *pair_charts],
        sentence,
        [_INTERVALS, *small_print],
    )
