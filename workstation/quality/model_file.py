"""Model files: safetensors, with a description and a checksum in the header. Reading one runs no code from it."""

import hashlib
import json
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, get_args

import numpy as np
import safetensors
import safetensors.numpy

from workstation.core.errors import ModelError
from workstation.core.files import replacing
from workstation.core.model_info import Architecture, CamTarget, ModelInfo, ReaderDesign

if TYPE_CHECKING:
    from workstation.quality.model import Network

FORMAT_VERSION = 2
MAX_BYTES = 500_000_000
_MOST_WIDE_BLOCKS = 8
_KEY = "fingermark"
_TRAINED_ON = "trained_on."
Weights = dict[str, np.ndarray]


class StoredModel(NamedTuple):
    """`trained_on` has the hashes of a lab's training images. Shipped models, and files of format 1, have none."""

    info: ModelInfo
    design: ReaderDesign
    weights: Weights
    trained_on: Weights


def _checksum(description: dict[str, Any], weights: Weights) -> str:
    digest = hashlib.sha256(json.dumps(description, sort_keys=True).encode())
    for name, values in sorted(weights.items()):
        digest.update(f"{name} {values.dtype} {values.shape}".encode())
        digest.update(values.tobytes())
    return digest.hexdigest()


def write_model(path: Path, network: "Network", info: ModelInfo, trained_on: Weights | None = None) -> None:
    weights = {name: values.cpu().contiguous().numpy() for name, values in network.state_dict().items()}
    weights |= {_TRAINED_ON + name: values for name, values in (trained_on or {}).items()}
    description = asdict(info) | {"reader": asdict(network.design)}
    del description["sha256"]
    header = {"format": FORMAT_VERSION, "model": description, "content_sha256": _checksum(description, weights)}
    with replacing(path) as unfinished:
        unfinished.write_bytes(safetensors.numpy.save(weights, {_KEY: json.dumps(header)}))


def is_model_file(path: Path) -> bool:
    """A safetensors file has its JSON header after eight bytes of length."""
    with path.open("rb") as file:
        return file.read(9)[8:] == b"{"


def read_model(path: Path) -> StoredModel:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise ModelError(f"{path} is larger than any model ({MAX_BYTES // 10**6} MB).")
        data = path.read_bytes()
        weights = safetensors.numpy.load(data)
        header = json.loads(json.loads(data[8 : 8 + int.from_bytes(data[:8], "little")])["__metadata__"][_KEY])
        if header["format"] > FORMAT_VERSION:
            raise ModelError(f"{path} was made by a newer release of this program.")
        if header["content_sha256"] != _checksum(header["model"], weights):
            raise ModelError(f"{path} is damaged: its content does not match its checksum.")
        design = ReaderDesign(**header["model"].pop("reader", {}))
        info = ModelInfo(**header["model"])
    except OSError as error:
        raise ModelError(f"Cannot read the model {path}: {error.strerror}.") from error
    except (safetensors.SafetensorError, KeyError, TypeError, ValueError) as error:
        raise ModelError(f"{path} is damaged, or is not a model of this program.") from error
    is_known = info.architecture in get_args(Architecture) and info.cam_target in get_args(CamTarget)
    if not is_known or design.wide_blocks not in range(_MOST_WIDE_BLOCKS + 1):
        raise ModelError(f"{path} holds a kind of network that this release does not know.")
    if not all(np.isfinite(values).all() for values in weights.values()):
        raise ModelError(f"{path} is damaged: some of its weights are not numbers.")
    recorded = [name for name in weights if name.startswith(_TRAINED_ON)]
    trained_on = {name.removeprefix(_TRAINED_ON): weights.pop(name) for name in recorded}
    return StoredModel(replace(info, sha256=hashlib.sha256(data).hexdigest()), design, weights, trained_on)
