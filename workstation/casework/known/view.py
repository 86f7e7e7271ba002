"""A case's known prints and comparisons, as one examiner may see them."""

from typing import TYPE_CHECKING, Any

from workstation.casework import stored
from workstation.casework.audit import Key
from workstation.casework.known import stored as forms
from workstation.casework.known.comparison import Comparison, Sheet, Showing
from workstation.casework.known.prints import KnownPrint, Person
from workstation.casework.known.search import Ranked, Search
from workstation.casework.marks import Mark
from workstation.casework.store import Store
from workstation.casework.verification import State
from workstation.core.errors import CaseError
from workstation.core.maps import Box

if TYPE_CHECKING:
    from workstation.casework.view import View


class Known:
    """Who has given prints, and how good they are, is never secret. All else waits for a mark's `showing`."""

    def __init__(self, store: Store, view: "View") -> None:
        self._store, self._view = store, view

    def _own(self, mark_id: int, field: str) -> Any:
        examiner = self._view.examiner
        return self._store.get(Key(forms.COMPARISON, mark_id, field, examiner)) if examiner else None

    # People and their prints

    def person(self, number: int) -> Person:
        return forms.read_person(number, self._store.fields(forms.PERSON, number))

    def people(self) -> list[Person]:
        """Those who have a print."""
        return list(dict.fromkeys(known.person for known in self.prints()))

    def find_person(self, name: str) -> Person | None:
        everyone = map(self.person, self._store.numbers(forms.PERSON))
        return next((person for person in everyone if person.name.casefold() == name.casefold()), None)

    def print(self, number: int) -> KnownPrint:
        fields = self._store.fields(forms.PRINT, number)
        return forms.read_print(number, fields, self.person(fields["person", ""]))

    def prints(self, person: Person | None = None, with_removed: bool = False) -> list[KnownPrint]:
        """By person, and then by finger."""
        numbers = self._store.numbers(forms.PRINT)
        if person:
            numbers = [number for number in numbers if self._store.get(Key(forms.PRINT, number, "person")) == person.id]
        found = [known for known in map(self.print, numbers) if with_removed or not known.is_removed]
        return sorted(found, key=lambda known: (known.person.id, not known.finger, known.finger, known.id))

    def is_concluded_on(self, person: Person) -> bool:
        """By anyone, for any mark."""
        wanted = forms.numbered(forms.CONCLUSIONS, person.id)
        marks = self._store.numbers(forms.COMPARISON)
        return any(field == wanted for mark_id in marks for field, _ in self._store.fields(forms.COMPARISON, mark_id))

    # Analysis comes first

    def showing(self, mark: Mark, examiner: str = "") -> Showing | None:
        """This examiner's, unless another is named."""
        found = self._store.get(Key(forms.COMPARISON, mark.id, forms.SHOWN, examiner or self._view.examiner))
        return forms.read_showing(found) if found else None

    def are_shown_for(self, mark: Mark) -> bool:
        return bool(self._own(mark.id, forms.SHOWN))

    def require_shown(self, mark: Mark) -> None:
        if not self.are_shown_for(mark):
            raise CaseError(f"Analysis comes first: known prints have not been opened to you for mark {mark.id}.")

    def marks_still_closed(self) -> list[Mark]:
        return [mark for mark in self._view.marks() if not self.are_shown_for(mark)]

    def copies_of(self, mark: Mark) -> list[Mark]:
        """Every mark on any copy of its image, itself included."""
        return self._view.marks_on_same_pixels(mark, mark.source.pixels_sha256)

    def were_shown_for_its_pixels(self, mark: Mark) -> bool:
        """Also through another outline, or another copy of the image."""
        showings = (self._own(copy.id, forms.SHOWN) for copy in self.copies_of(mark))
        return any(Box(*showing["box"]).overlaps(mark.box) for showing in showings if showing)

    def first_showing(self, examiner: str) -> Showing | None:
        """For whichever mark of the case."""
        showings = (self.showing(mark, examiner) for mark in self._view.marks(with_removed=True))
        return min(filter(None, showings), key=lambda showing: showing.stamp.entry, default=None)

    # Searches

    def gallery_version(self) -> list[int]:
        """Changes whenever a print is added or removed."""
        numbers = self._store.numbers(forms.PRINT)
        return [len(numbers), sum(bool(self._store.get(Key(forms.PRINT, number, "listed"))) for number in numbers)]

    def search(self, mark: Mark) -> Search | None:
        """This examiner's latest."""
        found = self._own(mark.id, forms.SEARCH)
        if not (found and self.are_shown_for(mark)):
            return None
        ranked = (Ranked(self.print(one["print"]), one["score"], one["stands_out"]) for one in found["candidates"])
        return Search(
            stamp=stored.read_stamp(found),
            prints=found["prints"],
            candidates=tuple(candidate for candidate in ranked if not candidate.known.is_removed),
            shortfall=found["shortfall"],
            is_current=found["inputs"] == mark.inputs and found["gallery"] == self.gallery_version(),
        )

    def is_same_finger(self, one: Mark, other: Mark) -> bool | None:
        """What this examiner has decided, if anything."""
        earlier, later = sorted((one.id, other.id))
        decided = self._own(earlier, forms.numbered(forms.SAME_FINGER, later))
        return None if decided is None else bool(decided)

    def marks_like(self, mark: Mark) -> list[Mark]:
        """Those that the matcher suggests are from the same finger, or that this examiner has said are.

        A mark that is still to be analysed is left out, since it would be seen beside a better one.
        """
        if not self.are_shown_for(mark):
            return []
        suggested = (self._own(mark.id, forms.SEARCH) or {}).get("similar", ())
        return [
            other
            for other in self._view.marks()
            if (other.id in suggested or self.is_same_finger(mark, other))
            and (self.are_shown_for(other) or other.analysis.signature)
        ]

    # Comparisons

    def compared_by(self, mark_id: int) -> tuple[str, ...]:
        fields = self._store.fields(forms.COMPARISON, mark_id)
        return tuple(examiner for field, examiner in fields if field.startswith(forms.SHEET))

    def sheet(self, mark: Mark, known: KnownPrint) -> Sheet:
        return forms.read_sheet(self._own(mark.id, forms.numbered(forms.SHEET, known.id)))

    def last_compared(self, mark: Mark) -> KnownPrint | None:
        """The print that this examiner has identified the mark to, or else the one with most of their pairs."""
        for comparison in self.comparisons(mark):
            if comparison.own and comparison.own.outcome == "identification":
                return comparison.own.shown
        worked_on = (known for known in self.prints() if self._own(mark.id, forms.numbered(forms.SHEET, known.id)))
        return max(worked_on, key=lambda known: len(self.sheet(mark, known).pairs), default=None)

    def saw_machine_pairs(self, mark: Mark, known: KnownPrint) -> bool:
        return bool(self._own(mark.id, forms.numbered(forms.MACHINE_PAIRS, known.id)))

    def comparison(self, mark: Mark, person: Person) -> Comparison:
        fields, view = self._store.fields(forms.COMPARISON, mark.id), self._view
        wanted = forms.numbered(forms.CONCLUSIONS, person.id)
        conclusions = {
            examiner: [forms.read_conclusion(examiner, one, self.print) for one in history]
            for (field, examiner), history in fields.items()
            if field == wanted
        }
        verifications = fields.get((forms.numbered(forms.VERIFICATIONS, person.id), ""), ())
        is_disclosed = not view.is_blind or bool(self._own(mark.id, forms.numbered(forms.DISCLOSED, person.id)))
        is_open = view.is_unblinded or (is_disclosed and self.are_shown_for(mark))
        return Comparison(
            mark.id, person, view.examiner, is_open, conclusions, list(map(stored.read_verification, verifications))
        )

    def _concluded(self, mark: Mark) -> list[Comparison]:
        fields = (forms.split_field(field) for field, _ in self._store.fields(forms.COMPARISON, mark.id))
        people = sorted({number for name, number in fields if name == forms.CONCLUSIONS})
        return [self.comparison(mark, self.person(number)) for number in people]

    def comparisons(self, mark: Mark) -> list[Comparison]:
        """Those in which someone has concluded. Even whom they concern would tell something before the analysis."""
        return self._concluded(mark) if self._view.is_unblinded or self.are_shown_for(mark) else []

    def has_hidden_conclusions(self, mark: Mark) -> bool:
        return any(len(one.conclusions) < len(one.concluded_by) for one in self._concluded(mark))

    def is_identified(self, mark: Mark) -> bool:
        """As far as this examiner may know."""
        return any(comparison.is_identified for comparison in self.comparisons(mark))

    def status(self, mark: Mark) -> str:
        """In a few words, for a list of marks."""
        if self.awaits_my_verification(mark):
            return "Comparison to verify"
        comparisons = self.comparisons(mark)
        if any(comparison.state is State.CONFLICT for comparison in comparisons):
            return "Comparison in conflict"
        if self.is_identified(mark):
            return "Identified"
        if comparisons:
            return "Compared"
        search = self.search(mark)
        return "A print stands out" if search and search.has_one_standing_out else ""

    def awaits_my_verification(self, mark: Mark) -> bool:
        return any(comparison.awaits_my_verification for comparison in self._concluded(mark))
