"""Compares marks with prints, by their minutiae, ridge flow and ridge spacing. A score only ranks candidates."""

from workstation.matching.comparison import LOWEST_SCORE, Comparison, compare, score_prints, standing_out
from workstation.matching.template import Template, make_template

__all__ = ["LOWEST_SCORE", "Comparison", "Template", "compare", "make_template", "score_prints", "standing_out"]
