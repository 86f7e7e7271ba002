"""Opening the known prints for a mark, and the examiner's work in comparing it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from workstation.casework import stored
from workstation.casework.audit import Entry, Key
from workstation.casework.edits.base import Edit, MarkEdit, require_examiner, require_unchanged
from workstation.casework.edits.draft import Draft
from workstation.casework.known import stored as forms
from workstation.casework.known.comparison import Sheet, Showing
from workstation.casework.known.prints import KnownPrint
from workstation.casework.marks import Mark
from workstation.casework.markup import LATE, Markup
from workstation.casework.view import View
from workstation.core.errors import CaseError, UsageError

MOST_PAIRS = 100  # more numbers would not fit round a chart


def own_key(mark: Mark, field: str, number: int = 0) -> Key:
    return Key(forms.COMPARISON, mark.id, forms.numbered(field, number) if number else field, mark.examiner)


def with_late_points_orange(view: View, mark: Mark, markup: Markup) -> Markup:
    """As in the GYRO scheme: every minutia that was not in its place when known prints were first shown."""
    if not view.known.were_shown_for_its_pixels(mark):
        return markup
    showing = view.known.showing(mark)
    early = set(showing.minutiae if showing else ())
    points = (one if (one.x, one.y) in early else replace(one, colour=LATE) for one in markup.minutiae)
    return replace(markup, minutiae=tuple(points))


def as_recorded(view: View, mark: Mark, sheet: Sheet) -> Sheet:
    """Whether a point was in the analysis is the case's to say, and not the caller's."""
    showing = view.known.showing(mark)
    early = set(showing.minutiae if showing else ())
    return replace(sheet, pairs=tuple(replace(pair, is_new=pair.on_mark not in early) for pair in sheet.pairs))


@dataclass(frozen=True)
class OpenKnownPrints(MarkEdit):
    """It opens the mark too, since candidates and pairs are the model's results."""

    without_analysis: bool = False
    action = "Open known prints"

    def check(self, now: Mark) -> None:
        require_examiner(now)
        if not (now.analysis.signature or self.without_analysis):
            raise CaseError(f"Analysis comes first: sign yours of mark {now.id}, or choose to go on without.")

    def write_to(self, now: Mark, draft: Draft) -> None:
        known = draft.view.known
        if known.are_shown_for(now):
            return
        early = tuple((one.x, one.y) for one in now.analysis.markup.minutiae if one.colour != LATE)
        after_analysis = bool(now.analysis.signature) and not known.were_shown_for_its_pixels(now)
        showing = Showing(draft.stamp(), after_analysis, early)
        draft.transaction.set(own_key(now, forms.SHOWN), forms.store_showing(showing, now.box))
        draft.disclose(now, "reveal")


@dataclass(frozen=True)
class ComparisonEdit(MarkEdit):
    def guard(self, view: View) -> None:
        super().guard(view)
        view.known.require_shown(self.mark)


def require_unconcluded(view: View, mark: Mark, known: KnownPrint) -> None:
    require_unchanged(known, view.known.print(known.id))
    if view.known.comparison(mark, known.person).own:
        raise CaseError(f"You have concluded on mark {mark.id} and this person. To change that, withdraw it first.")


@dataclass(frozen=True)
class Compare(ComparisonEdit):
    """Pairs, alignment and processing. `old` is the sheet as the examiner saw it."""

    known: KnownPrint
    old: Sheet
    new: Sheet
    action: str = "Compare"

    def guard(self, view: View) -> None:
        super().guard(view)
        require_unconcluded(view, self.mark, self.known)
        require_unchanged(self.old, view.known.sheet(self.mark, self.known))
        if len(self.new.pairs) > MOST_PAIRS:
            raise UsageError(f"A comparison has at most {MOST_PAIRS} pairs.")

    def write_to(self, now: Mark, draft: Draft) -> None:
        sheet = as_recorded(draft.view, now, self.new)
        draft.transaction.set(own_key(now, forms.SHEET, self.known.id), forms.store_sheet(sheet))

    def undoing(self, view: View, entries: Sequence[Entry]) -> list[Edit]:
        return [replace(self, old=view.known.sheet(self.mark, self.known), new=self.old)]


@dataclass(frozen=True)
class ShowMachinePairs(ComparisonEdit):
    known: KnownPrint
    action = "Show the machine's pairs"

    def write_to(self, now: Mark, draft: Draft) -> None:
        if not draft.view.known.saw_machine_pairs(now, self.known):
            draft.transaction.set(own_key(now, forms.MACHINE_PAIRS, self.known.id), stored.store_stamp(draft.stamp()))


@dataclass(frozen=True)
class DecideSameFinger(ComparisonEdit):
    """None takes the decision back. It changes no search: every mark is always searched by itself."""

    other: Mark
    old: bool | None
    new: bool | None
    action = "Decide on one finger"

    def guard(self, view: View) -> None:
        super().guard(view)
        require_unchanged(self.old, view.known.is_same_finger(self.mark, self.other))

    def write_to(self, now: Mark, draft: Draft) -> None:
        earlier, later = sorted((now, self.other), key=lambda mark: mark.id)
        draft.transaction.set(own_key(earlier, forms.SAME_FINGER, later.id), self.new)

    def undoing(self, view: View, entries: Sequence[Entry]) -> list[Edit]:
        return [replace(self, old=self.new, new=self.old)]
