"""Holds a validation's figures to the criteria that the lab set."""

from collections.abc import Mapping

from trainer.evaluation.statistics import Estimate
from trainer.evaluation.verdicts import FEWEST_GROUPS
from trainer.evaluation.wording import with_interval
from trainer.lab.labelled import Labelled
from workstation.core.criteria import Criteria
from workstation.quality.validations import Check

FEWEST_TO_PASS = 20


def checks_of(criteria: Criteria, agreement: Mapping[str, Estimate], labelled: Labelled) -> list[Check]:
    """A log's scores are only ranks within it, so points of error are judged only where people have scored."""
    images, groups = len(labelled.samples), len(set(labelled.groups))
    rank, error = agreement["spearman"], agreement["mae"]
    checks = [
        Check(
            f"At least {FEWEST_TO_PASS} images of {FEWEST_GROUPS} subjects or fingers",
            f"{images:,} images of {groups:,} subjects or fingers",
            images >= FEWEST_TO_PASS and groups >= FEWEST_GROUPS,
        ),
        Check(
            f"Rank agreement with the graders of at least {criteria.min_rank_agreement:g}",
            with_interval(rank),
            rank["low"] is not None and rank["low"] >= criteria.min_rank_agreement,
        ),
    ]
    if labelled.has_examiners:
        checks.append(
            Check(
                f"An average error of at most {criteria.max_error:g} points",
                with_interval(error),
                error["high"] is not None and error["high"] <= criteria.max_error,
            )
        )
    return checks
