"""From a lab's sources to a candidate model. The active model is never touched."""

import copy
import hashlib
import re
import tempfile
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import torch

from trainer.evaluation.statistics import kl_divergence, regression
from trainer.lab.candidate import compare_with_active
from trainer.lab.fitting import Run, fit, predict
from trainer.lab.labelled import Labelled, read_each
from trainer.lab.learners import Adapting, FullNative, Learner, PaperTraining
from trainer.lab.recognition import ImageHashes, TrainingRecord, training_record
from trainer.lab.sources import Gathering, Sample, Sources
from trainer.splits import folds_of
from trainer.watcher import Watcher
from workstation.core.distribution import SCORES
from workstation.core.errors import UsageError, WorkstationError
from workstation.core.files import Output
from workstation.core.findings import Findings, Table
from workstation.core.levels import BINS
from workstation.core.model_info import Architecture, ModelInfo
from workstation.core.output_kinds import CHECKPOINT, MODEL
from workstation.core.progress import now
from workstation.core.scale import Scale
from workstation.quality.devices import choose_device, is_out_of_memory
from workstation.quality.foreign_weights import start_from_imagenet
from workstation.quality.library import SHIPPED_NAME, find_model
from workstation.quality.model import Model, Network, load_model, load_network
from workstation.quality.model_file import read_model, write_model
from workstation.quality.resnet import PaperNetwork
from workstation.quality.validations import NOT_VALIDATED

FEWEST_IMAGES, FEWEST_GROUPS, AMPLE_IMAGES = 15, 3, 100
_ABOUT_TABLE_2 = (
    "MOS predicts only the graders' mean score, and Probabilistic their whole distribution. MSE and MAE are the mean"
    " squared and the mean error, KL the distance between distributions: lower is better. R² is 1 at best."
)


@dataclass(frozen=True)
class TrainingJob:
    """`imagenet` is "download", a file, or empty. `folds` asks for cross-validation as well."""

    sources: Sources
    output: Path
    start: str | None = None
    architecture: Architecture | None = None
    full: bool = False
    imagenet: str = ""
    epochs: int | None = None
    folds: int = 0
    seed: int = 0
    name: str = ""
    device: str | None = None


def _refuse_too_few(labelled: Labelled, gathering: Gathering) -> None:
    groups = len(set(labelled.groups))
    if len(labelled.samples) < FEWEST_IMAGES or groups < FEWEST_GROUPS:
        reasons = "".join(f" Not used ({rows}): {why}." for why, rows in gathering.unused.most_common(3))
        raise WorkstationError(
            f"Too few labels: {len(labelled.samples)} usable images of {groups} subjects or fingers. Training needs at"
            f" least {FEWEST_IMAGES} images of {FEWEST_GROUPS}, and about 200 to do well.{reasons}"
        )


def preview(sources: Sources, watcher: Watcher) -> None:
    with Gathering(sources) as gathering:
        labelled = Labelled(gathering.samples)
        watcher.show(labelled.summary(gathering.notes, gathering.unused))
        _refuse_too_few(labelled, gathering)


def _starting_point(job: TrainingJob, scratch: Path) -> tuple[Learner, Network, Model | None, str]:
    """The learner, its untrained network, the model that this comes from, and the method in words."""
    path = find_model(job.start or SHIPPED_NAME)
    start, architecture = load_model(path, job.device), read_model(path)[0].architecture
    if job.start and job.architecture not in (None, architecture):
        raise UsageError(f"{job.start} is a {architecture} model, so it cannot start a {job.architecture} one.")
    origin = f"{start.info.name} ({start.info.sha256[:12]})"
    if (job.architecture or architecture) == "native":
        learner = FullNative(start) if job.full else Adapting(start)
        return (
            learner,
            load_network(path)[1],
            start,
            f"{'Fully retrained' if job.full else 'Adapted'} from {origin}",
        )
    paper = PaperTraining(start, scratch)
    if job.start:
        return paper, load_network(path)[1], start, f"Trained on from {origin}"
    network = PaperNetwork()
    if job.imagenet:
        start_from_imagenet(network, job.imagenet)
    return paper, network, None, f"ResNet-34 trained from {'ImageNet' if job.imagenet else 'random'} weights"


def _split(groups: np.ndarray, rows: np.ndarray, parts: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """`rows` less one of `parts`, and that part."""
    folds = folds_of(groups[rows], parts, seed)
    return rows[folds != folds.max()], rows[folds == folds.max()]


def _cross_validate(run: Run, fresh: Callable[[], Network], labelled: Labelled, count: int) -> Findings:
    """The paper's Table 2: one network predicts the mean opinion score, the other the distribution."""
    folds, rows = folds_of(labelled.groups, count, run.seed), []
    for kind in ("MOS", "Probabilistic"):
        outputs = np.zeros((len(folds), 1 if kind == "MOS" else BINS))
        for fold in range(folds.max() + 1):
            network = fresh()
            if kind == "MOS":
                network.head.output = torch.nn.Linear(network.head.output.in_features, 1).to(run.device)
            part = replace(run, checkpoint=run.checkpoint.with_name(f"{kind}-{fold}"))
            fit(part, network, *_split(labelled.groups, np.flatnonzero(folds != fold), 8, run.seed))
            found = predict(part, network, np.flatnonzero(folds == fold))
            outputs[folds == fold] = (found * BINS if kind == "MOS" else found.softmax(1)).cpu().numpy()
        figures = regression(outputs[:, 0] if kind == "MOS" else outputs @ SCORES, labelled.means)
        divergence = "" if kind == "MOS" else f"{kl_divergence(outputs, labelled.targets).mean():.3f}"
        rows.append([kind, f"{figures['mse']:.2f}", f"{figures['mae']:.2f}", f"{figures['r2']:.3f}", divergence])
    table = Table(f"{folds.max() + 1}-fold cross-validation", ["Model", "MSE", "MAE", "R²", "KL"], rows, _ABOUT_TABLE_2)
    return Findings("Mean opinion score against distribution", tables=[table])


def _description(
    job: TrainingJob, network: Network, start: Model | None, method: str, labelled: Labelled, used: int
) -> ModelInfo:
    given = {"examiners' scores": job.sources.labels or job.sources.cases, "match results": job.sources.logs}
    kinds = [kind for kind, paths in given.items() if paths]
    return ModelInfo(
        name=job.name or job.output.stem,
        version=now()[:10],
        architecture="resnet34" if isinstance(network, PaperNetwork) else "native",
        basis=f"Quality as learned from one laboratory's {' and '.join(kinds)}.",
        limits=(
            "It reflects those labels, and may not hold for marks unlike the ones that it was trained on."
            f" {NOT_VALIDATED}"
        ),
        data=(
            f"{method} on {used:,} of {len(labelled.samples):,} images, with {len(labelled.graders)} graders;"
            f" seed {job.seed}."
        ),
        cam_target=start.info.cam_target if start else "logit",
    )


def train(job: TrainingJob, watcher: Watcher) -> list[str]:
    """Returns a message for each image that could not be read."""
    try:
        return _train(job, watcher, [])
    except RuntimeError as error:
        if not is_out_of_memory(error):
            raise
    note = "Warning: the GPU ran out of memory, so training began again on the CPU."
    return _train(replace(job, device="cpu"), watcher, [note])


def _remove_checkpoints(folder: Path) -> None:
    """Whatever else someone keeps in the folder stays."""
    for path in folder.iterdir():
        is_ours = re.fullmatch(r"final|(MOS|Probabilistic)-\d+", path.name) and CHECKPOINT.recognises(path)
        if is_ours or path.match(".fingermark-*.part"):
            path.unlink()
    with suppress(OSError):
        folder.rmdir()


def _prepare_all(
    gathering: Gathering, learner: Learner, watcher: Watcher
) -> tuple[Labelled, list[Any], list[ImageHashes], list[str]]:
    """Also returns a message for each unreadable image."""
    hashes: dict[Sample, ImageHashes] = {}

    def prepare(sample: Sample) -> tuple[Any, Scale | None]:
        original = sample.original()
        image = sample.cut(original)
        hashes[sample] = ImageHashes.of(sample.sha256, original, image)
        sample.ties.add(hashes[sample].pixels)
        return learner.prepare(image, sample.scale)

    labelled, inputs, failures = read_each(gathering, prepare, watcher)
    return labelled, inputs, [hashes[sample] for sample in labelled.samples], failures


def _train(job: TrainingJob, watcher: Watcher, notes: list[str]) -> list[str]:
    checkpoints = job.output.with_name(f"{job.output.name}.checkpoints")
    if checkpoints.is_file():
        raise UsageError(f"{checkpoints} is a file, and training needs that name for a folder. Choose another name.")
    with Gathering(job.sources) as gathering, tempfile.TemporaryDirectory() as scratch:
        _refuse_too_few(Labelled(gathering.samples), gathering)
        torch.manual_seed(job.seed)
        learner, untrained, start, method = _starting_point(job, Path(scratch))
        inherited = training_record(start) if start else TrainingRecord.empty(is_complete=True)
        labelled, inputs, hashes, failures = _prepare_all(gathering, learner, watcher)
        _refuse_too_few(labelled, gathering)
        notes = [*notes, *gathering.notes, f"Method: {method}."]
        if len(inputs) < AMPLE_IMAGES:
            notes.append(f"With fewer than {AMPLE_IMAGES} images, expect a rough result.")
        watcher.show(labelled.summary(notes, gathering.unused))

        device = choose_device(job.device)
        content = sorted(tie for sample in labelled.samples for tie in sample.ties if isinstance(tie, str))
        identity = hashlib.sha256(repr((job, method, content)).encode() + labelled.targets.tobytes()).hexdigest()
        run = Run(
            learner,
            inputs,
            labelled.targets,
            job.epochs or learner.epochs,
            job.seed,
            device,
            watcher,
            checkpoints / "final",
            identity,
        )
        checkpoints.mkdir(exist_ok=True)

        def fresh() -> Network:
            torch.manual_seed(job.seed)
            return copy.deepcopy(untrained).to(device)

        if job.folds:
            watcher.show(_cross_validate(run, fresh, labelled, job.folds))
        seen, held_out = _split(labelled.groups, np.arange(len(inputs)), 5, job.seed)
        training, validation = _split(labelled.groups, seen, 8, job.seed)
        network = fresh()
        fit(run, network, training, validation)
        info = _description(job, network, start, method, labelled, len(training))
        # The held-out images are recorded too: a model that was chosen by them cannot be validated on them.
        trained_on = inherited.extended_by(hashes).to_arrays()
        with Output(job.output, MODEL, [find_model(job.start or SHIPPED_NAME)]).replacing() as unfinished:
            write_model(unfinished, network, info, trained_on)
        _remove_checkpoints(checkpoints)
        candidate, active = load_model(job.output, job.device), load_model(None, job.device)
        watcher.show(compare_with_active(candidate, active, inherited, labelled.rows(held_out), watcher))
    return failures
