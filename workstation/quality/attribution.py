"""All 100 Grad-CAMs from one forward pass (pAFQA, sections 3.4 and 3.5).

After global pooling, an output's gradient is the same in every cell of the last convolutional layer:
a row of the head's Jacobian. So the maps are one matrix product.
"""

import torch
from torch import Tensor, nn

from workstation.core.levels import BINS, BINS_PER_LEVEL, LEVEL_COUNT
from workstation.core.model_info import CamTarget
from workstation.quality.head import Head


def grad_cams(head: Head, cells: Tensor, cell_weight: float, target: CamTarget) -> tuple[Tensor, Tensor]:
    """From one mark's cells (cells x C), pooled as `cell_weight` times their sum: logits, and maps (cells x 100)."""
    logits, jacobian = head.with_jacobian(cells.sum(0, keepdim=True) * cell_weight, target)
    return logits[0], (cells @ (jacobian[0].T * cell_weight)).relu_()


def group_by_level(cams: Tensor) -> Tensor:
    """Sums the last axis from 100 scores to 5 levels."""
    return cams.unflatten(-1, (LEVEL_COUNT, BINS_PER_LEVEL)).sum(-1)


def captum_cams(network: nn.Module, layer: nn.Module, inputs: tuple[Tensor, ...], target: CamTarget) -> Tensor:
    """The same maps (cells x 100) as the paper made them, one by one: the check on the closed form."""
    from captum.attr import LayerGradCam

    def outputs(*arguments: Tensor) -> Tensor:
        logits = network(*arguments)
        return {"logit": logits, "probability": logits.softmax(1), "log_probability": logits.log_softmax(1)}[target]

    method = LayerGradCam(outputs, layer)
    cams = [method.attribute(inputs[0], score, inputs[1:], relu_attributions=True) for score in range(BINS)]
    return torch.stack([cam.detach().flatten() for cam in cams], 1)
