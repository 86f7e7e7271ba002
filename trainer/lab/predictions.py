"""A model's scores of labelled images, for measuring and for plotting."""

from collections.abc import Mapping

import numpy as np

from trainer.evaluation.wording import DIAGONAL
from trainer.lab.labelled import Labelled
from workstation.core.assessment import Assessment
from workstation.core.distribution import SCORES, target_distribution
from workstation.core.findings import Chart, Series

REFUSAL_NOTE = "An image with no ridge detail counts as a score of about 1."
_REFUSED = target_distribution([1.0], 3.0)


def distribution_of(assessment: Assessment) -> np.ndarray:
    return _REFUSED if assessment.distribution is None else assessment.distribution


def scatter(labelled: Labelled, predicted: Mapping[str, np.ndarray]) -> list[Chart]:
    """None, if every mark is withheld."""
    shown, means = labelled.shown, labelled.means[labelled.shown].tolist()
    if not means:
        return []
    dots = [Series(name, means, (found[shown] @ SCORES).tolist(), "dots") for name, found in predicted.items()]
    explanation = "Each dot is an image. On the line, model and graders agree; above it, the model is more generous."
    return [Chart("Model against graders", "Graders' mean score", "Model's score", [*dots, DIAGONAL], explanation)]
