"""Who has been shown what. Whether an opinion is blind follows from this alone."""

from dataclasses import dataclass
from typing import Literal

from workstation.core.maps import Box

Cause = Literal["reveal", "score", "signature", "quick look", "unblind", "not blind"]


@dataclass(frozen=True)
class Disclosure:
    """The model's result or other people's work was shown for `box` of an image, or else for all of it.

    Without an `examiner` it was shown to whoever uses `account`, and without either to everyone.
    One that is stored on the case, not on a mark, covers every mark up to `last_mark`.
    """

    examiner: str
    account: str
    time: str
    cause: Cause
    box: Box | None = None
    last_mark: int = 0

    def reached(self, examiner: str, account: str) -> bool:
        if self.examiner:
            return self.examiner.casefold() == examiner.casefold()
        return self.account in ("", account)

    def covers(self, box: Box) -> bool:
        """Any part of it."""
        return self.box is None or self.box.overlaps(box)

    def opens(self, box: Box) -> bool:
        """A quick look spoils blindness, but gives no right to see what the case holds."""
        return self.cause != "quick look" and self.box in (None, box)
