"""What matching needs to know of an image's ridges."""

from dataclasses import dataclass, replace

import numpy as np

CELL = 8  # pixels at 500 ppi
# The channels of a cell, each a signed byte.
FLOW_COSINE, FLOW_SINE, CLARITY, SPACING = range(4)
FULL = 127
# The columns of a minutia.
X, Y, ANGLE, CONFIDENCE, KIND = range(5)


@dataclass(frozen=True, eq=False)
class Ridges:
    """A grid over the ridge area at 500 ppi, and the minutiae on it, unsure ones too.

    The grid's top left corner lies at `origin` in the original, which has `zoom` pixels for each at 500 ppi.

    `cells` is rows x columns x 4, times `FULL`, and all zero outside the ridge area. The flow is the cosine and sine
    of twice the ridge orientation, shortened where ridges are doubtful. Spacing is the logarithm of its ratio to the
    usual one.

    A row of `minutiae` has x and y in pixels from the grid's corner, the angle in degrees, the confidence, and
    its kind: 1 for an ending, -1 for a bifurcation.
    """

    origin: tuple[float, float]
    zoom: tuple[float, float]
    cells: np.ndarray
    minutiae: np.ndarray

    def moved(self, right: float, down: float) -> "Ridges":
        return replace(self, origin=(self.origin[0] + right, self.origin[1] + down))
