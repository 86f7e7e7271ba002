"""PyTorch files from elsewhere: the paper's authors' checkpoint, and ImageNet weights. No code in them is run."""

import hashlib
from pathlib import Path
from typing import Any

import safetensors.torch
import torch

from workstation.core.errors import ModelError
from workstation.core.model_info import ModelInfo
from workstation.quality.model_file import MAX_BYTES, write_model
from workstation.quality.resnet import PaperNetwork

_AUTHORS_LAYERS = {
    "encoder.fc.0.": "head.hidden.0.",
    "encoder.fc.2.": "head.hidden.1.",
    "output.out_layer.0.": "head.output.",
}


def _tensors(path: Path) -> Any:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise ValueError
        if path.suffix == ".safetensors":
            return safetensors.torch.load_file(path)
        return torch.load(path, "cpu", weights_only=True)
    except Exception as error:  # the unpickler has no error of its own for a foreign file
        raise ModelError(f"{path} is missing or damaged, is no model, or holds code, which is never run.") from error


def convert_authors_checkpoint(path: Path, output: Path) -> None:
    stored, network, weights = _tensors(path), PaperNetwork(), {}
    try:
        for name, values in stored["model_state_dict"].items():
            prefix = next((old for old in _AUTHORS_LAYERS if name.startswith(old)), "")
            weights[_AUTHORS_LAYERS.get(prefix, "") + name.removeprefix(prefix)] = values
        network.load_state_dict(weights)
    except (KeyError, TypeError, AttributeError, IndexError, RuntimeError) as error:
        raise ModelError(f"{path} is neither a model of this program nor a pAFQA ResNet-34 checkpoint.") from error
    info = ModelInfo(
        name=path.stem,
        version="imported",
        architecture="resnet34",
        basis="Imported in the layout of the pAFQA authors' checkpoint, which predicts examiners' scores.",
        limits="This program cannot confirm how it was trained. Validate it before use.",
        data=f"Converted from {path.name} (SHA-256 {hashlib.sha256(path.read_bytes()).hexdigest()}).",
    )
    write_model(output, network, info)


def start_from_imagenet(network: PaperNetwork, source: str) -> None:
    """`source` is a file of torchvision's ResNet-34 weights, or "download": the program's only use of the network."""
    from torchvision.models import ResNet34_Weights

    try:
        stored = (
            ResNet34_Weights.IMAGENET1K_V1.get_state_dict(check_hash=True)
            if source == "download"
            else _tensors(Path(source))
        )
    except (OSError, RuntimeError) as error:
        raise ModelError(f"The ImageNet weights cannot be downloaded ({error}). Give a local file instead.") from error
    try:
        weights = {name: values for name, values in stored.items() if not name.startswith("fc.")}
        network.encoder.load_state_dict({**weights, "conv1.weight": weights["conv1.weight"].sum(1, keepdim=True)})
    except (KeyError, AttributeError, RuntimeError) as error:
        raise ModelError(f"{source} does not hold the weights of a ResNet-34.") from error
