"""Finds a millimetre ruler in a photograph. It only proposes: the examiner confirms the scale."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from numpy.polynomial import Polynomial

from workstation.core.image import pyramid, to_eight_bits, to_grey
from workstation.core.scale import MM_PER_INCH, Scale
from workstation.processing.tick_rows import TickRow, find_tick_rows
from workstation.processing.tick_tracing import Tick, trace_ticks

_LOWEST_PPI, _HIGHEST_PPI = 270, 4400
_LARGEST_SEARCHED = 8_000_000  # pixels: a larger image is searched from half its size down
_LEAST_MILLIMETRES = 11  # ticks: one centimetre, in which the longer one at every fifth is seen three times
_LONGER, _ALIKE, _LEAST_AGREEING = 1.14, 0.14, 0.8
_MOST_SCATTER = 0.06  # of a millimetre
# A ruler in tenths of an inch has the same long and short ticks, but they are no longer than they are far apart.
_SHORTEST_TICK_MM = 1.35
_INCH_DIVISIONS_MM = (2.54, 0.508)  # tenths and fiftieths
_SAME_SCALE, _SAME_AS_RIDGES = 0.1, 0.3  # in the logarithm


@dataclass(frozen=True)
class Ruler:
    """`start` and `end` lie on two of its ticks. `unevenness` is by what share the scale varies along the rulers."""

    start: tuple[float, float]
    end: tuple[float, float]
    millimetres: int
    unevenness: float
    tick_mm: float

    @property
    def scale(self) -> Scale:
        return Scale.from_ruler(self.start, self.end, self.millimetres)


def find_ruler(pixels: np.ndarray, ridge_ppi: float | None = None) -> Ruler | None:
    """The longest one. `ridge_ppi`, a rough scale from the ridges, helps to tell decimal inches from millimetres."""
    found = list(_graduations(to_eight_bits(to_grey(pixels))))
    others = [ruler.scale.ppi for ruler in found]
    metric = [ruler for ruler in found if not _is_in_inches(ruler, others, ridge_ppi)]
    if not metric:
        return None
    best = max(metric, key=lambda ruler: ruler.millimetres)
    arms = [ruler.scale.ppi for ruler in metric if _is_near(ruler.scale.ppi, best.scale.ppi, _SAME_SCALE)]
    return replace(best, unevenness=max(best.unevenness, max(arms) / min(arms) - 1))


def _is_near(one: float, other: float, tolerance: float) -> bool:
    return abs(np.log(one / other)) < tolerance


def _is_in_inches(ruler: Ruler, others: list[float], ridge_ppi: float | None) -> bool:
    ppi = ruler.scale.ppi
    if ruler.tick_mm < _SHORTEST_TICK_MM and not (ridge_ppi and _is_near(ppi, ridge_ppi, _SAME_AS_RIDGES)):
        return True
    for true_ppi in (ppi / division for division in _INCH_DIVISIONS_MM):
        if any(_is_near(true_ppi, other, _SAME_SCALE) for other in others):
            return True
        if ridge_ppi and _is_near(true_ppi, ridge_ppi, _SAME_AS_RIDGES):
            return True
    return False


def _graduations(grey: np.ndarray) -> Iterator[Ruler]:
    steps = pyramid(grey, 128)
    for level in range(int(grey.size > _LARGEST_SEARCHED), len(steps)):
        finer = steps[max(level - 1, 0)]
        for row in find_tick_rows(steps[level]):
            zoom = finer.shape[1] / steps[level].shape[1]
            ticks = trace_ticks(finer, TickRow(_carried(row.place, steps[level], finer), row.pitch * zoom))
            millimetres = _millimetres(ticks, 1) or _millimetres(ticks, 2)
            if millimetres and (ruler := _fitted(millimetres, finer, grey)):
                yield ruler


def _carried(place: complex, source: np.ndarray, target: np.ndarray) -> complex:
    down, across = np.divide(target.shape, source.shape)
    return complex((place.real + 0.5) * across - 0.5, (place.imag + 0.5) * down - 0.5)


def _millimetres(ticks: list[Tick], per_millimetre: int) -> list[Tick]:
    """The plain millimetres, numbered as such, if every fifth is longer and any halves shorter. Inches go by twos."""
    if len(ticks) < _LEAST_MILLIMETRES * per_millimetre:
        return []
    numbers = np.array([tick.number for tick in ticks])
    lengths = np.array([tick.length for tick in ticks]) / per_millimetre
    if len(ticks) < _LEAST_AGREEING * np.ptp(numbers):
        return []
    for phase in range(5 * per_millimetre):
        millimetres, halves = np.divmod(numbers - phase, per_millimetre)
        is_half = halves > 0
        is_fifth, is_plain = ~is_half & (millimetres % 5 == 0), ~is_half & (millimetres % 5 > 0)
        usual = np.median(lengths[is_plain])
        if is_fifth.sum() < 3:
            continue
        is_alike = np.abs(lengths / usual - 1) < _ALIKE
        checks = is_alike[is_plain], lengths[is_fifth] > _LONGER * usual, lengths[is_half] < usual / _LONGER
        if all(check.sum() >= _LEAST_AGREEING * len(check) for check in checks):
            return [
                replace(ticks[n], number=int(millimetres[n]), length=lengths[n])
                for n in np.flatnonzero(is_plain & is_alike)
            ]
    return []


def _fitted(ticks: list[Tick], traced: np.ndarray, original: np.ndarray) -> Ruler | None:
    """From ticks of one length. A curve, since under perspective they crowd towards one end."""
    numbers = np.array([tick.number for tick in ticks])
    middles = np.array([_carried(tick.middle, traced, original) for tick in ticks])
    step, origin = np.polyfit(numbers, middles, 1)
    along = ((middles - origin) / step).real
    curve = Polynomial.fit(numbers, along, 2)
    if np.std(along - curve(numbers)) > _MOST_SCATTER or not _LOWEST_PPI <= abs(step) * MM_PER_INCH <= _HIGHEST_PPI:
        return None
    ends = numbers[[0, -1]]
    start, end = (origin + step * curve(ends)).tolist()
    unevenness = float(np.ptp(curve.deriv()(ends)))
    return Ruler(
        (start.real, start.imag),
        (end.real, end.imag),
        int(np.ptp(ends)),
        unevenness,
        float(np.mean([tick.length for tick in ticks])),
    )
