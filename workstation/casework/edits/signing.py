"""Signing an analysis, reopening it, and verifying another examiner's."""

from dataclasses import dataclass

from workstation.casework import stored
from workstation.casework.audit import Key
from workstation.casework.edits.base import (
    MarkEdit,
    require_examiner,
    require_short,
    require_unchanged,
    require_unsigned,
    require_words,
)
from workstation.casework.edits.draft import Draft
from workstation.casework.marks import Mark
from workstation.casework.verification import Outcome, State, Verification
from workstation.core.errors import CaseError


@dataclass(frozen=True)
class Sign(MarkEdit):
    """Locks the analysis, and opens the mark."""

    action = "Sign"

    def check(self, now: Mark) -> None:
        require_unsigned(now)
        require_unchanged(self.mark.analysis, now.analysis)
        if not now.analysis.value:
            raise CaseError(f"Decide the value of mark {now.id} before you sign your analysis.")

    def write_to(self, now: Mark, draft: Draft) -> None:
        draft.append_own(now, "signatures", stored.store_signature(draft.fields(now), now.examiner, draft.stamp()))
        draft.disclose(now, "signature")


@dataclass(frozen=True)
class Reopen(MarkEdit):
    reason: str
    action = "Reopen"

    def check(self, now: Mark) -> None:
        require_examiner(now)
        require_words(self.reason, "Say why you reopen the analysis.")
        if not now.analysis.signature:
            raise CaseError(f"You have no signed analysis of mark {now.id}.")

    def write_to(self, now: Mark, draft: Draft) -> None:
        *earlier, last = draft.fields(now)["signatures", now.examiner]
        draft.set_own(now, "signatures", [*earlier, stored.store_reopening(last, self.reason, draft.stamp())])


def _require_verifier(seen: Mark, now: Mark) -> None:
    require_examiner(now)
    if now.first_signer == now.examiner:
        raise CaseError(f"You were the first to sign mark {now.id}, so this is for another examiner.")
    require_unchanged(seen.analyses.get(now.first_signer), now.analyses.get(now.first_signer))


def _require_ready_to_verify(seen: Mark, now: Mark) -> None:
    _require_verifier(seen, now)
    if now.state is not State.AWAITING:
        raise CaseError(f"Mark {now.id} does not await verification: it is {now.state.words.lower()}.")
    if not now.analysis.signature:
        raise CaseError(f"Sign your own analysis of mark {now.id} first.")


def _record(mark: Mark, draft: Draft, outcome: Outcome, note: str, second: str) -> None:
    first = mark.first_signer
    versions = len(mark.analyses[first].signatures), len(mark.analyses[second].signatures)
    verification = Verification(mark.examiner, outcome, note, first, second, versions, draft.stamp())
    draft.transaction.append(Key("mark", mark.id, "verifications"), stored.store_verification(verification))


@dataclass(frozen=True)
class Agree(MarkEdit):
    note: str = ""
    action = "Agree"

    def check(self, now: Mark) -> None:
        require_short(self.note)
        _require_ready_to_verify(self.mark, now)
        if now.analysis.value != now.analyses[now.first_signer].value:
            raise CaseError(f"The value decisions on mark {now.id} differ. Record a conflict, and how it was resolved.")

    def write_to(self, now: Mark, draft: Draft) -> None:
        _record(now, draft, "agreed", self.note, now.examiner)


@dataclass(frozen=True)
class RecordConflict(MarkEdit):
    note: str
    action = "Record conflict"

    def check(self, now: Mark) -> None:
        _require_ready_to_verify(self.mark, now)
        require_words(self.note, "Say what the conflict is about.")

    def write_to(self, now: Mark, draft: Draft) -> None:
        _record(now, draft, "conflict", self.note, now.examiner)


@dataclass(frozen=True)
class Resolve(MarkEdit):
    """By the verifier, or by a third examiner who has seen both analyses."""

    note: str
    action = "Resolve conflict"

    def check(self, now: Mark) -> None:
        _require_verifier(self.mark, now)
        if now.state is not State.CONFLICT:
            raise CaseError(f"Mark {now.id} is not in conflict.")
        if not now.is_open:
            raise CaseError(f"Mark {now.id} is still blind to you. Score it or reveal it first.")
        conflict = now.verifications[-1]
        if unsigned := [name for name in (conflict.first, conflict.second) if name not in now.signed_by]:
            raise CaseError(
                f"{unsigned[0]} has reopened their analysis of mark {now.id}, and must sign it again first."
            )
        require_words(self.note, "Say how the conflict was resolved.")

    def write_to(self, now: Mark, draft: Draft) -> None:
        _record(now, draft, "resolved", self.note, now.verifications[-1].second)
