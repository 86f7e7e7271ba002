"""Searches a case's marks against its known prints. What it finds is stored, and read through the examiner's view."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from workstation.casework import stored, stored_assessment
from workstation.casework.analysis import Stamp
from workstation.casework.audit import Key
from workstation.casework.known import stored as forms
from workstation.casework.known.alignment import Alignment, centre_of
from workstation.casework.known.comparison import Pair
from workstation.casework.known.prints import KnownPrint
from workstation.casework.marks import Mark
from workstation.casework.markup import LATE
from workstation.casework.originals import Originals
from workstation.casework.results import Call
from workstation.casework.store import Store
from workstation.casework.view import View
from workstation.core.assessment import Assessment
from workstation.core.errors import CaseError, UnreadableFileError, UsageError
from workstation.core.image import MarkImage
from workstation.core.progress import Progress, counted, now, unwatched
from workstation.core.scale import Scale
from workstation.matching import LOWEST_SCORE
from workstation.quality import engine
from workstation.quality.library import shipped_model
from workstation.quality.model_file import read_model
from workstation.searching.prepared import Prepared, as_mark, as_print
from workstation.searching.ranking import Candidate, Gallery

CANDIDATES = 10  # and beyond them, every one that stands out
MOST_MARKS_TO_GROUP = 200  # each is compared with every other
_FEWEST_OWN_MINUTIAE = 6


@dataclass(frozen=True)
class Proposal:
    """The matcher's view of one mark and one other image. It has one for any two, whatever their source."""

    alignment: Alignment
    pairs: tuple[Pair, ...]


def _listed(candidates: Sequence[Candidate]) -> list[stored.Json]:
    """Those that share the lowest score have no order, so they are not ranked at all."""
    scored = (one for one in candidates if one.score > LOWEST_SCORE)
    kept = (one for rank, one in enumerate(scored) if rank < CANDIDATES or one.stands_out)
    return [{"print": one.index, "score": one.score, "stands_out": one.stands_out} for one in kept]


class Searcher:
    """The matcher was fitted to the shipped model. An image that another model or release assessed is read again,
    in memory, and what is stored stays as it is.
    """

    def __init__(self, store: Store, view: View, originals: Originals, call: Call) -> None:
        self._store, self._view, self._originals, self._call = store, view, originals, call
        self._prepared: dict[Hashable, Prepared] = {}

    def read_ridges(self, image: MarkImage, scale: Scale | None) -> Assessment:
        assessment: Assessment = self._call(engine.assess, shipped_model(), image, scale)
        return assessment

    @cached_property
    def _model_sha256(self) -> str:
        return read_model(shipped_model())[0].sha256

    def _if_usable(self, found: stored.Json | None, name: str) -> Assessment | None:
        if not found:
            return None
        made = stored_assessment.from_bytes(self._store.content(found["content"], f"The assessment of {name}"))
        return made if made.model.sha256 == self._model_sha256 and (made.ridges or not made.regions) else None

    def _print(self, known: KnownPrint) -> Prepared:
        if known.id not in self._prepared:
            assessment = self._if_usable(self._store.get(Key(forms.PRINT, known.id, "assessment")), f"print {known.id}")
            if not assessment:
                image = self._originals.decoded(known.source)
                part = MarkImage(np.ascontiguousarray(image.pixels[known.box.slices]))
                assessment = self.read_ridges(part, known.scale).placed(*known.box[:2], image.size)
            self._prepared[known.id] = replace(as_print(assessment), index=known.id)
        return self._prepared[known.id]

    def _assessment_of(self, mark: Mark) -> Assessment:
        found = stored.read_latest(self._store.fields("mark", mark.id), "assessment", inputs=mark.inputs)
        if assessment := self._if_usable(found, mark.name):
            return assessment
        image = self._originals.image(mark)
        return self.read_ridges(mark.network_input(image), mark.set_scale).placed(*mark.box[:2], image.size)

    def _mark(self, mark: Mark) -> Prepared:
        """The examiner's minutiae are tried beside the machine's, but none that a known print may have led to.

        A mark that cannot be read says so, and holds up no other.
        """
        own = tuple(point.minutia for point in mark.analysis.markup.minutiae if point.colour != LATE)
        key = mark.id, mark.inputs, own
        if key not in self._prepared:
            try:
                assessment = self._assessment_of(mark)
            except (CaseError, UnreadableFileError) as error:
                return Prepared("error", str(error), index=mark.id)
            prepared = as_mark(assessment)
            if len(own) >= _FEWEST_OWN_MINUTIAE:
                prepared = replace(prepared, pieces=prepared.pieces + as_mark(assessment, own).pieces)
            self._prepared[key] = replace(prepared, index=mark.id)
        return self._prepared[key]

    def _ranked(
        self, gallery: Gallery, marks: Sequence[Mark], title: str, progress: Progress
    ) -> dict[int, list[Candidate]]:
        """By mark. One that its examiner views mirrored is tried both ways round."""

        def rankings() -> Iterator[tuple[int, list[Candidate]]]:
            for mirror in (False, True):
                alike = [self._mark(mark) for mark in marks if mark.analysis.adjustments.mirror == mirror]
                yield from ((one.mark.index, one.candidates) for one in gallery.search(alike, None, mirror))

        return dict(counted(rankings(), len(marks), title, progress)) if gallery else {}

    def _similar(self, marks: Sequence[Mark], progress: Progress) -> dict[int, list[int]]:
        """For each mark, the others that stand out. Two outlines of the same ridges say nothing."""
        searched = {mark.id for mark in marks}
        others = [other for other in self._view.marks() if other.is_assessed or other.id in searched]
        if len(others) > MOST_MARKS_TO_GROUP:
            return {}
        gallery = Gallery([self._mark(other) for other in counted(others, len(others), "Reading marks", progress)])
        ranked, similar = self._ranked(gallery, marks, "Comparing the marks", progress), {}
        for mark in marks:
            same = {copy.id for copy in self._view.known.copies_of(mark) if copy.box.overlaps(mark.box)}
            similar[mark.id] = [
                one.index for one in ranked.get(mark.id, ()) if one.stands_out and one.index not in same
            ]
        return similar

    def search(self, marks: Sequence[Mark], progress: Progress = unwatched) -> None:
        """Each mark's search is an audit entry. A mark may be searched before its analysis, and the result waits."""
        view, examiner = self._view, self._view.examiner
        if not (view.path and examiner):
            raise UsageError("A search is recorded, so it needs a saved case and an examiner's name.")
        if view.is_read_only:
            raise CaseError("A search is an audit entry, and this case is read-only.")
        version, prints = view.known.gallery_version(), view.known.prints()
        gallery = Gallery([self._print(one) for one in counted(prints, len(prints), "Reading prints", progress)])
        prepared = [self._mark(mark) for mark in counted(marks, len(marks), "Reading marks", progress)]
        ranked, similar = self._ranked(gallery, marks, "Searching", progress), self._similar(marks, progress)
        with self._store.transaction(examiner, "Search") as transaction:
            for mark, searched in zip(marks, prepared, strict=True):
                found = {
                    "inputs": mark.inputs,
                    "gallery": version,
                    "prints": len(gallery),
                    "shortfall": "" if searched.pieces else searched.message,
                    "candidates": _listed(ranked.get(mark.id, ())),
                    "similar": similar.get(mark.id, []),
                    **stored.store_stamp(Stamp(now(), transaction.account, transaction.sequence + 1)),
                }
                transaction.set(Key(forms.COMPARISON, mark.id, forms.SEARCH, examiner), found)

    def propose(self, mark: Mark, other: KnownPrint | Mark) -> Proposal | None:
        """None where either has too little detail."""
        self._view.known.require_shown(mark)
        gallery = Gallery([self._mark(other) if isinstance(other, Mark) else self._print(other)])
        candidates = self._ranked(gallery, [mark], "Aligning", unwatched).get(mark.id)
        found = candidates[0].comparison if candidates else None
        if not found or found.alignment is None:
            return None
        pairs = tuple(Pair((own.x, own.y), (known.x, known.y), by_machine=True) for own, known in found.pairs)
        x, y = np.mean([pair.on_mark for pair in pairs], 0).tolist() if pairs else centre_of(mark.box)
        return Proposal(Alignment.from_matcher(found.alignment, found.mirrored, (x, y)), pairs)
