"""A model, loaded onto a device and ready to assess."""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import torch

from workstation.core.errors import ModelError
from workstation.core.model_info import ModelInfo
from workstation.quality.devices import choose_device
from workstation.quality.library import find_model, first_model
from workstation.quality.model_file import read_model
from workstation.quality.native import NativeNetwork
from workstation.quality.resnet import PaperNetwork
from workstation.quality.tile_reader import TileReader

Network = NativeNetwork | PaperNetwork


@dataclass(frozen=True, eq=False)
class Model:
    """`reader` finds the ridge area and minutiae: a native network's own, or else model 1.0's."""

    info: ModelInfo
    network: Network
    reader: TileReader
    device: torch.device
    path: Path


def load_network(path: Path) -> tuple[ModelInfo, Network]:
    info, design, weights, _ = read_model(path)
    is_adapted = "level_head.output.bias" in weights
    network = NativeNetwork(design, is_adapted) if info.architecture == "native" else PaperNetwork()
    try:
        network.load_state_dict({name: torch.tensor(values) for name, values in weights.items()})
    except RuntimeError as error:
        raise ModelError(f"{path} does not hold the weights of a {info.architecture} network.") from error
    return info, network.eval()


def load_model(name_or_path: str | Path | None = None, device: str | None = None) -> Model:
    return _current(find_model(name_or_path), choose_device(device))


def _current(path: Path, device: torch.device) -> Model:
    return _load(path.resolve(), path.stat().st_mtime_ns, device)


@lru_cache(maxsize=4)
def _load(path: Path, _changed: int, device: torch.device) -> Model:
    info, network = load_network(path)
    if isinstance(network, NativeNetwork):
        reader = TileReader(network.reader, in_batches=device.type != "cpu")
    else:
        reader = _current(first_model(), device).reader
    return Model(info, ready_to_run(network, device), reader, device, path)


def ready_to_run(network: Network, device: torch.device) -> Network:
    """Faster, with the same outputs, but no longer fit for training."""
    (network.reader if isinstance(network, NativeNetwork) else network).fold_normalisation()
    network.to(device, memory_format=torch.channels_last).requires_grad_(False)  # type: ignore[call-overload]
    if device.type == "cuda":
        torch.backends.cudnn.allow_tf32 = False  # so that a GPU gives the CPU's scores
    return network
