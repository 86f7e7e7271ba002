"""A second examiner's check of a signed analysis, and how far a mark has come on the way to it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Literal

from workstation.casework.analysis import Analysis, Stamp

Outcome = Literal["agreed", "conflict", "resolved"]


class State(StrEnum):
    UNSIGNED = "unsigned"
    AWAITING = "awaiting_verification"
    CONFLICT = "conflict"
    VERIFIED = "verified"

    @property
    def words(self) -> str:
        return _STATE_WORDS[self]


_STATE_WORDS = {
    State.UNSIGNED: "Not signed",
    State.AWAITING: "Awaits verification",
    State.CONFLICT: "In conflict",
    State.VERIFIED: "Verified",
}


@dataclass(frozen=True)
class Verification:
    """What `examiner` found about the analyses of `first` and `second`, each as signed for the `versions`-th time."""

    examiner: str
    outcome: Outcome
    note: str
    first: str
    second: str
    versions: tuple[int, int]
    stamp: Stamp

    def signed(self, analyses: Mapping[str, Analysis]) -> tuple[Analysis, Analysis]:
        """The two analyses as they were then."""
        first, second = analyses[self.first], analyses[self.second]
        return first.signatures[self.versions[0] - 1].analysis, second.signatures[self.versions[1] - 1].analysis

    def still_holds(self, analyses: Mapping[str, Analysis]) -> bool:
        """Not once either analysis has been reopened."""
        signers = zip((self.first, self.second), self.versions, strict=True)
        return not any(analyses[name].signatures[version - 1].reopened for name, version in signers)


def first_signer(analyses: Mapping[str, Analysis]) -> str:
    """Whose analysis is the one to verify. Empty until someone has signed."""
    signed = [analysis for analysis in analyses.values() if analysis.signatures]
    return min(signed, key=lambda analysis: analysis.signatures[0].stamp.entry).examiner if signed else ""


def state_of(analyses: Mapping[str, Analysis], verifications: Sequence[Verification]) -> State:
    if verifications and verifications[-1].outcome == "conflict":
        return State.CONFLICT
    if verifications and verifications[-1].still_holds(analyses):
        return State.VERIFIED
    first = first_signer(analyses)
    return State.AWAITING if first and analyses[first].signature else State.UNSIGNED


def were_independent(first: Analysis, second: Analysis) -> bool:
    """Whether neither examiner can have seen the other's value decision when making their own."""
    theirs, verifiers = first.values[-1].stamp, second.values[-1].stamp
    return bool(verifiers.blind and (theirs.blind or theirs.entry < second.values[0].stamp.entry))


def in_words(verification: Verification, analyses: Mapping[str, Analysis]) -> str:
    who, first, second = verification.examiner, verification.first, verification.second
    if verification.outcome == "conflict":
        found = f"{who} recorded a conflict with the analysis by {first}."
    elif verification.outcome == "resolved":
        found = f"{who} recorded how the conflict between {first} and {second} was resolved."
    elif were_independent(*verification.signed(analyses)):
        found = f"{who} reached the same value decision blind, and agreed with the analysis by {first}."
    else:
        found = f"{who} agreed with the analysis by {first}. The two value decisions were not made independently."
    sentences = [found]
    if verification.stamp.account == analyses[first].signatures[verification.versions[0] - 1].stamp.account:
        sentences.append(f"{who} and {first} used the same system account.")
    if verification.outcome != "conflict" and not verification.still_holds(analyses):
        sentences.append("This no longer stands, since an analysis was reopened.")
    return " ".join(sentences)
