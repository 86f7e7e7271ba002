"""Ranks a gallery of prints for one mark."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np

from workstation.core.maps import Box
from workstation.core.progress import Progress, counted, unwatched
from workstation.core.threads import core_count, in_parallel
from workstation.matching import Comparison, compare, score_prints, standing_out
from workstation.searching.prepared import Piece, Prepared

_PRINTS_IN_A_JOB = 500


@dataclass(frozen=True, eq=False)
class Candidate:
    """A print to be looked at. Its score ranks it, and is neither an identification nor the probability of one.

    It `stands_out` if the best print of other fingers, in a gallery of this size, seldom scores as high.
    """

    file: str | None
    index: int
    score: float
    stands_out: bool
    _mark: Piece = field(repr=False)
    _print: Piece = field(repr=False)
    _mirror: bool = field(repr=False)

    @property
    def mark_box(self) -> Box | None:
        return self._mark.box

    @property
    def print_box(self) -> Box | None:
        return self._print.box

    @cached_property
    def comparison(self) -> Comparison:
        return compare(self._mark.template, self._print.template, self._mirror)

    def to_record(self) -> dict[str, Any]:
        """Pairs are counted only where they are likely to be more than chance, since finding them is slow."""
        return {
            "file": self.file,
            "index": self.index,
            "score": self.score,
            "stands_out": self.stands_out,
            "paired_minutiae": len(self.comparison.pairs) if self.stands_out else None,
            "mirrored": self._mirror and self.comparison.mirrored,
            "mark_box": self.mark_box,
            "print_box": self.print_box,
        }


@dataclass(frozen=True)
class Ranking:
    """`by_mark` has a list for each separate mark on the image, if it holds several."""

    mark: Prepared
    candidates: list[Candidate]
    by_mark: dict[Box, list[Candidate]]


class Gallery:
    """Prepared prints. `left_out` are those that cannot be searched."""

    def __init__(self, images: Sequence[Prepared]) -> None:
        self.prints = [prepared for prepared in images if prepared.pieces]
        self.left_out = [prepared for prepared in images if not prepared.pieces]
        self.unreadable = [prepared for prepared in self.left_out if prepared.status == "error"]
        self._pieces = [piece for prepared in self.prints for piece in prepared.pieces]
        self._owners = np.repeat(np.arange(len(self.prints)), [len(prepared.pieces) for prepared in self.prints])

    def __len__(self) -> int:
        return len(self.prints)

    def remarks(self) -> list[str]:
        """A line for each print that is left out, but one for all that are left out by rule."""
        lines = [f"{one.name} is not searched. {one.message}" for one in self.left_out if one.status != "left_out"]
        by_rule = Counter(one.message for one in self.left_out if one.status == "left_out")
        lines += [f"Not searched ({count:,}): {reason}." for reason, count in by_rule.items()]
        if estimated := sum(bool(one.scale and one.scale.is_estimated) for one in self.prints):
            lines.append(f"The resolution of {estimated:,} of {len(self):,} prints was estimated from their ridges.")
        return lines

    def search(
        self, marks: Sequence[Prepared], top: int | None, mirror: bool, progress: Progress = unwatched
    ) -> Iterator[Ranking]:
        """On all cores, however few the marks, and with only one mark's scores in memory."""
        templates = [piece.template for piece in self._pieces]
        count = max(math.ceil(len(templates) / _PRINTS_IN_A_JOB), math.ceil(core_count() / max(len(marks), 1)))
        edges = np.linspace(0, len(templates), count + 1).astype(int)
        parts = [templates[start:stop] for start, stop in pairwise(edges)]
        jobs = ((piece.template, part) for mark in marks for piece in mark.pieces for part in parts)
        total = len(parts) * sum(len(mark.pieces) for mark in marks)
        scored = counted(in_parallel(lambda job: score_prints(*job, mirror), jobs), total, "Searching", progress)
        for mark in marks:
            scores = np.array([np.concatenate([next(scored) for _ in parts]) for _ in mark.pieces])
            by_mark = {
                piece.box: self._rank([piece], scores[[row]], top, mirror)
                for row, piece in enumerate(mark.pieces)
                if piece.box
            }
            yield Ranking(mark, self._rank(mark.pieces, scores, top, mirror) if mark.pieces else [], by_mark)
        next(scored, None)  # completes the progress

    def _rank(self, pieces: Sequence[Piece], scores: np.ndarray, top: int | None, mirror: bool) -> list[Candidate]:
        """`scores` is the mark's pieces x the prints' pieces. A print is listed once, by its best pair of them."""
        best, rows = scores.max(0), scores.argmax(0)
        order = np.argsort(-best, kind="stable")
        first_of_each_print = np.sort(np.unique(self._owners[order], return_index=True)[1])
        bar = standing_out(scores.size * (2 if mirror else 1))
        candidates = []
        for column in order[first_of_each_print][:top].tolist():
            owner, score = self.prints[self._owners[column]], float(best[column])
            pair = pieces[rows[column]], self._pieces[column]
            candidates.append(Candidate(owner.file, owner.index, score, score > bar, *pair, mirror))
        return candidates
