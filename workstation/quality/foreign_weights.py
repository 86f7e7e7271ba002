"""PyTorch files from elsewhere: the paper's authors' checkpoint, and ImageNet weights. No code in them is run."""

import hashlib
from pathlib import Path
from typing import Any

import safetensors.torch
import torch

from workstation.core.errors import ModelError
from workstation.core.model_info import ModelInfo
from workstation.core.paths import user_folder
from workstation.quality.model_file import MAX_BYTES, write_model
from workstation.quality.resnet import PaperNetwork

_IMAGENET_URL = "https://huggingface.co/timm/resnet34.tv_in1k/resolve/main/model.safetensors"  # torchvision's weights
_IMAGENET_SHA256 = "0bb82595a564991a9d424708b33f5d843f5aaed7f6c0886ff10849ff97022235"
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


def _downloaded() -> Path:
    path = user_folder() / "imagenet-resnet34.safetensors"
    try:
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            torch.hub.download_url_to_file(_IMAGENET_URL, str(path), _IMAGENET_SHA256, progress=False)
    except (OSError, RuntimeError) as error:
        raise ModelError(f"The ImageNet weights cannot be downloaded ({error}). Give a local file instead.") from error
    return path


def start_from_imagenet(network: PaperNetwork, source: str) -> None:
    """`source` is a file of torchvision's ResNet-34 weights, or "download": the program's only use of the network."""
    stored = _tensors(_downloaded() if source == "download" else Path(source))
    try:
        weights = {name: values for name, values in stored.items() if not name.startswith("fc.")}
        network.encoder.load_state_dict({**weights, "conv1.weight": weights["conv1.weight"].sum(1, keepdim=True)})
    except (KeyError, AttributeError, RuntimeError) as error:
        raise ModelError(f"{source} does not hold the weights of a ResNet-34.") from error
