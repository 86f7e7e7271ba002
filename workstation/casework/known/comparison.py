"""What examiners record when they compare one mark with one person's prints."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from workstation.casework.analysis import Stamp
from workstation.casework.known.alignment import Alignment
from workstation.casework.known.prints import KnownPrint, Person
from workstation.casework.verification import State, Verification
from workstation.core.minutia import Point
from workstation.processing.adjustments import Adjustments

OUTCOMES = {"identification": "Identification", "exclusion": "Exclusion", "inconclusive": "Inconclusive"}


@dataclass(frozen=True)
class Showing:
    """When known prints were first shown for a mark, and the `minutiae` that its examiner had marked by then."""

    stamp: Stamp
    after_analysis: bool
    minutiae: tuple[Point, ...] = ()


@dataclass(frozen=True)
class Pair:
    """Its number is its place in the list. It `is_new` unless its point on the mark was marked in the analysis."""

    on_mark: Point
    on_print: Point
    is_new: bool = True
    by_machine: bool = False


@dataclass(frozen=True)
class Sheet:
    """One examiner's work on one mark and one print. Without `mark_adjustments` those of the analysis serve."""

    pairs: tuple[Pair, ...] = ()
    alignment: Alignment | None = None
    mark_adjustments: Adjustments | None = None
    print_adjustments: Adjustments = field(default_factory=Adjustments)

    def pairs_in_words(self) -> str:
        if not self.pairs:
            return "None"
        new, machines = sum(pair.is_new for pair in self.pairs), sum(pair.by_machine for pair in self.pairs)
        words = f"{len(self.pairs)}, of which {new} not marked in the analysis"
        return f"{words}; {machines} proposed by the machine" if machines else words


@dataclass(frozen=True)
class Conclusion:
    """An identification is to `shown`. The other outcomes cover `prints`, which are all that the person had then.

    `sheet` is the work on `shown` at that moment. One that is `withdrawn` stays on record, with the `reason`.
    """

    examiner: str
    outcome: str
    shown: KnownPrint
    prints: tuple[int, ...]
    notes: str
    sheet: Sheet
    saw_ranking: bool
    saw_machine_pairs: bool
    stamp: Stamp
    withdrawn: Stamp | None = None
    reason: str = ""

    def __str__(self) -> str:
        if self.outcome == "identification":
            return f"Identification: {self.shown.title.lower()}"
        covered = f"all {len(self.prints)} prints held" if len(self.prints) > 1 else "the one print held"
        return f"{OUTCOMES[self.outcome]}: {covered}"

    def agrees_with(self, other: "Conclusion") -> bool:
        is_same_finger = self.outcome != "identification" or self.shown.may_show_the_finger_of(other.shown)
        return self.outcome == other.outcome and is_same_finger


def standing(conclusions: Sequence[Conclusion]) -> Conclusion | None:
    return conclusions[-1] if conclusions and not conclusions[-1].withdrawn else None


@dataclass(frozen=True)
class Comparison:
    """As `examiner` may see it. Until it `is_open`, other examiners' conclusions are absent from it.

    That somebody has concluded, and how far the verification has come, are never secret.
    """

    mark_id: int
    person: Person
    examiner: str
    is_open: bool
    _conclusions: Mapping[str, Sequence[Conclusion]]
    _verifications: Sequence[Verification]

    @property
    def conclusions(self) -> dict[str, Sequence[Conclusion]]:
        """Each examiner's, oldest first; the examiners in the order in which they began."""
        return {name: self._conclusions[name] for name in self.concluded_by if self.is_open or name == self.examiner}

    @property
    def verifications(self) -> Sequence[Verification]:
        return self._verifications if self.is_open else ()

    @property
    def own(self) -> Conclusion | None:
        return standing(self._conclusions.get(self.examiner, ()))

    @property
    def concluded_by(self) -> list[str]:
        return sorted(self._conclusions, key=lambda name: self._conclusions[name][0].stamp.entry)

    @property
    def first(self) -> str:
        """Whose conclusion is the one to verify."""
        return next(iter(self.concluded_by), "")

    @property
    def state(self) -> State:
        last = self._verifications[-1] if self._verifications else None
        if last and last.outcome == "conflict":
            return State.CONFLICT
        if last and self._still_holds(last):
            return State.VERIFIED
        return State.AWAITING if standing(self._conclusions.get(self.first, ())) else State.UNSIGNED

    @property
    def state_in_words(self) -> str:
        return "Not concluded" if self.state is State.UNSIGNED else self.state.words

    @property
    def awaits_my_verification(self) -> bool:
        return self.state is State.AWAITING and self.first != self.examiner

    @property
    def is_identified(self) -> bool:
        """By every examiner whose conclusion stands and shows, of whom there is one at least."""
        conclusions = filter(None, map(standing, self.conclusions.values()))
        return {conclusion.outcome for conclusion in conclusions} == {"identification"}

    def _verified(self, verification: Verification) -> tuple[Conclusion, Conclusion]:
        first, second = self._conclusions[verification.first], self._conclusions[verification.second]
        return first[verification.versions[0] - 1], second[verification.versions[1] - 1]

    def _still_holds(self, verification: Verification) -> bool:
        return not any(conclusion.withdrawn for conclusion in self._verified(verification))

    def in_words(self, verification: Verification) -> str:
        who, (first, second) = verification.examiner, self._verified(verification)
        if verification.outcome == "conflict":
            found = f"{who} recorded a conflict with the conclusion of {first.examiner}."
        elif verification.outcome == "resolved":
            found = f"{who} recorded how the conflict between {first.examiner} and {second.examiner} was resolved."
            if not first.agrees_with(second):
                found += " Their conclusions still differ."
        elif first.stamp.blind and second.stamp.blind:
            found = f"{who} reached the same conclusion blind, and verified that of {first.examiner}."
        else:
            found = f"{who} agreed with {first.examiner}. The two conclusions were not reached independently."
        if verification.stamp.account == first.stamp.account:
            found += f" {who} and {first.examiner} used the same system account."
        if verification.outcome != "conflict" and not self._still_holds(verification):
            found += " This no longer stands, since a conclusion was withdrawn."
        return found
