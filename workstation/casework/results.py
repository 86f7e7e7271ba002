"""Assesses a mark when it is first needed, and stores the result for good."""

from collections.abc import Callable
from dataclasses import asdict
from typing import Any

from workstation.casework import stored_assessment
from workstation.casework.audit import Key
from workstation.casework.marks import Mark
from workstation.casework.originals import Originals
from workstation.core.assessment import Assessment
from workstation.core.errors import CaseError
from workstation.core.progress import now
from workstation.core.settings import load_settings
from workstation.pfqa import filter_library
from workstation.pfqa.filter import Verdict
from workstation.quality import engine
from workstation.quality.library import find_model


def call_here(function: Callable[..., Any], *arguments: Any) -> Any:
    return function(*arguments)


class Results:
    """`call` runs the networks: here, or in a child process. Blind scoring is enforced here, for every reader."""

    def __init__(self, originals: Originals, call: Callable[..., Any] = call_here, model: str | None = None) -> None:
        self.case, self.originals, self._call, self._model = originals.case, originals, call, model
        self.filter_sha256 = load_settings().filter

    def _add(self, mark: Mark, kind: str, facts: dict[str, Any], data: bytes = b"") -> Mark:
        with self.case.editing("Assess" if kind == "assessment" else "Apply filter") as transaction:
            number = len(self.case.mark(mark.id).results(kind)) + 1
            content = {"content": transaction.keep(data)} if data else {}
            fact = {**facts, **content, "inputs": mark.inputs, "time": now()}
            transaction.set(Key("mark", mark.id, f"{kind} {number}"), fact)
        return self.case.mark(mark.id)

    def assess_again(self, mark: Mark) -> Mark:
        if self.case.is_read_only:
            raise CaseError(f"{mark.name} cannot be assessed, since the case is read-only.")
        image = self.originals.image(mark)
        made = self._call(engine.assess, find_model(self._model), mark.network_input(image), mark.set_scale)
        facts = {"quality": made.quality, "model": made.model.name, "model_sha256": made.model.sha256}
        return self._add(mark, "assessment", facts, stored_assessment.to_bytes(made.placed(*mark.box[:2], image.size)))

    def is_complete(self, mark: Mark) -> bool:
        return bool(mark.assessment and (not self.filter_sha256 or mark.verdict(self.filter_sha256)))

    def complete(self, mark: Mark) -> Mark:
        """Stores whatever the mark still lacks."""
        mark = self.case.mark(mark.id)
        if not mark.assessment:
            mark = self.assess_again(mark)
        if (active := self.filter_sha256) and not mark.verdict(active) and not self.case.is_read_only:
            seen = mark.network_input(self.originals.image(mark))
            verdict = self._call(filter_library.judge, filter_library.kept_filter(active), seen, mark.set_scale)
            mark = self._add(mark, "verdict", asdict(verdict))
        return mark

    def assessment(self, mark: Mark) -> Assessment | None:
        """The stored one, if there is one and this examiner may see it."""
        if not mark.assessment or not self.case.may_see(mark):
            return None
        data = self.case.store.content(mark.assessment["content"], f"The assessment of {mark.name}")
        return stored_assessment.from_bytes(data)

    def quality(self, mark: Mark) -> float | None:
        return mark.assessment["quality"] if mark.assessment and self.case.may_see(mark) else None

    def verdict(self, mark: Mark) -> Verdict | None:
        stored = mark.verdict(self.filter_sha256) if self.filter_sha256 and self.case.may_see(mark) else None
        return Verdict(**{name: stored[name] for name in Verdict.__dataclass_fields__}) if stored else None

    def ready(self, mark: Mark) -> tuple[Mark, Assessment | None]:
        """For a report or an export: assessed first, unless the result would be withheld anyway."""
        mark = self.complete(mark) if self.case.may_see(mark) else mark
        return mark, self.assessment(mark)
