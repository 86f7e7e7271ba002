"""The three ways to learn from a lab's labels, behind one interface."""

import copy
import uuid
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

import cv2
import numpy as np
import torch
from torch import Tensor, nn

from trainer.lab.calibration import Calibration
from workstation.core.image import MarkImage, resized, to_eight_bits
from workstation.core.scale import STANDARD_PPI, Scale
from workstation.quality.assess import assess_image
from workstation.quality.attribution import grad_cams, group_by_level
from workstation.quality.head import kl_loss
from workstation.quality.model import Model, Network
from workstation.quality.native import CELL_WEIGHT, NativeNetwork, cell_features
from workstation.quality.resnet import SIDE, on_white_square
from workstation.quality.ridge_field import network_input
from workstation.quality.scaling import read_image
from workstation.quality.scoring import region_rows

NO_RIDGES = "no ridge detail was found"


class Learner(Protocol):
    """`prepare` reads an image once, and gives its scale too. `forward` gives a batch's outputs, and any added loss."""

    epochs: int
    batch: int
    learning_rate: float

    def prepare(self, image: MarkImage, scale: Scale | None) -> tuple[Any, Scale | None]: ...

    def begin(self, network: Any, inputs: Sequence[Any], targets: np.ndarray) -> list[nn.Parameter]: ...

    def forward(
        self, network: Any, inputs: Sequence[Any], rng: np.random.Generator | None
    ) -> tuple[Tensor, Tensor | float]: ...


def _keep_levels(network: NativeNetwork) -> None:
    network.level_head = (network.level_head or copy.deepcopy(network.head)).requires_grad_(False)


class Adapting:
    """Only the head learns. A few hundred scores are too few for its 100,000 weights, so it also follows the
    start model's ranking, recalibrated to the lab, on made-up marks that are parts and sums of the lab's."""

    epochs, batch, learning_rate = 60, 32, 1e-3
    _MADE_UP, _MADE_UP_WEIGHT = 128, 4.0

    def __init__(self, start: Model) -> None:
        assert isinstance(start.network, NativeNetwork)
        self._start, self._network = start, start.network

    @torch.inference_mode()
    def prepare(self, image: MarkImage, scale: Scale | None) -> tuple[Tensor | str, Scale | None]:
        """The pooled evidence of the best region."""
        scale, trial = read_image(self._start.reader, image, scale)
        cells = [torch.from_numpy(trial.field.features[rows]) for rows in region_rows(trial.field, trial.regions)]
        if not cells:
            return NO_RIDGES, scale
        pooled = (
            torch.stack([self._network.evidence(part.to(self._start.device)).sum(0) for part in cells]) * CELL_WEIGHT
        )
        return pooled[int(self._start_scores(pooled).argmax())], scale

    @torch.no_grad()
    def _start_scores(self, pooled: Tensor) -> np.ndarray:
        return self._network.head(pooled).softmax(1).cpu().numpy() @ np.arange(1, 101)

    def begin(self, network: NativeNetwork, inputs: Sequence[Tensor], targets: np.ndarray) -> list[nn.Parameter]:
        _keep_levels(network)
        self._seen = torch.stack(list(inputs))
        self._calibration = Calibration.fitted(self._start_scores(self._seen), targets)
        return list(network.head.parameters())

    def forward(
        self, network: NativeNetwork, inputs: Sequence[Tensor], rng: np.random.Generator | None
    ) -> tuple[Tensor, Tensor | float]:
        outputs = network.head(torch.stack(list(inputs)))
        if not rng or outputs.shape[1] == 1:
            return outputs, 0
        shares = np.exp(rng.normal(-0.3, 0.8, (self._MADE_UP, 1, 1))) * rng.dirichlet((0.5, 0.5), (self._MADE_UP, 1))
        pairs = self._seen[torch.from_numpy(rng.integers(len(self._seen), size=(self._MADE_UP, 2)))]
        made_up = (torch.from_numpy(shares).float().to(pairs.device) @ pairs)[:, 0]
        targets = torch.from_numpy(self._calibration.targets(self._start_scores(made_up))).float().to(pairs.device)
        return outputs, self._MADE_UP_WEIGHT * kl_loss(network.head(made_up), targets)


class FullNative:
    """Every weight learns. Ridge area, minutiae and levels are held to what the start model says."""

    epochs, batch, learning_rate = 12, 8, 2e-4
    _MARGIN, _HOLDING = 24, 3.0

    def __init__(self, start: Model) -> None:
        assert isinstance(start.network, NativeNetwork)
        self._start, self._network = start, start.network

    def prepare(self, image: MarkImage, scale: Scale | None) -> tuple[np.ndarray | str, Scale | None]:
        """The best region at 500 ppi."""
        assessment = assess_image(self._start, image, scale)
        if not assessment.regions or not assessment.scale:
            return NO_RIDGES, assessment.scale
        zoom, (x, y, width, height) = STANDARD_PPI / assessment.scale.ppi, assessment.regions[0].box
        margin = round(self._MARGIN / zoom)
        part = image.pixels[max(y - margin, 0) : y + height + margin, max(x - margin, 0) : x + width + margin]
        return to_eight_bits(resized(assessment.grey_as_read(part), zoom)).copy(), assessment.scale

    def begin(self, network: NativeNetwork, inputs: Sequence[np.ndarray], targets: np.ndarray) -> list[nn.Parameter]:
        _keep_levels(network)
        return [*network.reader.parameters(), *network.evidence.parameters(), *network.head.parameters()]

    def _read(self, network: NativeNetwork, image: Tensor, area: Tensor | None) -> tuple[Tensor, Tensor, list[Tensor]]:
        reading = network.reader(image)
        if area is None:
            area = reading.ridge_logit[0, 0] >= reading.ridge_logit.max().clamp(max=0)
        evidence = network.evidence(cell_features(reading)[0][area]).float()
        levels = group_by_level(
            grad_cams(network.level_head or network.head, evidence, CELL_WEIGHT, self._start.info.cam_target)[1]
        )
        return evidence, area, [*reading[1:], 3 * levels / (levels.sum(1, keepdim=True) + 1e-6)]

    def forward(
        self, network: NativeNetwork, inputs: Sequence[np.ndarray], rng: np.random.Generator | None
    ) -> tuple[Tensor, Tensor | float]:
        network.eval()  # one image at a time is too few for new batch statistics
        pooled, drift = [], []
        for grey in inputs:
            shown = np.rot90(grey, int(rng.integers(4)))[:: rng.choice((-1, 1))] if rng else grey
            image = network_input(np.ascontiguousarray(shown)).to(self._start.device)
            with torch.no_grad():
                _, area, before = self._read(self._network, image, None)
            evidence, _, after = self._read(network, image, area)
            pooled.append(evidence.sum(0) * CELL_WEIGHT)
            drift += [(new - old).square().mean() for new, old in zip(after, before, strict=True)]
        return network.head(torch.stack(pooled)), self._HOLDING * torch.stack(drift).sum() / len(inputs)


@dataclass
class PaperTraining:
    """Section 4 of the paper. Prepared images wait in `folder`, so that memory does not limit their number."""

    start: Model
    folder: Path
    epochs: int = 40
    batch: int = 8
    learning_rate: float = 1e-4

    def prepare(self, image: MarkImage, scale: Scale | None) -> tuple[Path, Scale | None]:
        path = self.folder / f"{uuid.uuid4()}.npy"
        assessment = assess_image(self.start, image, scale)
        np.save(path, on_white_square(assessment.grey_as_read(image.pixels))[0])
        return path, assessment.scale

    def begin(self, network: Network, inputs: Sequence[Path], targets: np.ndarray) -> list[nn.Parameter]:
        return list(network.parameters())

    def forward(
        self, network: Network, inputs: Sequence[Path], rng: np.random.Generator | None
    ) -> tuple[Tensor, Tensor | float]:
        images = [augmented(np.load(path), rng) if rng else np.load(path) for path in inputs]
        return network(torch.from_numpy(np.stack(images))[:, None].to(self.start.device) / 255), 0


def augmented(image: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Flipped either way, turned by up to 90 degrees and shifted by up to 5%."""
    flipped = np.ascontiguousarray(image[:: rng.choice((-1, 1)), :: rng.choice((-1, 1))])
    matrix = cv2.getRotationMatrix2D((SIDE / 2, SIDE / 2), rng.uniform(-90, 90), 1)
    matrix[:, 2] += rng.uniform(-0.05, 0.05, 2) * SIDE
    return cv2.warpAffine(flipped, matrix, (SIDE, SIDE), borderValue=255)
