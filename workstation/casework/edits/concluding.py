"""An examiner's conclusion on a mark and a person, and a second examiner's verification of it."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from workstation.casework import stored
from workstation.casework.audit import Key
from workstation.casework.edits.base import require_short, require_unchanged, require_words
from workstation.casework.edits.comparing import ComparisonEdit, as_recorded, own_key, require_unconcluded
from workstation.casework.edits.draft import Draft
from workstation.casework.known import stored as forms
from workstation.casework.known.comparison import OUTCOMES, Comparison, Conclusion, Sheet, standing
from workstation.casework.known.prints import KnownPrint, Person
from workstation.casework.marks import Mark
from workstation.casework.verification import Outcome, State, Verification
from workstation.casework.view import View
from workstation.core.errors import CaseError, UsageError


def _is_blind(mark: Mark, draft: Draft) -> bool:
    """An identification of one person tells about all the others, so no colleague's conclusion may have shown."""
    known = draft.view.known
    copies = [copy for copy in known.copies_of(mark) if copy.box.overlaps(mark.box)]
    seen = {name for copy in copies for comparison in known.comparisons(copy) for name in comparison.conclusions}
    return draft.view.is_blind and seen <= {mark.examiner} and not draft.was_unblinded(mark)


def _disclose(mark: Mark, people: Iterable[Person], draft: Draft) -> None:
    for person in people:
        if not draft.view.known.comparison(mark, person).is_open:
            draft.transaction.set(own_key(mark, forms.DISCLOSED, person.id), stored.store_stamp(draft.stamp()))


@dataclass(frozen=True)
class Conclude(ComparisonEdit):
    """It locks the work on this person. Colleagues' conclusions open once each has been matched by one's own."""

    shown: KnownPrint
    sheet: Sheet
    outcome: str
    notes: str = ""
    action = "Conclude"

    def guard(self, view: View) -> None:
        super().guard(view)
        require_short(self.notes)
        require_unconcluded(view, self.mark, self.shown)
        if self.outcome not in OUTCOMES:
            raise UsageError(f"Choose your conclusion: {', '.join(OUTCOMES)}.")
        own = (comparison.own for comparison in view.known.comparisons(self.mark))
        if self.outcome == "identification" and any(one and one.outcome == self.outcome for one in own):
            raise CaseError(
                f"You have identified mark {self.mark.id} to another person. Withdraw that first or, if the image"
                " holds two marks, outline each."
            )

    def write_to(self, now: Mark, draft: Draft) -> None:
        known, person = draft.view.known, self.shown.person
        prints = known.prints(person)
        processing = self.sheet.mark_adjustments or now.analysis.adjustments  # which a reopening may later change
        conclusion = Conclusion(
            examiner=now.examiner,
            outcome=self.outcome,
            shown=self.shown,
            prints=tuple(one.id for one in prints),
            notes=self.notes,
            sheet=as_recorded(draft.view, now, replace(self.sheet, mark_adjustments=processing)),
            saw_ranking=known.search(now) is not None,
            saw_machine_pairs=any(known.saw_machine_pairs(now, one) for one in prints),
            stamp=replace(draft.stamp(), blind=_is_blind(now, draft)),
        )
        draft.transaction.append(own_key(now, forms.CONCLUSIONS, person.id), forms.store_conclusion(conclusion))
        draft.transaction.set(own_key(now, forms.SHEET, self.shown.id), forms.store_sheet(conclusion.sheet))
        others = [comparison for comparison in known.comparisons(now) if comparison.person != person]
        if not any(other.awaits_my_verification and not (other.own or other.is_open) for other in others):
            _disclose(now, [person, *(other.person for other in others if other.own)], draft)


@dataclass(frozen=True)
class RevealConclusions(ComparisonEdit):
    person: Person
    action = "Reveal conclusions"

    def write_to(self, now: Mark, draft: Draft) -> None:
        _disclose(now, [self.person], draft)


@dataclass(frozen=True)
class Withdraw(ComparisonEdit):
    person: Person
    reason: str
    action = "Withdraw conclusion"

    def guard(self, view: View) -> None:
        super().guard(view)
        require_words(self.reason, "Say why you withdraw the conclusion.")
        if not view.known.comparison(self.mark, self.person).own:
            raise CaseError(f"You have no conclusion on mark {self.mark.id} and this person.")

    def write_to(self, now: Mark, draft: Draft) -> None:
        key = own_key(now, forms.CONCLUSIONS, self.person.id)
        *earlier, last = draft.get(key)
        draft.transaction.set(key, [*earlier, forms.store_withdrawal(last, self.reason, draft.stamp())])


@dataclass(frozen=True)
class VerifyConclusion(ComparisonEdit):
    """`seen` is the comparison as the verifier saw it. A conflict may also be resolved by a third examiner."""

    seen: Comparison
    outcome: Outcome
    note: str = ""
    action = "Verify conclusion"

    def guard(self, view: View) -> None:
        super().guard(view)
        require_short(self.note)
        now = view.known.comparison(self.mark, self.seen.person)
        require_unchanged(self.seen, now)
        if now.first == now.examiner:
            raise CaseError("You were the first to conclude, so this is for another examiner.")
        if not now.is_open:
            raise CaseError("The other conclusion is still blind to you. Record your own first.")
        if self.outcome == "resolved":
            self._check_resolution(now)
        else:
            self._check_verification(now)

    def _check_verification(self, now: Comparison) -> None:
        if now.state is not State.AWAITING:
            raise CaseError(f"This comparison does not await verification: it is {now.state_in_words.lower()}.")
        if not now.own:
            raise CaseError("Record your own conclusion first.")
        if self.outcome == "conflict":
            require_words(self.note, "Say what the conflict is about.")
        elif not now.own.agrees_with(now.conclusions[now.first][-1]):
            raise CaseError("The conclusions differ. Record a conflict, and how it was resolved.")

    def _check_resolution(self, now: Comparison) -> None:
        if now.state is not State.CONFLICT:
            raise CaseError("This comparison is not in conflict.")
        for name in (now.first, now.verifications[-1].second):
            if not standing(now.conclusions[name]):
                raise CaseError(f"{name} has withdrawn their conclusion, and must record another first.")
        require_words(self.note, "Say how the conflict was resolved.")

    def write_to(self, now: Mark, draft: Draft) -> None:
        seen = self.seen
        second = seen.verifications[-1].second if self.outcome == "resolved" else now.examiner
        versions = len(seen.conclusions[seen.first]), len(seen.conclusions[second])
        found = Verification(now.examiner, self.outcome, self.note, seen.first, second, versions, draft.stamp())
        key = Key(forms.COMPARISON, now.id, forms.numbered(forms.VERIFICATIONS, seen.person.id))
        draft.transaction.append(key, stored.store_verification(found))
