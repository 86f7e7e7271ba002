"""Trains the native network's last convolution and head on cells that the reader has already described."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from workstation.core.levels import BINS, LEVEL_COUNT
from workstation.core.model_info import CamTarget
from workstation.quality.attribution import group_by_level
from workstation.quality.head import kl_loss
from workstation.quality.native import CELL_WEIGHT, EVIDENCE, NativeNetwork
from workstation.quality.ridge_reader import FEATURES

BATCH = 32
_MAP_CELLS = 128  # of each mark, drawn anew at each step
_MINUTIA_FEATURE = FEATURES + 2
_PEAK_RATE, _WEIGHT_DECAY = 3e-3, 0.12
_WEIGHTS = {
    "kl": 2.0,
    "mean": 0.15,
    "roughness": 1.0,
    "tails": 0.03,
    "levels": 1.6,
    "far_levels": 1.5,
    "contribution": 2.5,
    "glare": 1.0,
}
_LEVEL_COSTS = (torch.arange(LEVEL_COUNT) - torch.arange(LEVEL_COUNT)[:, None]).abs().sub(1).relu().float()


@dataclass(frozen=True)
class DescribedMark:
    """One row of `cells`, `value` and `level_shares` for each cell of the ridge area."""

    cells: Tensor
    value: Tensor
    level_shares: Tensor
    target: Tensor


def _score_losses(logits: Tensor, targets: Tensor) -> dict[str, Tensor]:
    """Shaping the maps disturbs the logits, so steps and stray tails in the distribution are penalised."""
    scores = torch.arange(float(BINS))
    is_unlikely = ((scores - targets @ scores[:, None]).abs() > 40) & (targets < 1e-9)
    return {
        "kl": kl_loss(logits, targets),
        "mean": ((logits.softmax(1) - targets) @ scores).square().mean(),
        "roughness": (logits.diff(n=2).square() * (targets[:, 1:-1] + 0.003)).sum(1).mean() * 20,
        "tails": ((logits.log_softmax(1) + 9).relu() * is_unlikely).sum(1).mean(),
    }


def _map_losses(cams: Tensor, shares: Tensor, value: Tensor) -> dict[str, Tensor]:
    """`cams` is marks x cells x scores, before Grad-CAM's ReLU."""
    cams = cams / (cams.square().mean((1, 2), keepdim=True) + 1e-12).sqrt()
    # A little gradient passes where the ReLU is shut, or a level that has died could never return.
    leaky = functional.leaky_relu(cams, 0.1)
    grouped = group_by_level(leaky + (cams.relu() - leaky).detach())
    contrast = 6 * grouped / (grouped.amax(2, keepdim=True) + 1)
    heat, wanted = (part / (part.mean(1, keepdim=True) + 1e-6) for part in (grouped.sum(2), value.pow(3)))
    return {
        "levels": functional.cross_entropy(contrast.flatten(0, 1), shares.flatten(0, 1)),
        "far_levels": (contrast.softmax(2) * (shares @ _LEVEL_COSTS)).sum(2).mean(),
        "contribution": 1 - functional.cosine_similarity(heat, wanted).mean(),
        # A few poor cells that outshine the rest, as at the rim of a clear print, hardly move the cosine.
        "glare": (heat - wanted).clamp(0, 3).square().mean(),
    }


def _losses(network: NativeNetwork, marks: Sequence[DescribedMark], cam_target: CamTarget) -> dict[str, Tensor]:
    counts = torch.tensor([len(mark.cells) for mark in marks])
    all_cells = torch.cat([mark.cells for mark in marks]).bfloat16()
    with torch.autocast("cpu", torch.bfloat16):
        evidence = network.evidence(all_cells)
    owners = torch.repeat_interleave(counts)
    pooled = torch.zeros(len(marks), EVIDENCE).index_add(0, owners, evidence.float()) * CELL_WEIGHT
    logits, jacobian = network.head.with_jacobian(pooled, cam_target)
    # Cells with minutiae are few, but they pull hardest on the score, and examiners look there first.
    drawn = [torch.multinomial(1 + 2 * mark.cells[:, _MINUTIA_FEATURE].float(), _MAP_CELLS, True) for mark in marks]
    sampled = torch.stack([mark.cells[cells] for mark, cells in zip(marks, drawn, strict=True)])
    cams = network.evidence(sampled.float()) @ jacobian.transpose(1, 2)
    shares = torch.stack([mark.level_shares[cells] for mark, cells in zip(marks, drawn, strict=True)])
    value = torch.stack([mark.value[cells] for mark, cells in zip(marks, drawn, strict=True)])
    return _score_losses(logits, torch.stack([mark.target for mark in marks])) | _map_losses(cams, shares, value)


def train_head(
    network: NativeNetwork,
    marks: Sequence[DescribedMark],
    steps: int,
    seed: int,
    cam_target: CamTarget,
    report: Callable[[int, dict[str, float]], None],
) -> None:
    """The KL loss makes the score. The closed-form maps are differentiable, so they are held to local truth too."""
    rng = np.random.default_rng(seed)
    torch.manual_seed(seed)
    parameters = [*network.evidence.parameters(), *network.head.parameters()]
    matrices, biases = ([parameter for parameter in parameters if parameter.ndim == rank] for rank in (2, 1))
    optimisers = [
        torch.optim.Muon(matrices, weight_decay=_WEIGHT_DECAY, ns_steps=4, adjust_lr_fn="match_rms_adamw"),
        torch.optim.AdamW(biases, weight_decay=0, fused=True),
    ]
    for step in range(steps):
        losses = _losses(network, [marks[row] for row in rng.integers(len(marks), size=BATCH)], cam_target)
        network.zero_grad()
        torch.stack([_WEIGHTS[name] * loss for name, loss in losses.items()]).sum().backward()
        torch.nn.utils.clip_grad_norm_(parameters, 2)
        for optimiser in optimisers:
            optimiser.param_groups[0]["lr"] = _PEAK_RATE * min((step + 1) / 100, 1 - step / steps)
            optimiser.step()
        report(step, {name: loss.item() for name, loss in losses.items()})
