"""The lab's two cut-offs, and the advice that follows from them."""

import json
from dataclasses import asdict, dataclass, replace
from enum import StrEnum
from pathlib import Path
from typing import Literal

from workstation.core.errors import UsageError, WorkstationError
from workstation.core.files import write_whole
from workstation.core.levels import SERIES_COLOURS
from workstation.core.paths import user_folder
from workstation.core.progress import now

Basis = Literal["chance", "score"]


class Advice(StrEnum):
    SEARCH = "search as it is"
    MARK_UP = "mark up first"
    DECIDE = "examiner to decide"


ADVICE_COLOURS = dict(zip(Advice, (SERIES_COLOURS[2], SERIES_COLOURS[4], SERIES_COLOURS[7]), strict=True))


@dataclass(frozen=True)
class Bands:
    """Both cut-offs run from 0 to 100: a chance in percent, or a quality score. `set_on` is empty until kept."""

    search_from: float
    mark_up_from: float
    set_by: str = ""
    set_on: str = ""

    def __post_init__(self) -> None:
        if not 0 <= self.mark_up_from <= self.search_from <= 100:
            raise UsageError("The cut-offs run from 0 to 100, and that for searching cannot be the lower one.")

    @property
    def origin(self) -> str:
        if not self.set_on:
            return "The lab has not adopted these bands."
        return (
            f"The bands were set by {self.set_by} on {self.set_on}."
            if self.set_by
            else f"The bands were set on {self.set_on}."
        )

    def advice(self, figure: float) -> Advice:
        if figure >= self.search_from:
            return Advice.SEARCH
        return Advice.MARK_UP if figure >= self.mark_up_from else Advice.DECIDE

    def range_in_words(self, advice: Advice, basis: Basis) -> str:
        unit = "%" if basis == "chance" else ""
        upper, lower = f"{self.search_from:g}{unit}", f"{self.mark_up_from:g}{unit}"
        ranges = f"From {upper}", f"{lower} to {upper}", f"Under {lower}"
        return dict(zip(Advice, ranges, strict=True))[advice]


STARTING_BANDS: dict[Basis, Bands] = {"chance": Bands(60, 20), "score": Bands(60, 20)}


def _file(basis: Basis) -> Path:
    return user_folder() / f"bands-by-{basis}.json"


def load_bands(basis: Basis) -> Bands:
    try:
        return Bands(**json.loads(_file(basis).read_bytes()))
    except FileNotFoundError:
        return STARTING_BANDS[basis]
    except (OSError, ValueError, TypeError, UsageError) as error:
        raise WorkstationError(f"The bands in {_file(basis)} cannot be read. Mend or delete that file.") from error


def keep_bands(basis: Basis, bands: Bands, examiner: str) -> Bands:
    kept = replace(bands, set_by=examiner, set_on=now()[:10])
    write_whole(_file(basis), json.dumps(asdict(kept), indent=1).encode(), make_folder=True)
    return kept
