"""The paper's head, which turns pooled features into a distribution, and its loss."""

from torch import Tensor, nn
from torch.nn import functional

from workstation.core.levels import BINS
from workstation.core.model_info import CamTarget

_WIDTH = 256
_LEAK = 0.01


class Head(nn.Module):
    """256, 256 and 100 neurons. `compress` takes log(1 + x) first, for sums that grow with a mark's area."""

    def __init__(self, features: int, compress: bool = False) -> None:
        super().__init__()
        self.compress = compress
        self.hidden = nn.ModuleList([nn.Linear(features, _WIDTH), nn.Linear(_WIDTH, _WIDTH)])
        self.output = nn.Linear(_WIDTH, BINS)

    def forward(self, pooled: Tensor) -> Tensor:
        return self._run(pooled)[0]

    def _run(self, pooled: Tensor) -> tuple[Tensor, list[Tensor]]:
        x = pooled.log1p() if self.compress else pooled
        slopes = []
        for layer in self.hidden:
            x = functional.leaky_relu(layer(x), _LEAK)
            slopes.append((x > 0).float().clamp_(min=_LEAK))
        return self.output(x), slopes

    def with_jacobian(self, pooled: Tensor, target: CamTarget) -> tuple[Tensor, Tensor]:
        """The logits (N x 100), and each target output's gradient with respect to `pooled` (N x 100 x C)."""
        logits, slopes = self._run(pooled)
        first, second = (layer.get_parameter("weight") for layer in self.hidden)
        if first.shape[1] < BINS:  # multiply from the narrower end
            jacobian = self.output.weight @ (slopes[1][..., None] * (second @ (slopes[0][..., None] * first)))
        else:
            jacobian = (((self.output.weight * slopes[1][:, None]) @ second) * slopes[0][:, None]) @ first
        if self.compress:
            jacobian = jacobian / (1 + pooled[:, None])
        if target != "logit":
            probabilities = logits.softmax(1)[..., None]
            jacobian = jacobian - (probabilities * jacobian).sum(1, keepdim=True)
            if target == "probability":
                jacobian = jacobian * probabilities
        return logits, jacobian


def kl_loss(logits: Tensor, targets: Tensor) -> Tensor:
    """Equation 3."""
    return functional.kl_div(logits.log_softmax(1), targets, reduction="batchmean")
