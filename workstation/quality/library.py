"""The models that this installation knows by name, and which of them is active. Nothing here loads torch."""

import getpass
import json
import re
from pathlib import Path
from typing import Any

from workstation.core.errors import ModelError, UsageError
from workstation.core.files import Output, write_whole
from workstation.core.model_info import ModelInfo
from workstation.core.output_kinds import MODEL
from workstation.core.paths import resource, user_folder
from workstation.core.progress import now
from workstation.core.settings import load_settings
from workstation.quality.model_file import read_model

SHIPPED_NAME = "fingermark-native"
FIRST_NAME = "fingermark-native-1.0"
SHIPPED_NAMES = (SHIPPED_NAME, FIRST_NAME)
ENDING = ".safetensors"


def shipped_model() -> Path:
    return resource("models", SHIPPED_NAME + ENDING)


def first_model() -> Path:
    """Model 1.0 stays in every release: ResNet models read ridges with it, and older filters were fitted with it."""
    return resource("models", FIRST_NAME + ENDING)


def _folder() -> Path:
    return user_folder() / "models"


def installed_models() -> dict[str, Path]:
    own = {path.stem: path for path in sorted(_folder().glob(f"*{ENDING}"))}
    return {SHIPPED_NAME: shipped_model(), FIRST_NAME: first_model(), **own}


def describe_installed() -> tuple[dict[str, ModelInfo], list[str]]:
    """Also returns a message for each one that is damaged."""
    described, failures = {}, []
    for name, path in installed_models().items():
        try:
            described[name] = read_model(path).info
        except ModelError as error:
            failures.append(str(error))
    return described, failures


def find_model(name_or_path: str | Path | None = None) -> Path:
    """By default the active model."""
    name = str(name_or_path or active_name())
    if found := installed_models().get(name):
        return found
    if not name_or_path:
        raise ModelError(f"The active model, '{name}', is missing. Activate another one.")
    if Path(name).is_file():
        return Path(name)
    raise UsageError(f"There is no model named '{name}', and no such file.")


def install(path: Path) -> str:
    """Copies a model file in, unless it is there already, and returns the name that it goes by."""
    info = read_model(path).info
    data, installed = path.read_bytes(), installed_models()
    for name, other in installed.items():
        if other.stat().st_size == len(data) and other.read_bytes() == data:
            return name
    name = re.sub(r"[^\w-]+", "-", info.name).strip("-")[:60] or "model"
    if name.casefold() in map(str.casefold, installed):
        name += f"-{info.sha256[:8]}"
    write_whole(_folder() / f"{name}{ENDING}", data, make_folder=True)
    return name


def export(name_or_path: str | Path, output: Path) -> None:
    model = find_model(name_or_path)
    Output(output, MODEL, [model, *installed_models().values()]).write(model.read_bytes())


def installed_name(name_or_path: str | Path) -> str:
    path = find_model(name_or_path).resolve()
    name = next((name for name, other in installed_models().items() if other.resolve() == path), None)
    if not name:
        raise UsageError(f"{name_or_path} is not an installed model.")
    return name


def remove(name_or_path: str | Path) -> None:
    name = installed_name(name_or_path)
    if name in SHIPPED_NAMES:
        raise ModelError("A shipped model cannot be removed.")
    if name == active_name():
        raise ModelError(f"'{name}' is the active model. Activate another one first.")
    installed_models()[name].unlink()


def activations() -> list[dict[str, Any]]:
    """Who activated which model and when, oldest first. Those of release 0.1.0 have no `reason`."""
    try:
        return list(json.loads((_folder() / "activations.json").read_bytes()))
    except FileNotFoundError:
        return []
    except (OSError, ValueError, TypeError) as error:
        raise ModelError(f"The list of activations in {_folder()} cannot be read.") from error


def active_name() -> str:
    history = activations()
    return str(history[-1]["name"]) if history else SHIPPED_NAME


def previous_name() -> str | None:
    """The model to go back to."""
    earlier = [SHIPPED_NAME, *(entry["name"] for entry in activations())]
    return next((name for name in reversed(earlier) if name != earlier[-1] and name in installed_models()), None)


def activate(name_or_path: str | Path, reason: str = "") -> str:
    path = find_model(name_or_path)
    name, who = install(path), load_settings().examiner or getpass.getuser()
    entry = {"time": now(), "who": who, "name": name, "sha256": read_model(path).info.sha256, "reason": reason.strip()}
    write_whole(_folder() / "activations.json", json.dumps([*activations(), entry], indent=1).encode(), True)
    return name


def keep_by_hash(path: Path) -> ModelInfo:
    """Keeps a copy that outlives removal and upgrades, for a filter that must always run this model."""
    info = read_model(path).info
    write_whole(_folder() / "kept" / f"{info.sha256}{ENDING}", path.read_bytes(), make_folder=True)
    return info


def find_by_hash(name: str, sha256: str) -> Path:
    for path in (_folder() / "kept" / f"{sha256}{ENDING}", *installed_models().values()):
        try:
            if read_model(path).info.sha256 == sha256:
                return path
        except ModelError:
            continue
    raise ModelError(f"The model '{name}' (SHA-256 {sha256}) is needed, but is not installed. Import it.")
