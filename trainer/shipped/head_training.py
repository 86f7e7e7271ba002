"""Trains the native network's last convolution and head on cells that the reader has already described."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from workstation.core.model_info import CamTarget
from workstation.quality.attribution import group_by_level
from workstation.quality.head import kl_loss
from workstation.quality.native import CELL_WEIGHT, NativeNetwork

BATCH = 32
_MAP_CELLS = 96  # of each mark, drawn anew at each step
_WEIGHTS = {"kl": 1.0, "mean": 0.004, "roughness": 1.0, "levels": 1.0, "contribution": 1.0}


@dataclass(frozen=True)
class DescribedMark:
    """One row of `cells`, `value` and `level_shares` for each cell of the ridge area."""

    cells: Tensor
    value: Tensor
    level_shares: Tensor
    target: Tensor


def _losses(
    network: NativeNetwork, marks: Sequence[DescribedMark], rng: np.random.Generator, cam_target: CamTarget
) -> dict[str, Tensor]:
    counts = torch.tensor([len(mark.cells) for mark in marks])
    evidence = network.evidence(torch.cat([mark.cells for mark in marks]).float())
    pooled = torch.segment_reduce(evidence, "sum", lengths=counts) * CELL_WEIGHT
    logits, jacobian = network.head.with_jacobian(pooled, cam_target)
    targets = torch.stack([mark.target for mark in marks])

    drawn = torch.from_numpy(rng.integers(counts.numpy()[:, None], size=(len(marks), _MAP_CELLS)))
    cams = evidence[drawn + (counts.cumsum(0) - counts)[:, None]] @ jacobian.transpose(1, 2)
    cams = cams / (cams.square().mean((1, 2), keepdim=True) + 1e-12).sqrt()
    # A little gradient passes where Grad-CAM's ReLU is shut, or a level that has died could never return.
    leaky = functional.leaky_relu(cams, 0.1)
    grouped = group_by_level(leaky + (cams.relu() - leaky).detach())
    shares = torch.stack([mark.level_shares[cells] for mark, cells in zip(marks, drawn, strict=True)])
    value = torch.stack([mark.value[cells] for mark, cells in zip(marks, drawn, strict=True)])
    contrast = 6 * grouped / (grouped.amax(2, keepdim=True) + 1)
    return {
        "kl": kl_loss(logits, targets),
        "mean": ((logits.softmax(1) - targets) @ torch.arange(100.0)).square().mean(),
        # Or the maps' five groups would leave steps in the distribution.
        "roughness": (logits.diff(n=2).square() * (targets[:, 1:-1] + 0.003)).sum(1).mean() * 20,
        "levels": functional.cross_entropy(contrast.flatten(0, 1), shares.flatten(0, 1)),
        "contribution": 1 - functional.cosine_similarity(grouped.sum(2), value.square()).mean(),
    }


def train_head(
    network: NativeNetwork,
    marks: Sequence[DescribedMark],
    steps: int,
    seed: int,
    cam_target: CamTarget,
    report: Callable[[int, dict[str, float]], None],
) -> None:
    """The KL loss makes the score. Since the closed-form maps are differentiable, they are held to local truth too."""
    rng = np.random.default_rng(seed)
    parameters = [*network.evidence.parameters(), *network.head.parameters()]
    optimiser = torch.optim.AdamW(parameters, weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 3e-3, steps, pct_start=0.1)
    for step in range(steps):
        losses = _losses(network, [marks[row] for row in rng.integers(len(marks), size=BATCH)], rng, cam_target)
        optimiser.zero_grad()
        torch.stack([_WEIGHTS[name] * loss for name, loss in losses.items()]).sum().backward()
        torch.nn.utils.clip_grad_norm_(parameters, 2)
        optimiser.step()
        schedule.step()
        report(step, {name: loss.item() for name, loss in losses.items()})
