"""How the colours of an image change from pixel to pixel, at the spacing of ridges.

Each block keeps 3 x 3 matrices from which the edges under any mix of the log channels follow as a quadratic form,
so that hundreds of mixes can be judged without making their images.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from workstation.core.channel_mix import logarithms
from workstation.core.maps import Box

BLOCK = 16  # pixels at 500 ppi
GREY = np.array([0.3, 0.59, 0.11], np.float32)
_ROUNDING_NOISE = 1e-6  # the edge energy that 8 bits leave in a flat channel
_ROUNDS = 3
_QUIET_BLOCK = 0.3  # of the median energy: keeps empty blocks from counting for most


def _under(matrices: np.ndarray, weights: np.ndarray) -> np.ndarray:
    return matrices.reshape(*matrices.shape[:-2], 9) @ np.outer(weights, weights).ravel()


def _unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / (np.hypot(vectors[..., :1], vectors[..., 1:]) + 1e-6)


@dataclass(frozen=True, eq=False)
class ColourEdges:
    """`energy` is rows x columns x 3 x 3. `flow` has two such matrices, for the doubled orientation of the lines.

    `colour` is each block's mean.
    """

    energy: np.ndarray
    flow: np.ndarray
    colour: np.ndarray

    @classmethod
    def of(cls, rgb: np.ndarray, white: float) -> "ColourEdges":
        """From an image at 500 ppi with sides of at least `BLOCK`."""
        rows, columns = (side // BLOCK for side in rgb.shape[:2])
        half = logarithms(cv2.pyrDown(rgb[: rows * BLOCK, : columns * BLOCK]), white)
        colour = cv2.resize(half, (columns, rows), interpolation=cv2.INTER_AREA)
        half -= cv2.blur(half, (5, 5))
        slopes = cv2.merge([cv2.Sobel(half, -1, 1, 0, scale=1 / 8), cv2.Sobel(half, -1, 0, 1, scale=-1 / 8)])
        side = BLOCK // 2
        blocks = slopes.reshape(rows, side, columns, side, 6).swapaxes(1, 2).reshape(rows, columns, -1, 6)
        products = (blocks.swapaxes(2, 3) @ blocks).reshape(rows, columns, 36) / side**2
        products = cv2.GaussianBlur(products, (3, 3), 0.7).reshape(rows, columns, 6, 6)
        across, down, both = products[..., :3, :3], products[..., 3:, 3:], products[..., :3, 3:]
        energy = across + down + np.eye(3, dtype=np.float32) * _ROUNDING_NOISE
        return cls(energy, np.stack([down - across, -both - both.swapaxes(2, 3)], 2), colour)

    @property
    def shape(self) -> tuple[int, ...]:
        return self.energy.shape[:-2]

    def part(self, blocks: Box | np.ndarray) -> "ColourEdges":
        """The blocks in a box, or those that a mask picks."""
        index = blocks.slices if isinstance(blocks, Box) else blocks
        return ColourEdges(self.energy[index], self.flow[index], self.colour[index])

    def lines(self, weights: np.ndarray) -> np.ndarray:
        """For each block under one mix, the doubled orientation, whose length is 1 for flawless parallel lines."""
        return _under(self.flow, weights) / _under(self.energy, weights)[..., None]

    def agreement(self, weights: np.ndarray, flow: np.ndarray) -> float:
        """How well the lines under a mix follow `flow`, from -1 to 1."""
        return float((self.lines(weights) * _unit(flow)).sum(-1).mean())

    def sharpened(self, weights: np.ndarray, flow: np.ndarray | None = None) -> np.ndarray:
        """The mix that changes most across the ridges and least along them, where only printing and noise change.

        Without a known `flow`, it follows the lines that `weights` show. Its tones run the same way as grey's.
        """
        energy, flows = self.energy.reshape(-1, 9).astype(float), self.flow.reshape(-1, 9).astype(float)
        for _ in range(_ROUNDS):
            strength = _under(self.energy, weights).ravel()
            shares = 1 / (strength + _QUIET_BLOCK * np.median(strength))
            followed = (self.lines(weights) if flow is None else _unit(flow)).reshape(-1, 2)
            shares *= np.square(followed).sum(1) + 1e-6
            whole = (shares @ energy).reshape(3, 3)
            signal = ((shares[:, None] * _unit(followed)).ravel() @ flows).reshape(3, 3)
            whitening = np.linalg.inv(np.linalg.cholesky(whole))
            weights = np.linalg.eigh(whitening @ signal @ whitening.T)[1][:, -1] @ whitening
            weights = np.copysign(1, weights @ whole @ GREY) * weights / np.abs(weights).max()
        return weights.astype(np.float32)
