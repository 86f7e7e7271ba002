"""The native network: the ridge reader, a last convolution that weighs each cell, and the paper's head."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from workstation.core.model_info import ReaderDesign
from workstation.quality.head import Head
from workstation.quality.ridge_reader import FEATURES, Reading, RidgeReader

CELL_FEATURES = FEATURES + 13
EVIDENCE = 32
# Pooling is a sum over the ridge area, so that margins do not count. This keeps the sums near 1.
CELL_WEIGHT = 1 / 256


def _window_mean(maps: Tensor, side: int) -> Tensor:
    """As two matrix products, which is far quicker than pooling with so wide a window."""
    rows, columns = (
        maps.new_full((length, length), 1 / side).triu(-(side // 2)).tril(side // 2) for length in maps.shape[2:]
    )
    return rows @ maps @ columns


def _surroundings(ridge: Tensor, flow: Tensor, sure: Tensor) -> list[Tensor]:
    """A minutia helps a matcher more among others, away from the edge, and where the flow bends round a core."""
    maps = torch.cat([flow, _length(flow), torch.ones_like(ridge), sure], 1) * ridge
    parts = []
    for side in (11, 21):
        mean_flow, strength, area, minutiae = _window_mean(maps, side).split([2, 1, 1, 1], 1)
        parts += [4 * (1 - _length(mean_flow) / (strength + 1e-3)), 2 * area, 10 * minutiae]
    return parts


def _length(flow: Tensor) -> Tensor:
    return (flow.square().sum(1, keepdim=True) + 1e-8).sqrt()


def cell_features(reading: Reading) -> Tensor:
    """What the last convolution sees of each cell, N x H x W x C."""
    minutia = functional.max_pool2d(reading.minutia_logit, 2).sigmoid()
    sure = minutia.pow(3)
    local = torch.cat([sure * 4, reading.clarity], 1)
    nearby = functional.avg_pool2d(functional.avg_pool2d(local, 5, 1, 2), 3, 1, 1) * 3
    ridge = reading.ridge_logit.sigmoid()
    own = reading.features * 0.5, ridge, reading.clarity * 3, minutia * 3, sure * 6, reading.log_zoom * 3
    parts = *own, nearby, *_surroundings(ridge, reading.flow, sure * 6)
    return torch.cat([part.permute(0, 2, 3, 1) for part in parts], 3)


class Evidence(nn.Module):
    """Two 1 x 1 convolutions, written as linear layers so that they can run on the ridge cells alone."""

    def __init__(self) -> None:
        super().__init__()
        self.layers = nn.Sequential(nn.Linear(CELL_FEATURES, 64), nn.ReLU(), nn.Linear(64, EVIDENCE), nn.ReLU())

    def forward(self, features: Tensor) -> Tensor:
        return self.layers(features)


class NativeNetwork(nn.Module):
    """An adapted network keeps its first head as `level_head`, so that a lab's severity does not move the levels."""

    def __init__(self, design: ReaderDesign, adapted: bool = False) -> None:
        super().__init__()
        self.reader = RidgeReader(design)
        self.evidence = Evidence()
        self.target_layer = nn.Identity()  # where Grad-CAM looks: the evidence inside the ridge area
        self.head = Head(EVIDENCE, compress=True)
        self.level_head = Head(EVIDENCE, compress=True) if adapted else None

    @property
    def design(self) -> ReaderDesign:
        return self.reader.design

    def forward(self, image: Tensor, ridge_area: Tensor) -> Tensor:
        """Logits for contrast-normalised images and their ridge areas (N x 1 x H/8 x W/8)."""
        evidence = self.evidence(cell_features(self.reader(image))).permute(0, 3, 1, 2)
        return self.head(self.target_layer(evidence * ridge_area).sum((2, 3)) * CELL_WEIGHT)
