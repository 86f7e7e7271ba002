"""The one training loop: Adam, a tenth of the rate on a plateau, and a checkpoint after every epoch."""

import copy
import pickle
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor

from trainer.lab.learners import Learner
from trainer.watcher import Watcher
from workstation.core.distribution import SCORES
from workstation.core.errors import WorkstationError
from workstation.core.files import Output
from workstation.core.levels import BINS
from workstation.core.output_kinds import CHECKPOINT
from workstation.quality.head import kl_loss
from workstation.quality.model import Network


@dataclass(frozen=True)
class Run:
    """A checkpoint is resumed only by a run with the same `identity`."""

    learner: Learner
    inputs: Sequence[Any]
    targets: np.ndarray
    epochs: int
    seed: int
    device: torch.device
    watcher: Watcher
    checkpoint: Path
    identity: str


def _loss(outputs: Tensor, targets: np.ndarray) -> Tensor:
    """One output is the paper's baseline, which regresses the mean opinion score."""
    if outputs.shape[1] == 1:
        means = torch.from_numpy(targets @ SCORES / BINS).float().to(outputs.device)
        return (outputs[:, 0].float() - means).square().mean()
    return kl_loss(outputs.float(), torch.from_numpy(targets).float().to(outputs.device))


@torch.no_grad()
def predict(run: Run, network: Network, rows: np.ndarray) -> Tensor:
    network.eval()
    batches = np.array_split(rows, -(-len(rows) // run.learner.batch))
    return torch.cat([run.learner.forward(network, [run.inputs[row] for row in batch], None)[0] for batch in batches])


def _resumed(run: Run) -> dict[str, Any]:
    try:
        state = torch.load(run.checkpoint, run.device, weights_only=True)
    except (OSError, RuntimeError, EOFError, pickle.UnpicklingError):
        return {}
    return state if state.get("identity") == run.identity else {}


def fit(run: Run, network: Network, training: np.ndarray, validation: np.ndarray) -> list[tuple[float, float]]:
    """Leaves `network` as it was at its best epoch, and returns each epoch's training and validation loss."""
    learner, on_gpu = run.learner, run.device.type == "cuda"
    parameters = learner.begin(network, [run.inputs[row] for row in training], run.targets[training])
    optimiser = torch.optim.Adam(parameters, learner.learning_rate)
    plateau = torch.optim.lr_scheduler.ReduceLROnPlateau(optimiser, factor=0.1, patience=max(run.epochs // 6, 2))
    scaler = torch.GradScaler(enabled=on_gpu)
    parts: dict[str, Any] = {"network": network, "optimiser": optimiser, "plateau": plateau, "scaler": scaler}
    Output(run.checkpoint, CHECKPOINT).check()
    state = _resumed(run)
    for name, part in parts.items() if state else ():
        part.load_state_dict(state[name])
    history, best = state.get("history", []), state.get("best")
    for number, losses in enumerate(history, 1):
        run.watcher.epoch(number, run.epochs, *losses)
    steps = -(-len(training) // learner.batch)
    for epoch in range(len(history), run.epochs):
        rng, seen = np.random.default_rng((run.seed, epoch)), []
        network.train()
        for step, batch in enumerate(np.array_split(rng.permutation(training), steps)):
            with torch.autocast("cuda", enabled=on_gpu):
                outputs, extra = learner.forward(network, [run.inputs[row] for row in batch], rng)
            loss = _loss(outputs, run.targets[batch])
            optimiser.zero_grad()
            scaler.scale(loss + extra).backward()
            scaler.step(optimiser)
            scaler.update()
            seen.append(loss.item())
            run.watcher.progress("Training", epoch * steps + step + 1, run.epochs * steps)
            if run.watcher.wants_to_stop():
                break
        checked = _loss(predict(run, network, validation), run.targets[validation]).item()
        if not np.isfinite(checked):
            raise WorkstationError("Training diverged, and no model was written.")
        plateau.step(checked)
        if checked <= min((earlier for _, earlier in history), default=checked):
            best = copy.deepcopy(network.state_dict())
        history.append((float(np.mean(seen)), checked))
        with Output(run.checkpoint, CHECKPOINT).replacing() as unfinished:
            saved = {name: part.state_dict() for name, part in parts.items()}
            torch.save({**saved, "history": history, "best": best, "identity": run.identity}, unfinished)
        run.watcher.epoch(epoch + 1, run.epochs, *history[-1])
        if run.watcher.wants_to_stop():
            break
    assert best
    network.load_state_dict(best)
    return list(history)
