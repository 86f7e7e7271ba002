"""Entries in the order in which to search them, with their advice, totals and what a reader must be told."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from workstation.core.findings import Chart, Series, Table
from workstation.pfqa.chance import SAVING_TITLE
from workstation.pfqa.filter import Filter
from workstation.triage.bands import Advice, Bands, Basis
from workstation.triage.entries import Entry

CUT_OFFS = np.arange(0, 101)


def basis_of(fitted: Filter | None) -> Basis:
    return "chance" if fitted and fitted.hit_curve else "score"


def marks_in_words(count: int) -> str:
    return "1 mark" if count == 1 else f"{count:,} marks"


@dataclass(frozen=True)
class Total:
    marks: int
    hits: float


@dataclass(frozen=True)
class Backlog:
    """A withheld mark has no part in any order, curve or sum, so that none of them can give it away."""

    entries: Sequence[Entry]
    fitted: Filter | None
    bands: Bands

    @property
    def basis(self) -> Basis:
        return basis_of(self.fitted)

    def figure(self, entry: Entry) -> float:
        """What the cut-offs are set against."""
        return entry.percent if self.basis == "chance" else entry.quality or 0

    def advice(self, entry: Entry) -> Advice | None:
        if entry.status == "no_ridge_detail":
            return Advice.DECIDE
        return self.bands.advice(self.figure(entry)) if entry.is_ranked else None

    def in_order(self) -> list[Entry]:
        """The most promising first. Those without figures come last, as they were found."""
        ranked = sorted(self.ranked, key=lambda one: (one.status != "ok", -self.figure(one), -(one.quality or 0)))
        return ranked + [entry for entry in self.entries if not entry.is_ranked]

    @cached_property
    def ranked(self) -> list[Entry]:
        return [entry for entry in self.entries if entry.is_ranked]

    def count(self, status: str) -> int:
        return sum(entry.status == status for entry in self.entries)

    def totals(self, entries: Iterable[Entry]) -> dict[Advice, Total]:
        chances: dict[Advice, list[float]] = {advice: [] for advice in Advice}
        for entry in entries:
            if advice := self.advice(entry):
                chances[advice].append(entry.hit_probability or 0)
        return {advice: Total(len(found), sum(found)) for advice, found in chances.items()}

    def totals_table(self) -> Table:
        rows = []
        for advice, total in self.totals(self.ranked).items():
            span, share = self.bands.range_in_words(advice, self.basis), total.marks / max(len(self.entries), 1)
            rows.append([advice.capitalize(), span, f"{total.marks:,}", f"{share:.0%}", _hits(total.hits)])
        for status, words in (("withheld", "Withheld as blind"), ("error", "Could not be read")):
            if count := self.count(status):
                rows.append([words, "", f"{count:,}", f"{count / len(self.entries):.0%}", ""])
        hits = sum(entry.hit_probability or 0 for entry in self.ranked)
        rows.append(["All", "", f"{len(self.entries):,}", "", _hits(hits)])
        header = ["Advice", self.basis.capitalize(), "Marks", "Share", "Hits to expect"]
        width = len(header) if self.basis == "chance" else len(header) - 1
        return Table("Totals", header[:width], [row[:width] for row in rows])

    def listed_in_words(self, listed: Sequence[Entry]) -> str:
        words = f"Listed: {len(listed):,} of {marks_in_words(len(self.entries))}"
        hits = sum(entry.hit_probability or 0 for entry in listed)
        return f"{words}, with {_hits(hits)} hits to expect." if self.basis == "chance" else f"{words}."

    def headline(self) -> str:
        if not self.ranked:
            return f"None of the {marks_in_words(len(self.entries))} can be ranked." if self.entries else "No marks."
        totals = self.totals(self.ranked)
        search, mark_up, decide = totals.values()
        sentence = (
            f"Of {marks_in_words(len(self.ranked))} ranked, search {search.marks:,} as they are, mark up"
            f" {mark_up.marks:,} first, and leave {decide.marks:,} for an examiner to decide."
        )
        hits = sum(total.hits for total in totals.values())
        if not hits or not decide.marks:
            return sentence
        return (
            f"{sentence} Never searching that last group would save {decide.marks / len(self.ranked):.0%} of the"
            f" searches, and lose about {decide.hits / hits:.0%} of the hits."
        )

    @cached_property
    def curve(self) -> tuple[np.ndarray, np.ndarray]:
        """For each of `CUT_OFFS`: the percentages of the marks that lie under it, and of the hits to expect."""
        figures = np.array([self.figure(entry) if entry.status == "ok" else -1 for entry in self.ranked])
        order, chances = np.argsort(figures), np.array([entry.hit_probability or 0 for entry in self.ranked])
        under, hits = np.searchsorted(figures[order], CUT_OFFS), np.append(0, np.cumsum(chances[order]))
        return 100 * under / max(len(figures), 1), 100 * hits[under] / (hits[-1] or 1)

    @property
    def _places(self) -> np.ndarray:
        return self.curve[0] if self.basis == "chance" else CUT_OFFS

    def spans(self) -> dict[Advice, tuple[float, float]]:
        """Where each band lies along the chart."""
        upper, lower = np.interp((self.bands.search_from, self.bands.mark_up_from), CUT_OFFS, self._places).tolist()
        return {Advice.SEARCH: (upper, 100), Advice.MARK_UP: (lower, upper), Advice.DECIDE: (0, lower)}

    def cut_off_at(self, place: float, near: float) -> int:
        """Several cut-offs can part the marks alike. Of those, it is the one nearest to `near`."""
        distances = np.abs(self._places - place)
        return int(CUT_OFFS[np.lexsort((np.abs(CUT_OFFS - near), distances))[0]])

    def chart(self) -> Chart:
        saved, lost = (values.tolist() for values in self.curve)
        if self.basis == "score":
            line = Series("This backlog", CUT_OFFS.tolist(), saved)
            return Chart("Marks under each score", "Quality score", "Marks under it (%)", [line])
        lines = [
            Series("This backlog", [0, *saved, 100], [0, *lost, 100]),
            Series("At random", [0, 100], [0, 100], "guide"),
        ]
        return Chart(SAVING_TITLE, "Searches saved, worst first (%)", "Hits lost (%)", lines)

    def basis_note(self) -> str:
        if self.fitted and self.fitted.hit_curve:
            return (
                f"The chances are from the filter '{self.fitted.name}', fitted on {self.fitted.fitted_on}. A hit means"
                f" that {self.fitted.hit_curve.hit}. They suppose that every finger is enrolled, so expect fewer hits."
            )
        lack = f"The filter '{self.fitted.name}' has none: fit it again" if self.fitted else "Fit a filter"
        return f"Ranked by quality score, without the chance of a hit. {lack} to a log of your AFIS to see that."

    def models(self) -> Counter[str]:
        return Counter(f"{entry.model} ({(entry.model_sha256 or '')[:8]})" for entry in self.ranked)

    def mixed_models_note(self) -> str:
        models = self.models()
        if len(models) < 2:
            return ""
        listed = "; ".join(f"{count:,} by {model}" for model, count in models.most_common(4))
        rest = " The chances are all by the filter's own model." if self.basis == "chance" else ""
        return f"These scores are by {len(models)} different models, so they do not compare: {listed}.{rest}"

    def copies_note(self) -> str:
        held = {entry.sha256 for entry in self.entries if entry.case}
        copies = sum(not entry.case and entry.sha256 in held for entry in self.entries if entry.sha256)
        return f"Images that are in a folder and in a case are counted twice: {copies:,}." if copies else ""


def _hits(expected: float) -> str:
    return f"{expected:,.0f}" if expected >= 10 else f"{expected:.1f}"
