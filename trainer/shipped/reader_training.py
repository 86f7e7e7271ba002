"""Teaches the ridge reader ridge area, clarity, flow, scale and minutiae on simulated crops."""

import sys
import time
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy
from torch.nn.functional import interpolate

from trainer import parallel
from trainer.shipped.crops import BYTE_SCALE
from workstation.quality.contrast import CLIP
from workstation.quality.devices import best_device
from workstation.quality.ridge_reader import Reading, RidgeReader

BATCH = 16
_CHECKPOINT_STEPS = 1000
_WARM_UP_STEPS = 100
_WEIGHTS = {
    "ridge": 1.5,
    "clarity": 10,
    "flow": 1.2,
    "zoom": 4,
    "polarity": 0.15,
    "minutia": 14,
    "direction": 0.5,
    "type": 0.3,
    "lines": 1.5,
}
Batch = dict[str, Tensor]


def _to_batch(crops: Sequence[parallel.Arrays], device: torch.device) -> Batch:
    return {
        name: torch.from_numpy(np.stack([crop[name] for crop in crops])).to(device) / BYTE_SCALE for name in crops[0]
    }


def augment(rng: np.random.Generator, crop: parallel.Arrays) -> parallel.Arrays:
    """One of the 16 ways to turn, mirror and invert a crop, with its targets following."""
    crop = {name: field.copy() for name, field in crop.items()}
    mirror_x, mirror_y, transpose, invert = rng.random(4) < 0.5
    for flip, axis, direction_part in ((mirror_x, 2, 1), (mirror_y, 1, 2)):
        if flip:
            crop = {name: np.flip(field, axis) for name, field in crop.items()}
            crop["coarse"][3] *= -1
            crop["fine"][direction_part] *= -1
    if transpose:
        crop = {name: field.swapaxes(1, 2) for name, field in crop.items()}
        crop["coarse"][2] *= -1
        crop["fine"][1:3] = -crop["fine"][2:0:-1]
    if invert:
        crop["image"] *= -1
        crop["fine"][4] *= -1
        crop["fine"][3] = BYTE_SCALE - crop["fine"][3]
        crop["whole"][1] = BYTE_SCALE - crop["whole"][1]
    return crop


def _mean(losses: Tensor, weights: Tensor) -> Tensor:
    return (losses * weights).sum() / (weights.sum() + 1)


def reading_losses(reading: Reading, batch: Batch) -> dict[str, Tensor]:
    ridge, clarity, flow, flow_weight = batch["coarse"].split([1, 1, 2, 1], 1)
    near, direction, dark_ending, dark_lines = batch["fine"].split([1, 2, 1, 1], 1)
    log_zoom, dark_ridges = batch["whole"].expand(-1, -1, *ridge.shape[2:]).split(1, 1)
    return {
        "ridge": cross_entropy(reading.ridge_logit, ridge),
        "clarity": (reading.clarity - clarity).square().mean(),
        "flow": _mean((reading.flow - flow).square(), flow_weight),
        "zoom": _mean((reading.log_zoom - log_zoom).square(), ridge),
        "polarity": _mean(cross_entropy(reading.dark_ridge_logit, dark_ridges, reduction="none"), ridge),
        "minutia": cross_entropy(reading.minutia_logit, near, 1 + 3 * near),
        "direction": _mean((reading.direction - direction).square(), near),
        "type": _mean(cross_entropy(reading.dark_ending_logit, dark_ending, reduction="none"), near),
        "lines": _mean((reading.dark_lines - dark_lines).square(), interpolate(ridge, scale_factor=2)),
    }


class _Optimiser:
    """Muon for the kernels, which it takes as matrices that share their memory; AdamW for the rest."""

    def __init__(self, reader: RidgeReader) -> None:
        named = dict(reader.named_parameters())
        self.kernels = [named.pop(name) for name in list(named) if name.endswith("conv.weight")]
        self.matrices = [self._as_matrix(kernel.detach()) for kernel in self.kernels]
        self.parts = [
            torch.optim.Muon(self.matrices, weight_decay=0.03, ns_steps=4, adjust_lr_fn="match_rms_adamw"),
            torch.optim.AdamW(named.values(), betas=(0.9, 0.98), weight_decay=0, fused=True),
        ]

    @staticmethod
    def _as_matrix(kernel: Tensor) -> Tensor:
        return kernel.permute(0, 2, 3, 1).view(len(kernel), -1)

    def step(self, rate: float) -> None:
        for kernel, matrix in zip(self.kernels, self.matrices, strict=True):
            assert kernel.grad is not None
            matrix.grad = self._as_matrix(kernel.grad)
        for part in self.parts:
            part.param_groups[0]["lr"] = rate
            part.step()


def _learning_rate(step: int, steps: int, first: float, last: float) -> float:
    return (first + (last - first) * step / steps) * min((step + 1) / _WARM_UP_STEPS, 1)


def _load_crops(shards: Sequence[Path]) -> list[parallel.Arrays]:
    return [
        {name: column[row] for name, column in shard.items()}
        for shard in map(parallel.load, shards)
        for row in range(len(shard["image"]))
    ]


def train_reader(
    reader: RidgeReader,
    training: Sequence[Path],
    validation: Sequence[Path],
    steps: int,
    rates: tuple[float, float],
    seed: int,
    checkpoint: Path,
) -> RidgeReader:
    """The learning rate runs straight from the first of `rates` to the last."""
    device = best_device()
    reader.train().to(device, memory_format=torch.channels_last)  # type: ignore[call-overload]
    optimiser, done = _Optimiser(reader), 0
    if checkpoint.exists():
        state = torch.load(checkpoint, device, weights_only=True)
        reader.load_state_dict(state["reader"])
        done = state["step"]
        for part, saved in zip(optimiser.parts, state["optimisers"], strict=True):
            part.load_state_dict(saved)
    if done >= steps:
        return reader.cpu().eval()
    crops, held_out = _load_crops(training), _load_crops(validation)

    def losses(batch: Batch) -> dict[str, Tensor]:
        with torch.autocast(device.type, torch.bfloat16):
            reading = reader(batch["image"] * CLIP)
        return reading_losses(reading, batch)

    @torch.compile(disable=steps < _WARM_UP_STEPS)  # compiling takes as long as hundreds of steps
    def total_loss(batch: Batch) -> Tensor:
        return torch.stack([_WEIGHTS[name] * loss for name, loss in losses(batch).items()]).sum()

    started, recent = time.monotonic(), []
    for step in range(done, steps):
        rng = np.random.default_rng((seed, step))
        chosen = [augment(rng, crops[index]) for index in rng.integers(len(crops), size=BATCH)]
        loss = total_loss(_to_batch(chosen, device))
        reader.zero_grad()
        loss.backward()
        optimiser.step(_learning_rate(step, steps, *rates))
        recent.append(loss.item())
        if (step + 1) % _CHECKPOINT_STEPS == 0 or step + 1 == steps:
            parts = [part.state_dict() for part in optimiser.parts]
            state = {"reader": reader.state_dict(), "optimisers": parts, "step": step + 1}
            torch.save(state, checkpoint.with_suffix(".part"))
            checkpoint.with_suffix(".part").replace(checkpoint)
            reader.eval()
            sums: Counter[str] = Counter()
            with torch.no_grad():
                for start in range(0, len(held_out), BATCH):
                    batch_losses = losses(_to_batch(held_out[start : start + BATCH], device))
                    sums.update({name: x.item() * BATCH / len(held_out) for name, x in batch_losses.items()})
            reader.train()
            print(
                f"step {step + 1}/{steps}, {time.monotonic() - started:.0f} s: loss {np.mean(recent):.3f};",
                f"held out {sum(_WEIGHTS[name] * x for name, x in sums.items()):.3f}:",
                ", ".join(f"{name} {x:.4f}" for name, x in sums.items()),
                file=sys.stderr,
            )
            recent.clear()
    return reader.cpu().eval()
