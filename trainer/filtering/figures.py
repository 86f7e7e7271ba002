"""The paper's Figures 13 to 19 for one log, from held-out decisions."""

import warnings
from dataclasses import asdict
from typing import Any

import numpy as np

from trainer.evaluation import wording
from trainer.evaluation.decisions import error_rates
from trainer.evaluation.discarding import compare_on_mated, thinned
from trainer.filtering.fitting import Lesson, Method, attribute_filters
from trainer.filtering.ground_truth import SHARES
from trainer.filtering.ledger import HITS, Ledger, balanced_rate, best_share, plain_rate, resampled
from trainer.filtering.study import RIVALS, HeldOut, Study
from workstation.core.findings import Chart, Findings, Series, Table
from workstation.pfqa import texture
from workstation.pfqa.filter import Filter, Indicator

AMPLE_IMAGES, AMPLE_FINGERS = 100, 20
_MOST_RANKED = 10_000  # mated comparisons, since ranking more for every bootstrap draw takes minutes


def _interval(draws: np.ndarray) -> np.ndarray:
    """The value, low end and high end, along the first axis."""
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
        return np.vstack([draws[0], np.nanpercentile(draws[1:], (2.5, 97.5), axis=0)])


def _percent(value: float, low: float, high: float) -> str:
    return "not measurable" if np.isnan(value) else f"{value:.1%} ({low:.1%} to {high:.1%})"


def oracle(ledger: Ledger) -> np.ndarray:
    """Each image's own mean mated score, which no filter can know beforehand."""
    mated = ledger.comparisons.where(ledger.comparisons.mated)
    counts = np.bincount(mated.probe, minlength=ledger.images)
    return np.where(
        counts, np.bincount(mated.probe, mated.score, ledger.images) / np.maximum(counts, 1), mated.score.mean()
    )


def _curve(name: str, outcomes: np.ndarray, groups: np.ndarray | None = None) -> Series:
    value, low, high = (
        _interval(balanced_rate(resampled(outcomes, groups)))
        if groups is not None
        else [balanced_rate(outcomes.sum(1))] * 3
    )
    known = ~np.isnan(value + low + high)
    return Series(
        name,
        SHARES[known].tolist(),
        value[known].tolist(),
        band=None if groups is None else (low[known].tolist(), high[known].tolist()),
    )


def models_chart(indicator: Indicator) -> Chart:
    models, is_attribute = indicator.models, indicator.measure in texture.NAMES
    grid = models.grid.round(5).tolist()
    pair = [Series("Effective", grid, models.effective), Series("Ineffective", grid, models.ineffective)]
    name = texture.describe_attribute(indicator.measure) if is_attribute else indicator.measure
    return Chart(
        f"Possibility models: {name}", "Specificity" if is_attribute else name.capitalize(), "Possibility", pair
    )


def _score_charts(ledgers: dict[str, Ledger]) -> list[Chart]:
    edges, histograms, curves = np.linspace(0, 1, 41), [], []
    for name, ledger in ledgers.items():
        pairs = ledger.comparisons
        for kind, scores in (("Mated", pairs.score[pairs.mated]), ("Other", pairs.score[~pairs.mated])):
            shares = np.histogram(scores.clip(0, 1), edges)[0] / max(len(scores), 1)
            histograms.append(Series(f"{kind}, {name}", edges.tolist(), [*shares.tolist(), 0], "step"))
        if pairs.mated.any() and not pairs.mated.all():
            _, false_matches, false_non_matches = error_rates(pairs)
            x, y = thinned(false_matches, 1 - false_non_matches)
            curves.append(Series(name.capitalize(), x, y))
    return [
        Chart("Score distributions", "Score, brought to 0 to 1", "Share of pairs", histograms),
        Chart("ROC", "False match rate", "True match rate", curves),
    ]


def describe(study: Study, held_out: HeldOut | None, fitted: Filter, notes: list[str]) -> Findings:
    ledger, groups, images = study.ledger, study.groups, len(study.paths)
    weights = [
        [texture.describe_attribute(i.measure) if i.measure in texture.NAMES else i.measure, f"{i.weight:.2f}"]
        for i in fitted.indicators
    ]
    chosen = Table("Indicators of the filter", ["Measure", "Weight"], weights)
    own_models = models_chart(max(fitted.indicators, key=lambda indicator: indicator.weight))
    notes = [*notes, f"{images:,} images of {len(set(groups)):,} fingers; decision threshold {study.threshold:g}."]
    if images < AMPLE_IMAGES or len(set(groups)) < AMPLE_FINGERS:
        notes.append(
            f"Warning: this log is small (under {AMPLE_IMAGES} images or {AMPLE_FINGERS} fingers),"
            " so the filter may not carry over."
        )
    if not held_out:
        return Findings(
            "Matcher filter",
            [*notes, "Warning: there are too few fingers to measure the filter."],
            [chosen],
            [own_models],
        )

    rankings = {
        "This filter": held_out.rank,
        **{name: study.measures[key] for name, key in RIVALS.items() if key in study.measures},
        "Oracle": oracle(ledger),
    }
    share = float(held_out.effective.mean())
    choices = {
        "No filter": np.ones(images, bool),
        **{name: best_share(scores, [share])[:, 0] for name, scores in rankings.items()},
    }
    choices["This filter"] = held_out.effective
    totals = resampled(ledger.outcomes(np.stack(list(choices.values()), 1)), groups)
    rates = balanced_rate(totals)
    lost = 1 - totals[HITS] / np.maximum(totals[HITS, :, :1], 1)
    columns = [_interval(draws).T for draws in (rates, plain_rate(totals), lost)]
    rows = [[name, *(_percent(*column[row]) for column in columns)] for row, name in enumerate(choices)]
    gain = _interval(rates[:, 1:2] - rates[:, :1])[:, 0]
    hits = totals[HITS, 0]
    notes.append(
        f"It keeps {share:.0%} of held-out images,"
        f" and would have lost {hits[0] - hits[1]:,.0f} of {hits[0]:,.0f} true hits."
    )
    notes.append("A comparison of two of these images is counted for each of them.")
    notes.append(
        f"Change in the balanced rate: {_percent(*gain)}."
        + " Warning: no filter is shown to help on this log." * (not gain[1] > 0)
    )

    by_share = {name: ledger.outcomes(best_share(scores, SHARES)) for name, scores in rankings.items()}
    own = by_share["This filter"]
    curves = [
        _curve("Kept", own, groups),
        _curve("Set aside", ledger.all_outcomes - own, groups),
        _curve("Oracle", by_share["Oracle"]),
    ]
    mated = ledger.comparisons.where(ledger.comparisons.mated)
    mated = mated.where(np.random.default_rng(0).permutation(len(mated.score))[:_MOST_RANKED])
    # A pair is as good as its worse image; a reference that is never filtered does not count.
    padded = {name: np.append(scores, np.full(ledger.samples - images, np.inf)) for name, scores in rankings.items()}
    pair_quality = {name: np.minimum(scores[mated.probe], scores[mated.reference]) for name, scores in padded.items()}
    discarding = compare_on_mated(pair_quality, mated.score, ledger.threshold, groups[mated.probe], cut_offs=())
    charts = [
        Chart(
            "Rate against share kept",
            "Share of images kept",
            "Balanced rate",
            [*curves, Series("Equal rates", [0.5, 1], [0.5, 1], "guide")],
        ),
        own_models,
        Chart(
            "Beside its rivals",
            "Share of images kept",
            "Balanced rate",
            [_curve(name, outcomes) for name, outcomes in by_share.items()],
        ),
        *_score_charts({"all": ledger, "kept": ledger.among(held_out.effective)}),
        wording.discard_chart("this matcher", discarding),
    ]
    comparison = Table(
        f"With {share:.0%} kept (held out; 95% intervals)",
        ["Method", "Balanced rate", "Plain rate", "True hits lost"],
        rows,
    )
    return Findings(
        "Matcher filter", notes, [comparison, wording.discard_tables("this matcher", discarding)[0], chosen], charts
    )


def browsing(study: Study, held_out: HeldOut, lesson: Lesson, method: Method) -> dict[str, Any]:
    """For the panel: each image's held-out verdict, and the dispersion map with each attribute's models."""
    outcomes = study.ledger.outcomes(held_out.by_attribute)
    rates = _interval(balanced_rate(resampled(outcomes, study.groups))).T
    attributes = [
        {
            "rejected": 1 - share,
            "rate": rate[0],
            "interval": _percent(*rate),
            "chart": asdict(models_chart(single.indicators[0])),
        }
        for (single, is_confused), share, rate in zip(
            attribute_filters(lesson, method).values(), held_out.by_attribute.mean(0), rates, strict=True
        )
        if not is_confused and not np.isnan(rate[0])
    ]
    hits = study.ledger.all_outcomes[HITS, :, 0].astype(int).tolist()
    return {
        "keep": float(held_out.effective.mean()),
        "confused": len(texture.NAMES) - len(attributes),
        "attributes": [{**one, "rate": float(one["rate"])} for one in attributes],
        "images": list(
            zip(map(str, study.paths), held_out.effective.tolist(), held_out.score.round(3).tolist(), hits, strict=True)
        ),
    }
