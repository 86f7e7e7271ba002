"""The acceptance criteria of a validation."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Criteria:
    """What a lab asks of a model. `max_error` is in points of the scale."""

    min_rank_agreement: float = 0.7
    max_error: float = 10
