"""Finds the prints on a scanned card, and their fingers where the card is laid out as a ten-print form."""

import math
from collections.abc import Iterator, Sequence

import cv2
import numpy as np

from workstation.casework.known.alignment import centre_of
from workstation.core.assessment import Assessment
from workstation.core.maps import Box

# In millimetres. A form's box for a rolled print is 41 by 38, and a print may run over it by a joint.
_LARGEST_PRINT = (42, 51)
_LEAST_WIDTH_BESIDE_A_CUT = 18
_SMALLEST_AREA = 130
_MARGIN = 1
_FINGERS_IN_A_ROW = 5
_SCRAP_SHARE = 0.4  # of a usual print's area


def _trimmed(levels: np.ndarray, box: Box) -> Box:
    return Box(*cv2.boundingRect(np.ascontiguousarray(levels[box.slices]))).moved(box.x, box.y)


def _cut_apart(levels: np.ndarray, box: Box, per_mm: float) -> Iterator[Box]:
    """Rolled prints often touch. What is too large to be one is cut where its ridges are fewest and poorest."""
    is_too_wide, is_too_tall = np.greater(box[2:], np.multiply(_LARGEST_PRINT, per_mm))
    if not (is_too_wide or is_too_tall):
        yield box
        return
    profile, margin = levels[box.slices].sum(1 if is_too_tall else 0), round(_LEAST_WIDTH_BESIDE_A_CUT * per_mm)
    cut = margin + int(profile[margin:-margin].argmin())
    if is_too_tall:
        parts = box._replace(height=cut), box._replace(y=box.y + cut, height=box.height - cut)
    else:
        parts = box._replace(width=cut), box._replace(x=box.x + cut, width=box.width - cut)
    for part in parts:
        yield from _cut_apart(levels, _trimmed(levels, part), per_mm)


def _in_rows(boxes: Sequence[Box]) -> list[list[Box]]:
    """As a page is read. A box begins a new row if its centre lies below the row's first box."""
    rows: list[list[Box]] = []
    for box in sorted(boxes, key=lambda box: box.y + box.height / 2):
        if not rows or box.y + box.height / 2 > rows[-1][0].y + rows[-1][0].height:
            rows.append([])
        rows[-1].append(box)
    return [sorted(row) for row in rows]


def around(boxes: Sequence[Box], margin: float, size: tuple[int, int]) -> Box:
    """The box that holds them all, within an image of `size`."""
    left, top = np.min([box[:2] for box in boxes], 0) - round(margin)
    right, bottom = np.max([np.add(box[:2], box[2:]) for box in boxes], 0) + round(margin)
    (left, top), (right, bottom) = np.clip([(left, top), (right, bottom)], 0, size).tolist()
    return Box(left, top, right - left, bottom - top)


def _as_ten_print_form(boxes: Sequence[Box]) -> list[tuple[list[Box], int]]:
    """It begins with the right hand's five in a row, thumb first, and then the left's. Any other layout gives nothing.

    A scrap among them, such as a second joint, goes with the nearest finger. The plain impressions below stay together.
    """
    areas = {box: box.width * box.height for box in boxes}
    usual = np.median(sorted(areas.values())[-2 * _FINGERS_IN_A_ROW :])
    rows = _in_rows([box for box in boxes if areas[box] >= _SCRAP_SHARE * usual])[:2]
    if [len(row) for row in rows] != [_FINGERS_IN_A_ROW] * 2:
        return []
    groups, plain = {box: [box] for row in rows for box in row}, []
    bottom = max(box.y + box.height for box in groups)
    for box in set(boxes) - set(groups):
        if centre_of(box)[1] > bottom:
            plain.append(box)
        else:
            groups[min(groups, key=lambda finger: math.dist(centre_of(finger), centre_of(box)))].append(box)
    fingers = [(group, position) for position, group in enumerate(groups.values(), 1)]
    return [*fingers, (plain, 0)] if plain else fingers


def find_prints(card: Assessment) -> dict[Box, int]:
    """Each print's box and finger, which is 0 if unknown. An image of a single print gives none."""
    if not (card.regions and card.scale):
        return {}
    per_mm = card.scale.pixels_per_mm
    pieces = (box for region in card.regions for box in _cut_apart(card.levels, region.box, per_mm))
    boxes = [box for box in pieces if box.width * box.height >= _SMALLEST_AREA * per_mm**2]
    if len(boxes) < 2 or max(around(boxes, 0, card.size)[2:]) <= max(_LARGEST_PRINT) * per_mm:
        return {}
    groups = _as_ten_print_form(boxes) or [([box], 0) for row in _in_rows(boxes) for box in row]
    return {around(group, _MARGIN * per_mm, card.size): finger for group, finger in groups}
