"""Reads each mark of a colour image again, under the mix of channels that shows it best."""

from collections.abc import Iterator

import cv2
import numpy as np
import torch
from torch.nn import functional

from workstation.core.channel_mix import ChannelMix, logarithms, white_of
from workstation.core.maps import Box
from workstation.processing.colour_edges import BLOCK, GREY, ColourEdges
from workstation.processing.colour_leads import WINDOW, Lead, find_leads
from workstation.quality.regions import find_regions, renumbered
from workstation.quality.ridge_field import network_input, read_field
from workstation.quality.ridge_reader import CELL
from workstation.quality.tile_reader import TileReader
from workstation.quality.trial import Trial

_MOST_MIXES = 3
_LOG_TONES = (0.0, 1.0)
_LEAST_PROMISE = 0.03  # the gain in agreement with the flow that is worth another reading
_OTHER_LINES = 0.3
_CLARITY_TO_AGREEMENT = 0.2
_LEAST_GLIMPSE = 0.03  # the mean clarity at which the network is taken to see ridges in a lead
_GLIMPSES_AT_ONCE = 12
# Every further reading is another chance to see ridges in a bare surface, so a mix must win by a margin.
_MARGIN = 1.06
_LEAST_CLEAR_CELLS, _LEAST_FOR_A_NEW_MARK = 25.0, 60.0
_SURROUNDINGS = np.ones((9, 9), np.uint8)  # cells


def read_in_colour(reader: TileReader, rgb: np.ndarray, trial: Trial) -> Trial:
    """`rgb` is the image at 500 ppi whose grey gave `trial`."""
    if min(rgb.shape[:2]) < WINDOW * BLOCK:
        return trial
    search = _Search(reader, rgb, trial)
    search.improve_marks()
    for weights in search.hidden_marks():
        search.attempt(weights)
        search.improve_marks()
    return search.best


class _Search:
    def __init__(self, reader: TileReader, rgb: np.ndarray, grey: Trial) -> None:
        self._reader, self._rgb, self._white = reader, rgb, white_of(rgb)
        self._edges = ColourEdges.of(rgb, self._white)
        self._tried: list[np.ndarray] = []
        self.best = grey

    def _in_blocks(self, cells: np.ndarray) -> np.ndarray:
        rows, columns = self._edges.shape
        return cells[:: BLOCK // CELL, :: BLOCK // CELL][:rows, :columns]

    def _sums(self, weights: np.ndarray, box: Box | None = None) -> np.ndarray:
        pixels = self._rgb[box.slices] if box else self._rgb
        return cv2.transform(logarithms(pixels, self._white), weights[None])

    def improve_marks(self) -> None:
        while len(self._tried) < _MOST_MIXES and (weights := next(self._better_mixes(), None)) is not None:
            self.attempt(weights)

    def _better_mixes(self) -> Iterator[np.ndarray]:
        """For each mark, the clearest first, a mix that follows its flow better than any that was read."""
        best = self.best
        regions, flows, clarity = map(self._in_blocks, (best.regions, best.field.flow, best.field.clarity))
        for number in np.argsort(-best.clear_cells[1:]) + 1:
            if not (inside := regions == number).any():
                continue
            edges, flow = self._edges.part(inside), flows[inside]
            start = np.array(best.mixes[number].weights) if number in best.mixes else GREY
            weights = edges.sharpened(start, flow)
            # Grey is no mix of logarithms, so it may show less than its nearest one; the network's clarity tells.
            in_grey = min(edges.agreement(GREY, flow), clarity[inside].mean() + _CLARITY_TO_AGREEMENT)
            reached = max([in_grey, *(edges.agreement(other, flow) for other in self._tried)])
            if edges.agreement(weights, flow) > reached + _LEAST_PROMISE:
                yield weights

    def hidden_marks(self) -> Iterator[np.ndarray]:
        """Mixes under which a glimpse shows ridges where none are known."""
        found = find_leads(self._edges, self._in_blocks(self.best.regions) > 0)
        leads = [Lead(lead.blocks, self._edges.part(lead.blocks).sharpened(lead.weights)) for lead in found]
        rows = (leads[start : start + _GLIMPSES_AT_ONCE] for start in range(0, len(leads), _GLIMPSES_AT_ONCE))
        glimpses = [clarity for row in rows for clarity in self._glimpses(row)]
        for number in np.argsort(glimpses)[::-1]:
            if glimpses[number] < _LEAST_GLIMPSE or len(self._tried) >= _MOST_MIXES:
                return
            if self._is_new(leads[number]):
                yield leads[number].weights

    def _is_new(self, lead: Lead) -> bool:
        """False at the edge of a known mark, unless the lead's mix shows far more there than any that was read."""
        if not self._in_blocks(self.best.regions)[lead.blocks.slices].any():
            return True
        edges = self._edges.part(lead.blocks)
        flow = edges.lines(lead.weights)
        reached = max(edges.agreement(other, flow) for other in (GREY, *self._tried))
        return edges.agreement(lead.weights, flow) > reached + _OTHER_LINES

    def _glimpses(self, leads: list[Lead]) -> list[float]:
        """The mean clarity of each. They are read side by side, since each call of the network has a fixed cost."""
        patches = [
            network_input(self._sums(lead.weights, lead.blocks.scaled(BLOCK, BLOCK)), _LOG_TONES) for lead in leads
        ]
        maps = self._reader(torch.cat([functional.pad(patch, (0, BLOCK)) for patch in patches], 3))
        return [float(part.mean()) for part in np.hsplit(maps["ridge"] * maps["clarity"], len(leads))]

    def attempt(self, weights: np.ndarray) -> None:
        """Reads the image under a mix, and keeps that reading for each mark that it shows better."""
        self._tried.append(weights)
        old, sums = self.best, self._sums(weights)
        field = read_field(self._reader, sums, old.field.extent, _LOG_TONES)
        new = Trial(old.ppi, field, find_regions(field, self._reader.design.least_certainty))
        won, lost = _winners(new, old)
        if not won:
            return
        is_kept = (old.regions > 0) & ~np.isin(old.regions, lost)
        is_new = np.isin(new.regions, won)
        regions = np.where(is_new, new.regions + len(old.clear_cells), old.regions * is_kept)
        mixes = {number: mix for number, mix in old.mixes.items() if number not in lost}
        for number in won:
            tones = sums[CELL // 2 :: CELL, CELL // 2 :: CELL]
            inside = (new.regions == number)[: len(tones), : tones.shape[1]]
            mixes[number + len(old.clear_cells)] = ChannelMix.spanning(weights, self._white, tones[inside])
        if is_kept.any():
            field = field.patched(old.field, (cv2.dilate(is_kept.view(np.uint8), _SURROUNDINGS) > 0) & ~is_new)
        numbers = renumbered(regions)
        self.best = Trial(old.ppi, field, numbers[regions], {int(numbers[n]): mix for n, mix in mixes.items()})


def _winners(new: Trial, old: Trial) -> tuple[list[int], list[int]]:
    """The new regions that are clearer than all that they overlap, and the old ones that they replace."""
    won: list[int] = []
    lost: list[int] = []
    for number in range(1, len(new.clear_cells)):
        rivals = [rival for rival in np.unique(old.regions[new.regions == number]).tolist() if rival]
        least = _LEAST_CLEAR_CELLS if rivals else _LEAST_FOR_A_NEW_MARK
        if new.clear_cells[number] > max(old.clear_cells[rivals].sum() * _MARGIN, least):
            won.append(number)
            lost += rivals
    return won, lost
