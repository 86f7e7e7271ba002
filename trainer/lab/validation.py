"""Measures a model on a lab's labels or match log, leaving out the images that it was made from."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np

from trainer import peers
from trainer.evaluation import wording
from trainer.evaluation.decisions import decision_threshold
from trainer.evaluation.discarding import compare_on_mated
from trainer.evaluation.statistics import bootstrap, spearman
from trainer.lab.acceptance import checks_of
from trainer.lab.comparison import conclude
from trainer.lab.examiners import BlindScores, examiner_tables
from trainer.lab.labelled import Labelled, read_each
from trainer.lab.predictions import REFUSAL_NOTE, distribution_of, scatter
from trainer.lab.recognition import TrainingRecord, is_shipped, training_record
from trainer.lab.sources import Gathering, Sample, Sources
from trainer.watcher import Watcher
from workstation.core.criteria import Criteria
from workstation.core.distribution import SCORES
from workstation.core.errors import WorkstationError
from workstation.core.findings import Chart, Findings
from workstation.core.progress import now
from workstation.core.scale import Scale
from workstation.pfqa.measuring import at_standard_scale
from workstation.quality import validations
from workstation.quality.assess import assess_image
from workstation.quality.library import SHIPPED_NAME
from workstation.quality.model import Model, load_model
from workstation.quality.validations import Validation

FEWEST_IMAGES = 5
USED_IN_TRAINING = "the image, or its original, was used to make this model"
_SHIPPED = "Shipped model"
_RIVALS = {_SHIPPED: "the shipped model", "NFIQ 2": "NFIQ 2", "Minutia count": "counting minutiae"}


@dataclass(frozen=True)
class ValidationJob:
    sources: Sources
    model: str | None = None
    lab: str = ""
    operator: str = ""
    criteria: Criteria = field(default_factory=Criteria)
    threshold: float | None = None
    device: str | None = None


@dataclass(frozen=True)
class Outcome:
    validation: Validation
    record: dict[str, Any]
    findings: Findings


@dataclass(frozen=True)
class _Measured:
    """`rivals` begins with the one to beat."""

    distribution: np.ndarray
    was_refused: bool
    rivals: dict[str, float]


class _Measurer:
    """`recognised` gathers the images that were left out."""

    def __init__(self, model: Model, device: str | None) -> None:
        self.model, self.trained_on = model, training_record(model)
        self.shipped = None if is_shipped(model) else load_model(SHIPPED_NAME, device)
        self.with_nfiq2 = peers.has_nist()
        self.recognised: list[str] = []

    def measure(self, sample: Sample) -> tuple[_Measured | str, Scale | None]:
        original = sample.original()
        if self.trained_on.knows(sample.sha256, original):
            self.recognised.append(sample.name)
            return USED_IN_TRAINING, None
        image = sample.cut(original)
        assessment, rivals = assess_image(self.model, image, sample.scale), {}
        if self.shipped:
            rivals[_SHIPPED] = float(distribution_of(assess_image(self.shipped, image, sample.scale)) @ SCORES)
        if self.with_nfiq2:
            rivals["NFIQ 2"] = peers.nfiq2_rank(at_standard_scale(image, assessment))
        rivals["Minutia count"] = len(assessment.minutiae)
        return _Measured(distribution_of(assessment), not assessment.regions, rivals), assessment.scale


def _about_training_images(trained_on: TrainingRecord, recognised: int) -> str:
    if not trained_on.digests and trained_on.is_complete:
        return "This model does not record its training images. They were all simulated, so none was left out."
    if not trained_on.digests:
        return (
            "Warning: this model does not record which images it was trained on, so none could be left out. Any that"
            " are among these flatter it."
        )
    words = "None of these images was used to make this model."
    if recognised:
        words = f"Images that were used to make this model, and so were left out: {recognised:,}."
    if trained_on.is_complete:
        return words
    return (
        "Warning: this model was trained on from one that does not record its images, so those could not be left out."
        f" Of its own training images, {recognised:,} were left out."
    )


def _about_earlier_runs(earlier: list[Validation]) -> list[str]:
    if not earlier:
        return []
    failed = sum(not one.passed for one in earlier)
    return [f"Earlier validations of this model on this computer account: {len(earlier)}, of which {failed} failed."]


def _under_matchers(
    gathering: Gathering, labelled: Labelled, qualities: Mapping[str, np.ndarray], threshold: float | None
) -> dict[str, Any]:
    row_of = {sample: row for row, sample in enumerate(labelled.samples)}
    matchers: dict[str, Any] = {}
    for log, probes in gathering.logs:
        rows = np.array(
            [row_of.get(probes[number], -1) if number in probes else -1 for number in range(len(log.names))]
        )
        for name, comparisons in log.matchers.items():
            mated = comparisons.where(comparisons.mated).from_both_sides()
            mated = mated.where(rows[mated.probe] >= 0)
            if len(own := rows[mated.probe]):
                by_comparison = {method: quality[own] for method, quality in qualities.items()}
                title = f"{name} ({len(matchers) + 1})" if name in matchers else name
                matchers[title] = compare_on_mated(
                    by_comparison, mated.score, decision_threshold(comparisons, threshold), labelled.groups[own]
                )
    return matchers


def _read(gathering: Gathering, measurer: _Measurer, watcher: Watcher) -> tuple[Labelled, list[_Measured], list[str]]:
    labelled, measured, failures = read_each(gathering, measurer.measure, watcher)
    rows = labelled.measurable
    if hidden := len(measured) - len(rows):
        gathering.notes.append(f"Marks that are blind to you, and too few to hide in an average: {hidden}, left out.")
    if len(rows) < FEWEST_IMAGES:
        needs = f"Validation needs at least {FEWEST_IMAGES} usable images."
        if measurer.recognised:
            needs += f" {len(measurer.recognised):,} of these were used to make this model: give it other marks."
        raise WorkstationError(f"{needs}\n{labelled.summary(gathering.notes, gathering.unused).as_text()}")
    return labelled.rows(rows), [measured[row] for row in rows], failures


def validate(job: ValidationJob, watcher: Watcher) -> Outcome:
    criteria_set, model = now(), load_model(job.model, job.device)
    measurer, earlier = _Measurer(model, job.device), validations.runs_of(model.info)
    with Gathering(job.sources) as gathering:
        labelled, measured, failures = _read(gathering, measurer, watcher)
    predicted = np.array([one.distribution for one in measured])
    rivals = {name: np.array([one.rivals[name] for one in measured]) for name in measured[0].rivals}
    qualities, means = {"Model": predicted @ SCORES, **rivals}, labelled.means
    agreement = labelled.agreement_of(predicted)
    validation = Validation(
        model=f"{model.info.name} {model.info.version}",
        model_sha256=model.info.sha256,
        lab=job.lab,
        operator=job.operator,
        criteria_set=criteria_set,
        images=len(measured),
        on_other_marks=measurer.trained_on.is_complete,
        checks=checks_of(job.criteria, agreement, labelled),
    )
    rival = next(iter(rivals))
    by_error_too = rival == _SHIPPED and labelled.has_examiners
    verdict, sentence = conclude(qualities["Model"], rivals[rival], _RIVALS[rival], labelled, by_error_too)
    blind_scores = BlindScores.among(labelled, qualities["Model"])
    record: dict[str, Any] = {
        "model": asdict(model.info),
        "verdict": verdict.lower(),
        "conclusion": f"{sentence}; it {'passes' if validation.passed else 'fails'} the acceptance criteria.",
        "validation": validation.to_json(),
        "images": len(measured),
        "used_in_training": sorted(measurer.recognised),
        "no_ridge_detail": sum(one.was_refused for one in measured),
        "graders": labelled.graders,
        "not_used": dict(gathering.unused),
        "unreadable": failures,
        "rivals_left_out": [] if measurer.with_nfiq2 else ["NFIQ 2"],
        "agreement": agreement,
        "spearman_with_graders": bootstrap(
            lambda rows: {name: spearman(q[rows], means[rows]) for name, q in qualities.items()}, labelled.groups
        ),
        "examiners": blind_scores.measure() if blind_scores else None,
        "matchers": _under_matchers(gathering, labelled, qualities, job.threshold),
    }
    notes = [_about_training_images(measurer.trained_on, len(measurer.recognised)), *_about_earlier_runs(earlier)]
    found = labelled.summary(gathering.notes, gathering.unused)
    charts = scatter(labelled, {"Model": predicted})
    if blind_scores:
        charts += blind_scores.charts()
    return Outcome(validation, record, _findings(validation, record, notes, charts, found))


def _findings(
    validation: Validation, record: dict[str, Any], notes: list[str], charts: list[Chart], found: Findings
) -> Findings:
    tables = [
        validation.criteria_table(),
        wording.agreement_table({"Model": record["agreement"]}),
        wording.ranking_table(record["spearman_with_graders"]),
    ]
    if record["examiners"]:
        tables += examiner_tables(record["examiners"])
    for title, figures in record["matchers"].items():
        tables += wording.discard_tables(title, figures)
        charts = [*charts, wording.discard_chart(title, figures)]
    warnings = [note for note in found.notes if "Warning:" in note]
    small_print = [note for note in found.notes if note not in warnings]
    small_print.append(f"{REFUSAL_NOTE} There were {record['no_ridge_detail']}.")
    if record["rivals_left_out"]:
        small_print.append(peers.NFIQ2_LEFT_OUT)
    model = record["model"]
    small_print += [model["basis"], model["data"], f"SHA-256 {model['sha256']}"]
    return Findings(
        f"Validation of {validation.model}",
        [*notes, *warnings],
        [*tables, *found.tables],
        [*charts, *found.charts],
        record["conclusion"],
        small_print,
    )
