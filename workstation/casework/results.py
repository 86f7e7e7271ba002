"""Assesses a mark when it is first needed, and stores the result for good, in the program's own name."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from workstation.casework import stored, stored_assessment
from workstation.casework.audit import PROGRAM, Key
from workstation.casework.marks import Mark
from workstation.casework.originals import Originals
from workstation.casework.store import Store
from workstation.casework.view import View
from workstation.core.assessment import Assessment
from workstation.core.errors import CaseError
from workstation.core.maps import Box
from workstation.core.progress import now
from workstation.core.scale import Scale
from workstation.core.settings import load_settings
from workstation.pfqa import filter_library
from workstation.pfqa.filter import Filter, Verdict
from workstation.processing.step import Step
from workstation.quality import engine
from workstation.quality.library import find_model

Call = Callable[..., Any]


def call_here(function: Callable[..., Any], *arguments: Any) -> Any:
    return function(*arguments)


@dataclass(frozen=True, eq=False)
class Assessed:
    """What an examiner may know of a mark's stored assessment.

    Its scale and where its marks lie say nothing of quality, so they are there while it is blind too.
    """

    scale: Scale | None
    ridge_boxes: tuple[Box, ...] = ()  # one around each mark that was found
    assessment: Assessment | None = None
    processing: tuple[str, ...] = ()  # the examiner's steps that the network saw, then the model's own

    @property
    def separate_marks(self) -> tuple[Box, ...]:
        return self.ridge_boxes if len(self.ridge_boxes) > 1 else ()

    @classmethod
    def not_yet(cls, mark: Mark) -> "Assessed":
        return cls(mark.set_scale or Scale.from_believable_tag(mark.source.tagged_ppi))


class Results:
    """`call` runs the networks: here, or in a child process.

    The active filter is one user's choice, so its verdict enters the case only when a report or an export gives it.
    """

    def __init__(self, store: Store, view: View, originals: Originals, call: Call) -> None:
        self._store, self._view, self._originals, self._call = store, view, originals, call
        self._verdicts: dict[tuple[int, str, str], Verdict] = {}
        self.filter_sha256 = load_settings().filter

    def _stored(self, mark: Mark, name: str, **wanted: str) -> stored.Json | None:
        return stored.read_latest(self._store.fields("mark", mark.id), name, inputs=mark.inputs, **wanted)

    def _add(self, mark: Mark, action: str, name: str, facts: stored.Json, data: bytes = b"") -> None:
        with self._store.transaction(PROGRAM, action) as transaction:
            number = len(stored.read_numbered(self._store.fields("mark", mark.id), name)) + 1
            fact = {**facts, "inputs": mark.inputs, "time": now()}
            if data:
                fact["content"] = transaction.keep(data)
            transaction.set(Key("mark", mark.id, f"{name} {number}"), fact)

    def assess_again(self, mark: Mark) -> Mark:
        if self._view.is_read_only:
            raise CaseError(f"{mark.name} cannot be assessed, since the case is read-only.")
        image = self._originals.image(mark)
        made = self._call(engine.assess, find_model(), mark.network_input(image), mark.set_scale)
        facts = {"quality": made.quality, "model": made.model.name, "model_sha256": made.model.sha256}
        data = stored_assessment.to_bytes(made.placed(*mark.box[:2], image.size))
        self._add(mark, "Assess", "assessment", facts, data)
        return self._view.mark(mark.id)

    def suggest(self, mark: Mark, scale: Scale | None) -> tuple[Step, ...]:
        """Steps for the mark's untouched pixels. The network's choice of them is its opinion of the mark."""
        if not self._view.mark(mark.id).is_open:
            raise CaseError(f"The network suggests nothing while you are blind to {mark.name}.")
        image = self._originals.image(mark)
        return tuple(self._call(engine.suggest, find_model(), image.pixels[mark.box.slices], image.tones, scale))

    def _lacks_verdict(self, mark: Mark) -> bool:
        return bool(self.filter_sha256) and mark.is_open and not self.verdict(mark)

    def is_complete(self, mark: Mark) -> bool:
        return mark.is_assessed and not self._lacks_verdict(mark)

    def complete(self, mark: Mark) -> Mark:
        """Works out whatever the mark still lacks."""
        mark, active = self._view.mark(mark.id), self.filter_sha256
        if not mark.is_assessed:
            mark = self.assess_again(mark)
        if active and self._lacks_verdict(mark):
            self._verdicts[mark.id, mark.inputs, active] = self.judge(mark, filter_library.kept_filter(active))
        return mark

    def judge(self, mark: Mark, fitted: Filter) -> Verdict:
        """From the mark's stored assessment, where that is by the filter's model."""
        assessment = self.load(mark).assessment
        if not assessment:
            raise CaseError(f"{mark.name} is still blind, or not yet assessed.")
        if verdict := filter_library.judge_without_image(fitted, assessment):
            return verdict
        seen = mark.network_input(self._originals.image(mark))
        known = assessment.placed(-mark.box.x, -mark.box.y, seen.size)
        return self._call(filter_library.judge, fitted, seen, mark.set_scale, known)

    def ready(self, mark: Mark) -> tuple[Mark, Assessed]:
        """For a report or an export. All that it may state is then stored, and a tag has been checked."""
        mark = self.complete(mark)
        verdict = self.verdict(mark)
        if verdict and not self._stored(mark, "verdict", filter_sha256=verdict.filter_sha256):
            self._add(mark, "Apply filter", "verdict", stored.store_verdict(verdict))
        return mark, self.load(mark)

    def verdict(self, mark: Mark) -> Verdict | None:
        if not self.filter_sha256 or not mark.is_open:
            return None
        if found := self._stored(mark, "verdict", filter_sha256=self.filter_sha256):
            return stored.read_verdict(found)
        return self._verdicts.get((mark.id, mark.inputs, self.filter_sha256))

    def version(self, mark: Mark) -> tuple[object, ...]:
        """Changes whenever `load` would give something else."""
        found = self._stored(mark, "assessment")
        return mark.id, mark.inputs, mark.is_open, found and found["content"]

    def load(self, mark: Mark) -> Assessed:
        found = self._stored(mark, "assessment")
        if not found:
            return Assessed.not_yet(mark)
        made = stored_assessment.from_bytes(self._store.content(found["content"], f"The assessment of {mark.name}"))
        boxes = sorted(region.box for region in made.regions)  # by place, since the model's order is by quality
        neutral = Assessed(made.scale, tuple(boxes))
        if not mark.is_open:
            return neutral
        own_steps = mark.analysis.adjustments.seen_by_network.describe(made.scale)
        return replace(neutral, assessment=made, processing=(*own_steps, *made.processing))
