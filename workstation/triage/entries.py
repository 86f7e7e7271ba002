"""One mark of a backlog: a few words and numbers, and no pixels, so that many thousands take little room."""

from dataclasses import dataclass, replace
from pathlib import PurePath
from typing import Literal

from workstation.casework.verification import State
from workstation.core.assessment import NO_RIDGE_DETAIL
from workstation.pfqa.filter import Verdict

Status = Literal["ok", "no_ridge_detail", "withheld", "error"]
VALUES_DIFFER = "differ"


@dataclass(frozen=True, slots=True)
class Entry:
    """`case` and `mark` are None for an image in a folder. A withheld or failed one has no figures.

    `value` is the examiner's own decision, or else that of the others whom they may see.
    """

    file: str
    name: str
    status: Status
    index: int = 0
    sha256: str | None = None
    message: str | None = None
    quality: float | None = None
    hit_probability: float | None = None
    hit_interval: tuple[float, float] | None = None
    model: str | None = None
    model_sha256: str | None = None
    case: str | None = None
    case_name: str = ""
    mark: int | None = None
    exhibit: str = ""
    value: str = ""
    state: State | None = None

    def assessed(self, quality: float | None, model: str, model_sha256: str, verdict: Verdict | None) -> "Entry":
        return replace(
            self,
            status="ok" if quality else "no_ridge_detail",
            message=None if quality else NO_RIDGE_DETAIL,
            quality=quality and round(quality, 3),
            hit_probability=verdict.hit_probability if verdict else None,
            hit_interval=verdict.hit_interval if verdict else None,
            model=model,
            model_sha256=model_sha256,
        )

    @property
    def is_ranked(self) -> bool:
        return self.status in ("ok", "no_ridge_detail")

    @property
    def source(self) -> str:
        return self.case or self.file

    @property
    def place(self) -> str:
        """Its case's number or name, or its folder as it was given."""
        return self.case_name or str(PurePath(self.source).parent)

    @property
    def percent(self) -> float:
        """The chance of a hit, rounded so that 0.58 is not under a cut-off of 58."""
        return round(100 * (self.hit_probability or 0), 6)
