"""Everyone's scores, for retraining and validation. An import contract keeps this from any other use."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from workstation.casework.marks import Mark
from workstation.casework.view import View


@dataclass(frozen=True)
class Scored:
    """`mark` is as its scorer has it, with their processing.

    While it `is_withheld` from whoever trains, it may be learned from, but no score of it may be shown.
    """

    mark: Mark
    is_withheld: bool


def scored_marks(view: View) -> Iterator[Scored]:
    for mark in view.marks():
        for examiner, stamps in mark.score_stamps.items():
            if stamps:
                yield Scored(replace(mark, examiner=examiner), is_withheld=not mark.is_open)
