"""The chance that a search finds the mate, given that the finger is enrolled."""

from dataclasses import dataclass

import numpy as np

from workstation.pfqa.fusion import HIGHEST, LOWEST

SAVING_TITLE = "Searches saved against hits lost"


@dataclass(frozen=True)
class HitCurve:
    """Each row of `rows` is a chance and the ends of its 95% interval, at even steps over the fused score's range.

    `hit` says in words what counted as one.
    """

    rows: list[list[float]]
    without_ridges: list[float]
    hit: str = ""

    @staticmethod
    def grid(steps: int) -> np.ndarray:
        return np.linspace(LOWEST, HIGHEST, steps)

    def at(self, fused: np.ndarray, has_ridges: np.ndarray) -> np.ndarray:
        """The chance, low end and high end, along a new first axis."""
        grid, columns = self.grid(len(self.rows)), zip(np.transpose(self.rows), self.without_ridges, strict=True)
        return np.array([np.where(has_ridges, np.interp(fused, grid, curve), bare) for curve, bare in columns])


def in_percent(chance: float) -> str:
    """No log can show that a search is certain or hopeless."""
    if chance < 0.01:
        return "<1%"
    return ">99%" if chance > 0.99 else f"{chance:.0%}"


def chance_in_words(chance: float, low: float, high: float) -> str:
    return f"{in_percent(chance)} ({in_percent(low)} to {in_percent(high)})"
