"""Follows a row of ticks one by one, and measures each. Points are x + iy; lengths are in pitches."""

from dataclasses import dataclass
from statistics import median

import cv2
import numpy as np

from workstation.processing.tick_rows import TickRow

_ALONG, _ACROSS = 12, 6  # samples to a pitch
_SURVEY_LENGTH, _SURVEY_WIDTH = 6, 5  # on either side
_LONGEST_TICK, _SHORTEST_TICK = 16, 0.6
_SEARCH, _WANDER = 4, 2  # samples: how far a tick may lie from where it is due, and lean from there
_END_OF_TICK, _FAINTEST_TICK, _OTHER_GROUND = 0.45, 0.4, 0.3  # of the contrast
_MOST_MISSES, _MOST_TICKS = 4, 1000
_REMEMBERED = 10  # ticks
_MOST_STRAY = 0.2


@dataclass(frozen=True)
class Tick:
    """`place` is where the row's middle line crosses it, and `middle` is its own. `ground` is the tone beside it."""

    number: int
    place: complex
    middle: complex
    length: float
    contrast: float
    ground: float


def trace_ticks(grey: np.ndarray, row: TickRow) -> list[Tick]:
    """In their order. Any that could not be seen are left out, and the rest keep their numbers."""
    row, polarity = _settled(grey, row)
    first = _measured(grey, 0, row.place, row.pitch, row.pitch, polarity)
    if not first:
        return []
    backward = _followed(grey, first, row.pitch, -1, polarity)
    return [*reversed(backward), first, *_followed(grey, first, row.pitch, 1, polarity)]


def _patch(grey: np.ndarray, centre: complex, pitch: complex, length: int, width: int) -> np.ndarray:
    """With the ticks upright, and `length` and `width` pitches on either side of `centre`."""
    along, across, corner = pitch / _ALONG, 1j * pitch / _ACROSS, centre - pitch * (length + 1j * width)
    matrix = np.array([[along.real, across.real, corner.real], [along.imag, across.imag, corner.imag]])
    size = 2 * length * _ALONG + 1, 2 * width * _ACROSS + 1
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(grey, matrix, size, flags=flags, borderMode=cv2.BORDER_REPLICATE).astype(np.float32)


def _settled(grey: np.ndarray, row: TickRow) -> tuple[TickRow, int]:
    """The row with its place on a tick and its pitch exact, and 1 if ticks are dark or -1 if they are light."""
    patch = _patch(grey, row.place, row.pitch, _SURVEY_LENGTH, _SURVEY_WIDTH)
    along = np.arange(patch.shape[1]) / _ALONG - _SURVEY_LENGTH
    rates = np.linspace(0.85, 1.15, 61)
    probes = np.exp(-2j * np.pi * np.outer(along, rates)) * np.hanning(len(along))[:, None]
    waves = (patch - patch.mean(1, keepdims=True)) @ probes
    strength = cv2.GaussianBlur(np.abs(waves), (1, 0), 0, sigmaY=_ACROSS / 2)
    line, rate = np.unravel_index(strength.argmax(), strength.shape)
    near = waves[max(line - _ACROSS, 0) : line + _ACROSS + 1, rate]
    lean = np.angle(np.vdot(near[:-1], near[1:])) * _ACROSS / (2 * np.pi)
    tones = patch[line] - patch[line].mean()
    polarity = 1 if (tones**3).sum() < 0 else -1  # ticks are narrower than their gaps
    shift = -np.angle(-polarity * waves[line, rate]) / (2 * np.pi * rates[rate])
    wave = rates[rate] + 1j * lean
    place = row.place + row.pitch * (shift + 1j * (line / _ACROSS - _SURVEY_WIDTH))
    return TickRow(place, row.pitch / wave.conjugate()), polarity


def _measured(
    grey: np.ndarray, number: int, due: complex, pitch: complex, upright: complex, polarity: int
) -> Tick | None:
    """`upright` is square to the ticks, as `pitch` is not under perspective."""
    square = upright * abs(pitch) / abs(upright)
    ink = -polarity * _patch(grey, due, square, 1, _LONGEST_TICK)
    line = len(ink) // 2
    profile = ink[line - 1 : line + 2].mean(0)
    column = _ALONG - _SEARCH + int(profile[_ALONG - _SEARCH : _ALONG + _SEARCH + 1].argmax())
    left, right = ink[:, column - _ALONG // 2 : column], ink[:, column + 1 : column + _ALONG // 2 + 1]
    grounds = np.maximum(left.min(1), right.min(1))
    contrasts = ink[:, column - _WANDER : column + _WANDER + 1].max(1) - grounds
    contrast, ground = (float(values[line - 1 : line + 2].mean()) for values in (contrasts, grounds))
    is_off_ruler = np.abs(left.min(1) + right.min(1) - 2 * ground) > 2 * _OTHER_GROUND * contrast
    ends = np.flatnonzero((contrasts <= _END_OF_TICK * contrast) | is_off_ruler)
    before, after = ends[ends <= line], ends[ends >= line]
    if not (len(before) and len(after)) or after[0] - before[-1] - 1 < _SHORTEST_TICK * _ACROSS:
        return None
    body = np.maximum(profile[column - _SEARCH : column + _SEARCH + 1] - (profile[column] - 0.6 * contrast), 0)
    centre = column + body @ np.arange(-_SEARCH, _SEARCH + 1) / body.sum()
    place = due + square * (centre / _ALONG - 1)
    middle = place + 1j * square * ((before[-1] + after[0]) / 2 - line) / _ACROSS
    return Tick(number, place, middle, (after[0] - before[-1] - 1) / _ACROSS, contrast, ground)


def _belongs(tick: Tick, recent: list[Tick]) -> bool:
    contrast = median(one.contrast for one in recent)
    return tick.contrast > _FAINTEST_TICK * contrast and abs(tick.ground - recent[-1].ground) < _OTHER_GROUND * contrast


def _is_lost(ticks: list[Tick], number: int) -> bool:
    recent = ticks[-_REMEMBERED:]
    return abs(number - recent[0].number) + 1 - len(recent) >= _MOST_MISSES


def _followed(grey: np.ndarray, first: Tick, upright: complex, way: int, polarity: int) -> list[Tick]:
    ticks, pitch, anchor, number = [first], upright, first.place, 0
    while abs(number) < _MOST_TICKS and not _is_lost(ticks, number):
        number += way
        anchor += way * pitch
        tick = _measured(grey, number, anchor, pitch, upright, polarity)
        recent = ticks[-_REMEMBERED:]
        if not tick or not _belongs(tick, recent) or abs(tick.place - anchor) > _MOST_STRAY * abs(pitch):
            continue
        ticks.append(tick)
        steps = ((tick.place - recent[0].place) / upright).real / (number - recent[0].number)
        pitch = upright * steps if len(recent) > 2 else pitch
        # Only the shortest ticks have their middles where all the others pass.
        is_short = len(recent) > 2 and tick.length < 1.2 * min(one.length for one in recent)
        anchor = (tick.place + tick.middle) / 2 if is_short else tick.place
    return ticks[1:]
