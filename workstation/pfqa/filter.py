"""Block D: a fitted filter, its decision, and its file."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any, final

import numpy as np

from workstation.core.errors import UnreadableFileError
from workstation.core.files import Output
from workstation.core.output_kinds import FILTER
from workstation.pfqa import measuring
from workstation.pfqa.chance import HitCurve, chance_in_words
from workstation.pfqa.fusion import FUSED_SCORE, Term, fused_score
from workstation.pfqa.possibility import QualityModels

FORMAT, FORMAT_VERSION = "fingermark-pfqa-filter", 2
_MAX_BYTES = 10_000_000


@final
@dataclass(frozen=True)
class Verdict:
    """`hit_interval` is the 95% interval of `hit_probability`. A filter of format 1 gives neither."""

    filter_name: str
    filter_sha256: str
    effective: bool
    eq: float
    iq: float
    score: float
    hit_probability: float | None = None
    hit_interval: tuple[float, float] | None = None

    def __str__(self) -> str:
        words = "Effective (among those to keep)" if self.effective else "Ineffective (among those to set aside)"
        if self.hit_probability is None or self.hit_interval is None:
            return words
        chance = chance_in_words(self.hit_probability, *self.hit_interval)
        return f"{words}; chance of a hit {chance}, if the finger is enrolled"


@dataclass(frozen=True)
class Indicator:
    measure: str
    weight: float
    models: QualityModels


@dataclass(frozen=True)
class Filter:
    """The paper's method has one indicator and a `balance` of a half. `sha256` is the file's.

    `terms` make the fused score, which the fused method's indicator and every `hit_curve` read.
    """

    method: str
    indicators: list[Indicator]
    balance: float = 0.5
    name: str = ""
    model_name: str = ""
    model_sha256: str = ""
    fitted_on: str = ""
    sha256: str = ""
    terms: list[Term] = field(default_factory=list)
    hit_curve: HitCurve | None = None

    @property
    def _needed(self) -> set[str]:
        return {*(one.measure for one in self.indicators), *(term.measure for term in self.terms)} - {FUSED_SCORE}

    @property
    def reads_only_quality(self) -> bool:
        return self._needed == {"quality"}

    @property
    def reads_pixels(self) -> bool:
        """Whether it needs more than an assessment."""
        return not self._needed.isdisjoint(measuring.FROM_PIXELS)

    def project(self, measures: Mapping[str, np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
        """EQ and IQ: the indicators' weighted mean, with one side scaled down so that they are equal at `balance`."""
        if self.terms:
            measures = {**measures, FUSED_SCORE: fused_score(self.terms, measures)}
        projections = [indicator.models.project(measures[indicator.measure]) for indicator in self.indicators]
        eq, iq = np.average(projections, 0, [indicator.weight for indicator in self.indicators]) + 1e-12
        larger = max(self.balance, 1 - self.balance)
        return eq * (1 - self.balance) / larger, iq * self.balance / larger

    def scores(self, measures: Mapping[str, np.ndarray]) -> np.ndarray:
        """score_Q. An image is effective from a half upwards."""
        eq, iq = self.project(measures)
        return eq / (eq + iq)

    def chances(self, measures: Mapping[str, np.ndarray]) -> np.ndarray:
        """The chance of a hit, its low end and its high end, along a new first axis."""
        assert self.hit_curve
        return self.hit_curve.at(fused_score(self.terms, measures), measures["ridge area"] > 0)

    def verdict(self, measures: Mapping[str, float]) -> Verdict:
        one = {name: np.array(value) for name, value in measures.items()}
        eq, iq = map(float, self.project(one))
        if not measures["ridge area"]:
            eq, iq = 0, 1
        verdict = Verdict(self.name, self.sha256, eq >= iq, eq, iq, eq / (eq + iq))
        if not self.hit_curve:
            return verdict
        chance, low, high = self.chances(one).round(6).tolist()
        return replace(verdict, hit_probability=chance, hit_interval=(low, high))


def write_filter(path: Path, fitted: Filter) -> None:
    content = {"format": FORMAT, "version": FORMAT_VERSION, **asdict(fitted)}
    del content["sha256"]
    Output(path, FILTER).write(json.dumps(content, indent=1, allow_nan=False).encode())


def _from_json(content: dict[str, Any]) -> Filter:
    indicators = [Indicator(**{**one, "models": QualityModels(**one["models"])}) for one in content.pop("indicators")]
    terms = [Term(**one) for one in content.pop("terms", ())]
    curve = content.pop("hit_curve", None)
    return Filter(indicators=indicators, terms=terms, hit_curve=curve and HitCurve(**curve), **content)


def _gives_shares(loaded: Filter) -> bool:
    trial = {name: np.linspace(0, 100, 999) for name in measuring.NAMES}
    results = [loaded.scores(trial), *(loaded.chances(trial) if loaded.hit_curve else ())]
    return all(((values >= 0) & (values <= 1)).all() for values in results)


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
        loaded = _from_json(content)
        if not _gives_shares(loaded):
            raise ValueError
    except OSError as error:
        raise UnreadableFileError(f"Cannot read the filter {path}: {error.strerror}.") from error
    except (ValueError, KeyError, TypeError, AttributeError, ZeroDivisionError) as error:
        raise UnreadableFileError(f"{path} is damaged, or is not a filter of this program.") from error
    return replace(loaded, sha256=hashlib.sha256(data).hexdigest())
