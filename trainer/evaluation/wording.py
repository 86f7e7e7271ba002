"""The evaluation's figures as tables and plots."""

from collections.abc import Mapping
from typing import Any

from trainer.evaluation.statistics import Estimate
from workstation.core.findings import Chart, Series, Table

DIAGONAL = Series("Agreement", [1, 100], [1, 100], "guide")
_MEASURES = {
    "mae": ("Average error (MAE)", "Points off the graders' mean; 0 is best."),
    "spearman": ("Rank agreement (Spearman)", "1 is the graders' order; 0 is chance."),
    "interval_coverage": ("Scores inside the 90% interval", "0.9 if it knows how sure it is."),
    "mse": ("Squared error (MSE)", "Counts large misses more; 0 is best."),
    "r2": ("Variation explained (R²)", "1 is best; 0 is one score for all."),
    "pearson": ("Correlation (Pearson)", "1 if the dots lie on any rising line."),
    "kl": ("Distance in shape (KL)", "Between the distributions; 0 is best."),
}
_BRACKETS = "In brackets is the 95% interval: the range in which the true figure probably lies."


def with_interval(estimate: Estimate, form: str = ".3g") -> str:
    if estimate["value"] is None:
        return "not measurable"
    ends = f" ({estimate['low']:{form}} to {estimate['high']:{form}})" if estimate["low"] is not None else ""
    return f"{estimate['value']:{form}}{ends}"


def agreement_table(by_model: Mapping[str, Mapping[str, Estimate]]) -> Table:
    rows = [
        [title, *(with_interval(figures[name]) for figures in by_model.values()), meaning]
        for name, (title, meaning) in _MEASURES.items()
    ]
    return Table("Agreement with the graders", ["Measure", *by_model, "What it means"], rows, _BRACKETS)


def ranking_table(by_method: Mapping[str, Estimate]) -> Table:
    rows = [[name, with_interval(value)] for name, value in by_method.items()]
    explanation = "How well other measures of quality put the same marks in the graders' order. Higher is better."
    return Table("Ranking beside other measures", ["Method", "Rank agreement (Spearman)"], rows, explanation)


def discard_tables(matcher: str, figures: Mapping[str, Any]) -> list[Table]:
    setting = f"{figures['comparisons']:,} mated comparisons, starting error {figures['starting_error']:.1%}"
    methods = [[name, with_interval(m["spearman"]), with_interval(m["pauc"])] for name, m in figures["methods"].items()]
    cut_offs = [
        [str(row["cut_off"]), *(with_interval(row[name], ".1%") for name in ("discarded", "hits_lost"))]
        for row in figures["cut_offs"]
    ]
    header = ["Method", "Spearman with mated scores", f"pAUC to {figures['discard_limit']:.0%} (lower is better)"]
    about_ranking = (
        "Spearman is 1 if a higher quality always means a higher score against the true mate, and 0 by chance. pAUC is"
        " the area under the start of the curve of error versus discard: it is small if the marks that fail go first."
    )
    about_hits = "If no mark under this quality were searched: the share of the work saved, and of the hits lost."
    return [
        Table(f"Ranking under {matcher} ({setting})", header, methods, about_ranking),
        Table(
            f"Hits lost under {matcher}", ["Quality under", "Comparisons set aside", "Hits lost"], cut_offs, about_hits
        ),
    ]


def discard_chart(matcher: str, figures: Mapping[str, Any]) -> Chart:
    curves = [
        Series(name, method["curve"][0], method["curve"][1], "step") for name, method in figures["methods"].items()
    ]
    explanation = (
        "The worst marks are set aside first. The faster a curve falls, the better that measure foresees a miss."
    )
    axes = "Share of comparisons set aside", "Share of true mates missed"
    return Chart(f"Error versus discard ({matcher})", *axes, curves, explanation)
