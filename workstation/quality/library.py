"""The models that this installation knows by name."""

from pathlib import Path

from workstation.core.errors import UsageError
from workstation.core.paths import resource

SHIPPED_NAME = "fingermark-native"
ENDING = ".safetensors"


def shipped_model() -> Path:
    return resource("models", SHIPPED_NAME + ENDING)


def find_model(name_or_path: str | Path | None) -> Path:
    if name_or_path in (None, SHIPPED_NAME):
        return shipped_model()
    if name_or_path and Path(name_or_path).is_file():
        return Path(name_or_path)
    raise UsageError(f"There is no model named '{name_or_path}', and no such file.")
