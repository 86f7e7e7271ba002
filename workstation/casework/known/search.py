"""What a search of one mark found. It ranks prints to look at, and concludes nothing."""

from dataclasses import dataclass

from workstation.casework.analysis import Stamp
from workstation.casework.known.prints import KnownPrint

CAUTION = "A rank is not a conclusion. A print that is low or missing here may still be the source."


@dataclass(frozen=True)
class Ranked:
    known: KnownPrint
    score: float
    stands_out: bool


@dataclass(frozen=True)
class Search:
    """`shortfall` says why the mark could not be searched. It `is_current` until the mark or the prints change."""

    stamp: Stamp
    prints: int
    candidates: tuple[Ranked, ...]
    shortfall: str
    is_current: bool

    @property
    def has_one_standing_out(self) -> bool:
        return any(candidate.stands_out for candidate in self.candidates)

    def __str__(self) -> str:
        count = sum(candidate.stands_out for candidate in self.candidates)
        searched = f"{self.prints:,} prints" if self.prints > 1 else "1 print"
        if self.shortfall:
            found = f"The mark could not be searched. {self.shortfall}"
        elif not self.prints:
            found = "There was no known print to search."
        elif count:
            verb = "stands" if count == 1 else "stand"
            found = f"Of {searched}, {count} {verb} out from what other fingers score."
        else:
            found = f"Of {searched}, none stands out from what other fingers score. That excludes nobody."
        return found if self.is_current else f"{found} The mark or the prints have changed since: search again."
