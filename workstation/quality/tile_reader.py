"""The ridge reader on its device, giving plain arrays."""

import torch
from torch import Tensor

from workstation.quality.batching import Batches, Outputs
from workstation.quality.native import cell_features
from workstation.quality.ridge_reader import RidgeReader

_MAPS = ("clarity", "flow", "dark_ridge_logit", "minutia_logit", "direction", "dark_ending_logit")


class TileReader:
    """Called with one `network_input`, from any thread. Channels come last in what it returns."""

    def __init__(self, network: RidgeReader, in_batches: bool = False) -> None:
        self._network = network
        self.design = network.design
        self._batches = Batches(self._read_all) if in_batches else None

    def __call__(self, image: Tensor) -> Outputs:
        if self._batches:
            return self._batches.read(image)
        return {name: stacked[0] for name, stacked in self._read_all(image).items()}

    @torch.inference_mode()
    def _read_all(self, images: Tensor) -> Outputs:
        reading = self._network(images.to(self._network.outputs.weight.device))
        maps = {"ridge": reading.ridge_logit.sigmoid(), **{name: getattr(reading, name) for name in _MAPS}}
        outputs = {name: values.permute(0, 2, 3, 1).squeeze(3) for name, values in maps.items()}
        return {name: values.cpu().numpy() for name, values in {**outputs, "features": cell_features(reading)}.items()}
