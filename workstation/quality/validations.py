"""A lab's validations of its models. They are kept beside the models, by SHA-256, so that no model file changes."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Self

from workstation.core.errors import ModelError, UnreadableFileError
from workstation.core.files import write_whole
from workstation.core.findings import Table
from workstation.core.model_info import ModelInfo
from workstation.core.paths import user_folder

NOT_VALIDATED = "It has not been validated on casework."


@dataclass(frozen=True)
class Check:
    criterion: str
    measured: str
    passed: bool


@dataclass(frozen=True)
class Validation:
    """`criteria_set` is a time before any image was read. `on_other_marks` is whether their hashes proved it."""

    model: str
    model_sha256: str
    lab: str
    operator: str
    criteria_set: str
    images: int
    on_other_marks: bool
    checks: Sequence[Check]

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        model, sha256, lab, operator, time = (
            str(stored[key]) for key in ("model", "model_sha256", "lab", "operator", "criteria_set")
        )
        if len(bytes.fromhex(sha256)) != 32 or not stored["checks"]:
            raise ValueError("A validation has a model's hash, and criteria.")
        checks = [Check(str(one["criterion"]), str(one["measured"]), one["passed"] is True) for one in stored["checks"]]
        return cls(model, sha256, lab, operator, time, int(stored["images"]), stored["on_other_marks"] is True, checks)

    def to_json(self) -> dict[str, Any]:
        return {**asdict(self), "passed": self.passed}

    @property
    def passed(self) -> bool:
        return all(check.passed for check in self.checks)

    def criteria_table(self) -> Table:
        rows = [[check.criterion, check.measured, "Pass" if check.passed else "Fail"] for check in self.checks]
        explanation = "A figure passes only if its whole 95% interval, in brackets, keeps to the limit."
        return Table("Acceptance criteria, set beforehand", ["Criterion", "Measured", "Result"], rows, explanation)

    def in_words(self) -> str:
        who = ", ".join(filter(None, [self.operator, self.lab])) or "nobody named"
        setting = f"on {self.criteria_set[:10]}, on {self.images:,} images ({who})"
        if not self.passed:
            return f"{NOT_VALIDATED} It failed a validation {setting}."
        if not self.on_other_marks:
            return (
                f"It passed a validation {setting}. The model does not record its training images, so nothing"
                " confirms that those were other marks."
            )
        return f"It passed a validation {setting}. It was trained on none of them."


def _file(model_sha256: str, which: str) -> Path:
    return user_folder() / "models" / "validations" / f"{model_sha256}-{which}.json"


def _read(file: Path) -> list[Validation]:
    try:
        return list(map(Validation.from_json, json.loads(file.read_bytes())))
    except FileNotFoundError:
        return []
    except (OSError, ValueError, TypeError, KeyError) as error:
        raise ModelError(f"The validations in {file} cannot be read. Mend or delete that file.") from error


def _append(validation: Validation, which: str) -> None:
    file = _file(validation.model_sha256, which)
    listed = [one.to_json() for one in (*_read(file), validation)]
    write_whole(file, json.dumps(listed, indent=1).encode(), make_folder=True)


def runs_of(model: ModelInfo) -> list[Validation]:
    """Every one made under this account, attached or not, so that criteria cannot quietly be tried until they pass."""
    return _read(_file(model.sha256, "runs"))


def note_run(validation: Validation) -> None:
    _append(validation, "runs")


def attach(validation: Validation) -> str:
    """The one attached last counts, whether it passed or failed. Returns what to tell the user."""
    _append(validation, "attached")
    return f"Results and reports of {validation.model} now say: {validation.in_words()}"


def read_result(path: Path) -> Validation:
    """From what `validate --json` wrote."""
    try:
        [record] = json.loads(path.read_bytes())
        return Validation.from_json(record["validation"])
    except OSError as error:
        raise UnreadableFileError(f"Cannot read {path}: {error.strerror}.") from error
    except (ValueError, TypeError, KeyError) as error:
        raise UnreadableFileError(
            f"{path} is not the JSON result of a validation with acceptance criteria. Validate the model again."
        ) from error


def standing_of(model: ModelInfo) -> str:
    """Whether it has been validated. A damaged list must not keep an examiner from a result."""
    try:
        attached = _read(_file(model.sha256, "attached"))
    except ModelError:
        return f"{NOT_VALIDATED} Its list of validations is damaged."
    return attached[-1].in_words() if attached else NOT_VALIDATED


def is_validated(model: ModelInfo) -> bool:
    return not standing_of(model).startswith(NOT_VALIDATED)


def limits_of(model: ModelInfo) -> str:
    """The model's own limits, ending in how it stands today."""
    return f"{model.limits.replace(NOT_VALIDATED, '').strip()} {standing_of(model)}".strip()
