"""A candidate beside the active model, on images that neither has learned from."""

from collections.abc import Sequence

import numpy as np

from trainer.evaluation import wording
from trainer.lab.comparison import conclude
from trainer.lab.labelled import Labelled
from trainer.lab.predictions import distribution_of, scatter
from trainer.lab.recognition import TrainingRecord, training_record
from trainer.lab.sources import Sample
from trainer.watcher import Watcher
from workstation.core.distribution import SCORES
from workstation.core.findings import Findings, Table
from workstation.core.progress import counted
from workstation.quality.assess import assess_image
from workstation.quality.devices import on_all_cores
from workstation.quality.model import Model

_TITLE = "Candidate beside the active model"
_NEXT = "The active model is unchanged until someone activates the candidate, which is not validated yet."
_MOST_MOVED = 10


def _moved_most(held_out: Labelled, scores: dict[str, np.ndarray]) -> Table:
    shown = held_out.shown
    moves = np.abs(scores["Candidate"] - scores["Active"])[shown]
    rows = [
        [held_out.samples[row].name, *(f"{column[row]:.0f}" for column in (held_out.means, *scores.values()))]
        for row in shown[np.argsort(-moves, kind="stable")[:_MOST_MOVED]]
    ]
    explanation = "Where the two models differ most. Look at these marks before you activate the candidate."
    return Table("Marks that moved most", ["Image", "Graders", *scores], rows, explanation)


def _cautions(records: Sequence[TrainingRecord], known: int) -> list[str]:
    cautions = []
    if known:
        cautions.append(f"Held-out images that an earlier model was made from, and so were left out: {known:,}.")
    if not all(record.is_complete for record in records):
        cautions.append(
            "Warning: the active model, or the one trained from, does not record which images it was trained on. Any"
            " that are among these flatter it."
        )
    return cautions


def compare_with_active(
    candidate: Model, active: Model, inherited: TrainingRecord, held_out: Labelled, watcher: Watcher
) -> Findings:
    """`inherited` is what the model that the candidate started from was made from."""
    models, records = {"Active": active, "Candidate": candidate}, (training_record(active), inherited)

    def assess(sample: Sample) -> list[np.ndarray]:
        original = sample.original()
        if any(record.knows(sample.sha256, original) for record in records):
            return []
        image = sample.cut(original)
        return [distribution_of(assess_image(model, image, sample.scale)) for model in models.values()]

    found = list(counted(on_all_cores(assess, held_out.samples), len(held_out.samples), "Comparing", watcher.progress))
    new = np.flatnonzero(list(map(bool, found)))
    rows = new[held_out.rows(new).measurable]
    notes = [*_cautions(records, len(found) - len(new)), _NEXT]
    small_print = [f"{role}: {model.info.name} ({model.info.sha256[:12]})." for role, model in models.items()]
    if not len(rows):
        why = "is still blind to you" if len(new) else "was used to make an earlier model"
        conclusion = f"Cannot tell whether it is better than the active model: every held-out image left {why}."
        return Findings(_TITLE, notes, conclusion=conclusion, small_print=small_print)
    held_out = held_out.rows(rows)
    predicted = dict(zip(models, np.array([found[row] for row in rows]).swapaxes(0, 1), strict=True))
    scores = {role: distributions @ SCORES for role, distributions in predicted.items()}
    _, sentence = conclude(scores["Candidate"], scores["Active"], "the active model", held_out, held_out.has_examiners)
    figures = {role: held_out.agreement_of(distributions) for role, distributions in predicted.items()}
    groups = len(set(held_out.groups))
    measured_on = f"Measured on {len(rows):,} images of {groups:,} subjects or fingers that training never saw."
    tables = [wording.agreement_table(figures), _moved_most(held_out, scores)]
    return Findings(_TITLE, notes, tables, scatter(held_out, predicted), f"{sentence}.", [measured_on, *small_print])
