"""Measures models on a lab's labels or match log."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from trainer import peers
from trainer.evaluation import wording
from trainer.evaluation.decisions import decision_threshold
from trainer.evaluation.discarding import compare_on_mated
from trainer.evaluation.statistics import agreement, bootstrap, spearman
from trainer.lab.labelled import Labelled, read_each
from trainer.lab.sources import Gathering, Sample, Sources
from trainer.watcher import Watcher
from workstation.core.assessment import Assessment
from workstation.core.distribution import SCORES, target_distribution
from workstation.core.errors import WorkstationError
from workstation.core.findings import Chart, Findings, Series, Table
from workstation.core.progress import counted
from workstation.core.scale import Scale
from workstation.pfqa.measuring import at_standard_scale
from workstation.quality.assess import assess_image
from workstation.quality.devices import on_all_cores
from workstation.quality.model import Model

FEWEST_IMAGES = 5
_REFUSED = target_distribution([1.0], 3.0)
_REFUSAL_NOTE = "An image with no ridge detail counts as a score of about 1."
_DIAGONAL = Series("Agreement", [1, 100], [1, 100], "guide")


@dataclass(frozen=True)
class Measured:
    distribution: np.ndarray
    was_refused: bool
    rivals: dict[str, float]


def _distribution(assessment: Assessment) -> np.ndarray:
    return _REFUSED if assessment.distribution is None else assessment.distribution


def _scatter(labelled: Labelled, predicted: Mapping[str, np.ndarray]) -> Chart:
    shown, means = labelled.shown, labelled.means[labelled.shown].tolist()
    dots = [Series(name, means, (found[shown] @ SCORES).tolist(), "dots") for name, found in predicted.items()]
    return Chart("Model against graders", "Graders' mean score", "Model's score", [*dots, _DIAGONAL])


def compare_models(models: Mapping[str, Model], held_out: Labelled, watcher: Watcher) -> Findings:
    def assess(sample: Sample) -> list[np.ndarray]:
        image = sample.load()
        return [_distribution(assess_image(model, image, sample.scale)) for model in models.values()]

    samples = held_out.samples
    found = np.array(list(counted(on_all_cores(assess, samples), len(samples), "Comparing", watcher.progress)))
    predicted = dict(zip(models, found.swapaxes(0, 1), strict=True))
    figures = {
        name: agreement(rows, held_out.targets, held_out.scores, held_out.groups) for name, rows in predicted.items()
    }
    means = found @ SCORES
    moved = [
        [samples[row].name, *(f"{value:.0f}" for value in (held_out.means[row], *means[row]))]
        for row in held_out.shown[np.argsort(-np.ptp(means[held_out.shown], 1), kind="stable")[:10]]
    ]
    notes = [
        (
            f"Measured on {len(samples)} images of {len(set(held_out.groups))} subjects or fingers that training"
            " never saw."
        ),
        *(f"{role}: {model.info.name} ({model.info.sha256[:12]})." for role, model in models.items()),
        "The active model is unchanged until someone activates the candidate.",
    ]
    tables = [wording.agreement_table(figures), Table("Marks that moved most", ["Image", "Graders", *models], moved)]
    return Findings("Candidate beside the active model", notes, tables, [_scatter(held_out, predicted)])


def validate(
    model: Model, sources: Sources, threshold: float | None, watcher: Watcher
) -> tuple[dict[str, Any], Findings]:
    with_nfiq2 = peers.has_nist()

    def measure(sample: Sample) -> tuple[Measured, Scale | None]:
        image = sample.load()
        assessment = assess_image(model, image, sample.scale)
        rivals = {"NFIQ 2": peers.nfiq2_rank(at_standard_scale(image, assessment))} if with_nfiq2 else {}
        rivals["Minutia count"] = len(assessment.minutiae)
        return Measured(_distribution(assessment), not assessment.regions, rivals), assessment.scale

    with Gathering(sources) as gathering:
        labelled, measured, failures = read_each(gathering, measure, watcher)
    found = labelled.summary(gathering.notes, gathering.unused)
    if len(measured) < FEWEST_IMAGES:
        raise WorkstationError(f"Validation needs at least {FEWEST_IMAGES} usable images.\n{found.as_text()}")
    predicted = np.array([one.distribution for one in measured])
    qualities = {
        "Model": predicted @ SCORES,
        **{name: np.array([one.rivals[name] for one in measured]) for name in measured[0].rivals},
    }
    means = labelled.means
    record: dict[str, Any] = {
        "model": asdict(model.info),
        "images": len(measured),
        "no_ridge_detail": sum(one.was_refused for one in measured),
        "graders": labelled.graders,
        "not_used": dict(gathering.unused),
        "unreadable": failures,
        "rivals_left_out": [] if with_nfiq2 else ["NFIQ 2"],
        "agreement": agreement(predicted, labelled.targets, labelled.scores, labelled.groups),
        "spearman_with_graders": bootstrap(
            lambda rows: {name: spearman(q[rows], means[rows]) for name, q in qualities.items()}, labelled.groups
        ),
        "matchers": {},
    }
    ranking = [[name, wording.with_interval(value)] for name, value in record["spearman_with_graders"].items()]
    tables = [
        wording.agreement_table({"Model": record["agreement"]}),
        Table("Ranking beside other measures", ["Method", "Spearman with the graders"], ranking),
    ]
    charts = [_scatter(labelled, {"Model": predicted})]
    row_of = {sample: row for row, sample in enumerate(labelled.samples)}
    for log, probes in gathering.logs:
        rows = np.array(
            [row_of.get(probes[number], -1) if number in probes else -1 for number in range(len(log.names))]
        )
        for name, comparisons in log.matchers.items():
            mated = comparisons.where(comparisons.mated).from_both_sides()
            mated = mated.where(rows[mated.probe] >= 0)
            if len(own := rows[mated.probe]):
                by_comparison = {method: quality[own] for method, quality in qualities.items()}
                figures = compare_on_mated(
                    by_comparison, mated.score, decision_threshold(comparisons, threshold), labelled.groups[own]
                )
                title = f"{name} ({len(record['matchers']) + 1})" if name in record["matchers"] else name
                record["matchers"][title] = figures
                tables += wording.discard_tables(title, figures)
                charts.append(wording.discard_chart(title, figures))
    info = model.info
    notes = [
        f"SHA-256 {info.sha256}",
        info.basis,
        info.limits,
        *found.notes,
        f"{_REFUSAL_NOTE} There were {record['no_ridge_detail']}.",
    ]
    if not with_nfiq2:
        notes.append(peers.NFIQ2_LEFT_OUT)
    notes.append("Images that the model was trained on would flatter it: use others.")
    return record, Findings(
        f"Validation of {info.name} {info.version}", notes, [*tables, *found.tables], [*charts, *found.charts]
    )
