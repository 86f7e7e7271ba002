"""The paper's Figures 13 to 19 for one log, from held-out decisions."""

import warnings
from dataclasses import asdict, replace
from typing import Any

import numpy as np

from trainer.evaluation import wording
from trainer.evaluation.decisions import error_rates
from trainer.evaluation.discarding import compare_on_mated, thinned
from trainer.filtering.fitting import Lesson, Method, attribute_filters
from trainer.filtering.ground_truth import SHARES
from trainer.filtering.held_out import HeldOut
from trainer.filtering.ledger import HITS, Ledger, balanced_rate, best_share, plain_rate, resampled
from trainer.filtering.searches import is_listed_both_ways
from trainer.filtering.study import RIVALS, Study
from workstation.core.findings import Chart, Series, Table
from workstation.pfqa import texture
from workstation.pfqa.filter import Filter, Indicator

_MOST_RANKED = 10_000  # mated comparisons, since ranking more for every bootstrap draw takes minutes
_OWN = "This filter"
Rankings = dict[str, np.ndarray]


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


def measure_in_words(measure: str) -> str:
    if measure in texture.NAMES:
        return f"Texture attribute {texture.describe_attribute(measure)}"
    return "Quality score" if measure == "quality" else measure.capitalize()


def models_chart(indicator: Indicator) -> Chart:
    models, is_attribute = indicator.models, indicator.measure in texture.NAMES
    grid = models.grid.round(5).tolist()
    return Chart(
        f"Possibility models: {texture.describe_attribute(indicator.measure)}"
        if is_attribute
        else "Possibility models",
        "Evenness of the attribute over the image" if is_attribute else "Quality score, with any correction",
        "Possibility",
        [Series("Effective", grid, models.effective), Series("Ineffective", grid, models.ineffective)],
        "How well each value fits an image to keep (effective) and one to set aside. The higher line is the verdict.",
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
        Chart(
            "The matcher's scores",
            "Score, brought to 0 to 1",
            "Share of pairs",
            histograms,
            "Mated pairs are of one finger. The less their scores overlap the others', the fewer errors.",
        ),
        Chart(
            "The matcher's errors (ROC)",
            "Share of other pairs wrongly matched",
            "Share of mated pairs matched",
            curves,
            "At every possible threshold, with all images and with those kept. Nearer the top left is better.",
        ),
    ]


def _comparison(study: Study, effective: np.ndarray, rankings: Rankings) -> Table:
    share = float(effective.mean())
    choices = {name: best_share(scores, [share])[:, 0] for name, scores in rankings.items()}
    choices = {"No filter": np.ones(len(effective), bool), **choices, _OWN: effective}
    totals = resampled(study.ledger.outcomes(np.stack(list(choices.values()), 1)), study.groups)
    lost = 1 - totals[HITS] / np.maximum(totals[HITS, :, :1], 1)
    columns = [_interval(draws).T for draws in (balanced_rate(totals), plain_rate(totals), lost)]
    return Table(
        f"Right decisions on pairs, with {share:.0%} of the images kept",
        ["Method", "Balanced rate", "Plain rate", "Matched mates lost"],
        [[name, *(_percent(*column[row]) for column in columns)] for row, name in enumerate(choices)],
        "At the decision threshold. The plain rate is the share of all pairs decided rightly; the balanced rate weighs"
        " mated and other pairs equally. A pair is lost if either image is set aside. OCL, LCS, OFL, Gabor-Shen and"
        " NFIQ 2 are other quality measures. The oracle knows each image's mated scores beforehand, as no filter can.",
    )


def _rate_charts(study: Study, rankings: Rankings) -> list[Chart]:
    by_share = {name: study.ledger.outcomes(best_share(scores, SHARES)) for name, scores in rankings.items()}
    curves = [
        _curve("Kept", by_share[_OWN], study.groups),
        _curve("Set aside", study.ledger.all_outcomes - by_share[_OWN], study.groups),
        _curve("Oracle", by_share["Oracle"]),
        Series("Equal rates", [0.5, 1], [0.5, 1], "guide"),
    ]
    axes = "Share of images kept", "Right decisions (balanced rate)"
    return [
        Chart(
            "Rate against share kept",
            *axes,
            curves,
            "How often the matcher decides rightly on the pairs kept, and on the rest. The oracle knows the scores"
            " beforehand. The paper cuts where the rate equals the share kept.",
        ),
        Chart(
            "Beside its rivals",
            *axes,
            [_curve(name, outcomes) for name, outcomes in by_share.items()],
            "The same for the pairs that other quality measures would keep. Higher is better.",
        ),
    ]


def _discarding(study: Study, rankings: Rankings) -> tuple[Table, Chart]:
    ledger = study.ledger
    mated = ledger.comparisons.where(ledger.comparisons.mated)
    mated = mated.where((mated.probe < mated.reference) | ~is_listed_both_ways(mated))
    mated = mated.where(np.random.default_rng(0).permutation(len(mated.score))[:_MOST_RANKED])
    # A pair is as good as its worse image; a reference that is never filtered does not count.
    unfiltered = np.full(ledger.samples - ledger.images, np.inf)
    padded = {name: np.append(scores, unfiltered) for name, scores in rankings.items()}
    pair_quality = {name: np.minimum(scores[mated.probe], scores[mated.reference]) for name, scores in padded.items()}
    found = compare_on_mated(pair_quality, mated.score, ledger.threshold, study.groups[mated.probe], cut_offs=())
    about_table = (
        "Spearman is 1 if a measure puts mated pairs in the very order of their scores, and 0 if it tells nothing."
        " pAUC is the area under the first part of the error-versus-discard curve."
    )
    about_chart = "The share of mated pairs that fail to match, as the poorest are set aside. It should fall quickly."
    return (
        replace(wording.discard_tables("this matcher", found)[0], explanation=about_table),
        replace(wording.discard_chart("this matcher", found), explanation=about_chart),
    )


def on_pairs(study: Study, held_out: HeldOut, fitted: Filter) -> tuple[list[Table], list[Chart]]:
    rivals = {name: study.measures[key] for name, key in RIVALS.items() if key in study.measures}
    rankings = {_OWN: held_out.order, **rivals, "Oracle": oracle(study.ledger)}
    discard_table, discard_chart = _discarding(study, rankings)
    charts = [
        models_chart(fitted.indicators[0]),
        *_rate_charts(study, rankings),
        *_score_charts({"all": study.ledger, "kept": study.ledger.among(held_out.effective)}),
        discard_chart,
    ]
    return [_comparison(study, held_out.effective, rankings), discard_table], charts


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
    searches = study.searches
    hits = np.bincount(searches.probe[searches.is_hit], minlength=searches.images).tolist()
    verdicts = map(str, study.paths), held_out.effective.tolist(), held_out.score.round(3).tolist()
    return {
        "keep": float(held_out.effective.mean()),
        "confused": len(texture.NAMES) - len(attributes),
        "attributes": [{**one, "rate": float(one["rate"])} for one in attributes],
        "images": list(zip(*verdicts, hits, held_out.chance.round(4).tolist(), strict=True)),
    }
