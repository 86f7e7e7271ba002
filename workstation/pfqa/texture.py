"""Block B: the skeleton, its overlapping blocks, and 16 x 19 co-occurrence attributes of each. At 500 ppi."""

from functools import cache

import cv2
import numpy as np

from workstation.pfqa.possibility import specificity, to_possibility
from workstation.quality.contrast import local_mean

BLOCK, STEP = 32, 16
BINS = 32
# Rows down and columns right: four distances at 0, 45, 90 and 135 degrees.
OFFSETS = [(d * down, d * right) for d in (1, 2, 3, 4) for down, right in ((0, 1), (-1, 1), (-1, 0), (-1, -1))]
STATISTICS = (
    *("angular second moment", "contrast", "correlation", "variance", "homogeneity", "sum average", "sum variance"),
    *("sum entropy", "entropy", "difference variance", "difference entropy", "information measure 1"),
    *("information measure 2", "autocorrelation", "cluster shade", "cluster prominence", "dissimilarity"),
    *("maximum probability", "mean"),
)
NAMES = [f"{offset}_{statistic}" for offset in range(1, 17) for statistic in range(1, 20)]
_DENSEST_SKELETON = 0.25


def describe_attribute(name: str) -> str:
    offset, statistic = (int(part) - 1 for part in name.split("_"))
    return f"{name}: {STATISTICS[statistic]} at {offset // 4 + 1} px, {offset % 4 * 45}°"


def foreground(grey: np.ndarray) -> np.ndarray:
    """Where the image varies at the scale of ridges."""
    detail = grey - local_mean(grey, 11)
    energy = cv2.sqrt(np.maximum(local_mean(detail * detail, 15), 0))
    return energy > 0.25 * np.percentile(energy[::4, ::4], 95) + 1e-3


def skeleton(grey: np.ndarray) -> np.ndarray:
    from skimage.morphology import skeletonize

    return skeletonize((cv2.GaussianBlur(grey, (5, 5), 1) < local_mean(grey, 11)) & foreground(grey))


def _block_sums(integral: np.ndarray, top: int, left: int, height: int, width: int) -> np.ndarray:
    """Over the same window in every block."""
    rows, columns = ((side - 1 - BLOCK) // STEP + 1 for side in integral.shape)

    def corner(y: int, x: int) -> np.ndarray:
        return integral[y::STEP, x::STEP][:rows, :columns]

    return (
        corner(top + height, left + width) - corner(top, left + width) - corner(top + height, left) + corner(top, left)
    )


def co_occurrences(lines: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """With two grey levels a symmetric matrix is two numbers: the share of line pixels, and of pairs of them.

    Both are offsets x block rows x block columns.
    """
    ones = np.ascontiguousarray(lines, np.uint8)
    total, shares, pairs = cv2.integral(ones), [], []
    for down, right in OFFSETS:
        top = max(-down, 0)
        left = max(-right, 0)
        height = BLOCK - abs(down)
        width = BLOCK - abs(right)
        both = cv2.integral(ones & np.roll(ones, (-down, -right), (0, 1)))
        first, second = (_block_sums(total, top + down * k, left + right * k, height, width) for k in (0, 1))
        shares.append((first + second) / (2 * height * width))
        pairs.append(_block_sums(both, top, left, height, width) / (height * width))
    return np.array(shares), np.array(pairs)


def _entropy(*shares: np.ndarray) -> np.ndarray:
    return -np.sum([share * np.log(np.maximum(share, 1e-12)) for share in shares], 0)


def statistics(mean: np.ndarray, both: np.ndarray) -> np.ndarray:
    """The 19 statistics along a new second axis, with grey levels 0 and 1 and natural logarithms."""
    mixed = mean - both
    neither, variance = 1 - both - 2 * mixed, mean * (1 - mean)
    entropy, marginal = _entropy(neither, mixed, mixed, both), _entropy(mean, 1 - mean)
    information = np.maximum(2 * marginal - entropy, 0)

    def cluster(power: int) -> np.ndarray:
        return neither * (-2 * mean) ** power + 2 * mixed * (1 - 2 * mean) ** power + both * (2 - 2 * mean) ** power

    columns = (
        neither**2 + 2 * mixed**2 + both**2,
        2 * mixed,
        np.where(variance > 0, (both - mean**2) / np.maximum(variance, 1e-12), 1),
        variance,
        1 - mixed,
        2 * mean,
        cluster(2),
        _entropy(neither, 2 * mixed, both),
        entropy,
        2 * mixed * (1 - 2 * mixed),
        _entropy(2 * mixed, 1 - 2 * mixed),
        -information / np.maximum(marginal, 1e-12),
        np.sqrt(1 - np.exp(-2 * information)),
        both,
        cluster(3),
        cluster(4),
        2 * mixed,
        np.maximum(np.maximum(neither, mixed), both),
        mean,
    )
    return np.stack(columns, 1)


@cache
def _domains() -> tuple[np.ndarray, np.ndarray]:
    """The least and the most that each statistic can be on a skeleton."""
    mean, paired = np.meshgrid(np.linspace(0.001, _DENSEST_SKELETON, 50), np.linspace(0, 1, 50))
    values = statistics(mean.ravel(), (mean * paired).ravel())
    return values.min(0)[:, None], values.max(0)[:, None]


def texture_quality(grey: np.ndarray) -> np.ndarray:
    """SpQM for each of `NAMES`: the specificity of the attribute's possibility distribution over the blocks."""
    padded = np.pad(grey.astype(np.float32), [(0, max(BLOCK - side, 0)) for side in grey.shape], "edge")
    mean, both = (part.reshape(len(OFFSETS), -1) for part in co_occurrences(skeleton(padded)))
    ridged = mean[0] > 0.03
    if not ridged.any():
        return np.zeros(len(NAMES))
    low, high = _domains()
    bins = ((statistics(mean[:, ridged], both[:, ridged]) - low) / (high - low) * BINS).astype(int).clip(0, BINS - 1)
    slots = bins.reshape(len(NAMES), -1) + np.arange(len(NAMES))[:, None] * BINS
    return specificity(to_possibility(np.bincount(slots.ravel(), minlength=len(NAMES) * BINS).reshape(-1, BINS)))
