"""Block D: a fitted filter, its decision, and its file."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import final

import numpy as np

from workstation.core.errors import UnreadableFileError
from workstation.core.files import Output
from workstation.core.output_kinds import FILTER
from workstation.pfqa import network_outputs, texture
from workstation.pfqa.possibility import QualityModels

FORMAT, FORMAT_VERSION = "fingermark-pfqa-filter", 1
_MAX_BYTES = 10_000_000


@final
@dataclass(frozen=True)
class Verdict:
    filter_name: str
    filter_sha256: str
    effective: bool
    eq: float
    iq: float
    score: float

    def __str__(self) -> str:
        return f"{'Effective' if self.effective else 'Ineffective'} (EQ {self.eq:.2f}, IQ {self.iq:.2f})"


@dataclass(frozen=True)
class Indicator:
    measure: str
    weight: float
    models: QualityModels


@dataclass(frozen=True)
class Filter:
    """The paper's method has one indicator and a `balance` of a half. `sha256` is the file's."""

    method: str
    indicators: list[Indicator]
    balance: float = 0.5
    name: str = ""
    model_name: str = ""
    model_sha256: str = ""
    fitted_on: str = ""
    sha256: str = ""

    def project(self, measures: Mapping[str, np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
        """EQ and IQ: the indicators' weighted mean, with one side scaled down so that they are equal at `balance`."""
        projections = [indicator.models.project(measures[indicator.measure]) for indicator in self.indicators]
        eq, iq = np.average(projections, 0, [indicator.weight for indicator in self.indicators]) + 1e-12
        larger = max(self.balance, 1 - self.balance)
        return eq * (1 - self.balance) / larger, iq * self.balance / larger

    def scores(self, measures: Mapping[str, np.ndarray]) -> np.ndarray:
        """score_Q. An image is effective from a half upwards."""
        eq, iq = self.project(measures)
        return eq / (eq + iq)

    def verdict(self, measures: Mapping[str, float]) -> Verdict:
        one = {name: np.array(value) for name, value in measures.items()}
        eq, iq = map(float, self.project(one))
        if not measures["ridge area"]:
            eq, iq = 0, 1
        return Verdict(self.name, self.sha256, eq >= iq, eq, iq, eq / (eq + iq))


def write_filter(path: Path, fitted: Filter) -> None:
    content = {"format": FORMAT, "version": FORMAT_VERSION, **asdict(fitted)}
    del content["sha256"]
    Output(path, FILTER).write(json.dumps(content, indent=1, allow_nan=False).encode())


def read_filter(path: Path) -> Filter:
    try:
        if path.stat().st_size > _MAX_BYTES:
            raise ValueError
        data = path.read_bytes()
        content = json.loads(data)
        if content.pop("format") != FORMAT:
            raise ValueError
        if content.pop("version") > FORMAT_VERSION:
            raise UnreadableFileError(f"{path} was made by a newer release of this program.")
        indicators = [
            Indicator(**{**part, "models": QualityModels(**part["models"])}) for part in content.pop("indicators")
        ]
        loaded = Filter(indicators=indicators, **content)
        trial = loaded.scores({name: np.linspace(0, 100, 999) for name in (*texture.NAMES, *network_outputs.NAMES)})
        if not ((trial >= 0) & (trial <= 1)).all():
            raise ValueError
    except OSError as error:
        raise UnreadableFileError(f"Cannot read the filter {path}: {error.strerror}.") from error
    except (ValueError, KeyError, TypeError, AttributeError, ZeroDivisionError) as error:
        raise UnreadableFileError(f"{path} is damaged, or is not a filter of this program.") from error
    return replace(loaded, sha256=hashlib.sha256(data).hexdigest())
