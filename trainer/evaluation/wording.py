"""The evaluation's figures as tables and plots."""

from collections.abc import Mapping
from typing import Any

from trainer.evaluation.statistics import Estimate
from workstation.core.findings import Chart, Series, Table

AGREEMENT_NAMES = {
    "mse": "MSE",
    "mae": "MAE",
    "r2": "R²",
    "kl": "KL",
    "pearson": "Pearson",
    "spearman": "Spearman",
    "interval_coverage": "Scores inside the 90% interval",
}


def with_interval(estimate: Estimate, form: str = ".3g") -> str:
    if estimate["value"] is None:
        return "not measurable"
    ends = f" ({estimate['low']:{form}} to {estimate['high']:{form}})" if estimate["low"] is not None else ""
    return f"{estimate['value']:{form}}{ends}"


def agreement_table(by_model: Mapping[str, Mapping[str, Estimate]]) -> Table:
    rows = [
        [title, *(with_interval(figures[name]) for figures in by_model.values())]
        for name, title in AGREEMENT_NAMES.items()
    ]
    return Table("Agreement with the graders (95% intervals)", ["Measure", *by_model], rows)


def discard_tables(matcher: str, figures: Mapping[str, Any]) -> list[Table]:
    setting = f"{figures['comparisons']:,} mated comparisons, starting error {figures['starting_error']:.1%}"
    methods = [[name, with_interval(m["spearman"]), with_interval(m["pauc"])] for name, m in figures["methods"].items()]
    cut_offs = [
        [str(row["cut_off"]), *(with_interval(row[name], ".1%") for name in ("discarded", "hits_lost"))]
        for row in figures["cut_offs"]
    ]
    header = ["Method", "Spearman with mated scores", f"pAUC to {figures['discard_limit']:.0%} (lower is better)"]
    return [
        Table(f"Ranking under {matcher} ({setting})", header, methods),
        Table(f"Hits lost under {matcher}", ["Quality under", "Comparisons set aside", "Hits lost"], cut_offs),
    ]


def discard_chart(matcher: str, figures: Mapping[str, Any]) -> Chart:
    curves = [
        Series(name, method["curve"][0], method["curve"][1], "step") for name, method in figures["methods"].items()
    ]
    return Chart(f"Error versus discard ({matcher})", "Share of comparisons set aside", "False non-match rate", curves)
