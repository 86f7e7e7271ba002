"""What an edit writes with. It is the one place that decides whether an opinion is blind."""

from dataclasses import replace
from typing import Any

from workstation.casework import looks, stored
from workstation.casework.analysis import Stamp
from workstation.casework.audit import Key
from workstation.casework.disclosures import Cause, Disclosure
from workstation.casework.marks import Mark
from workstation.casework.originals import Originals
from workstation.casework.store import Fields, Store, Transaction
from workstation.casework.view import View, tidy_name
from workstation.core.progress import now

CASE_DISCLOSURES = Key("case", 0, "disclosures")


class Draft:
    """`view` shows the case as it was before the transaction."""

    def __init__(self, store: Store, view: View, originals: Originals, transaction: Transaction) -> None:
        self._store, self._originals = store, originals
        self.view, self.transaction = view, transaction

    def fields(self, mark: Mark) -> Fields:
        return self._store.fields("mark", mark.id)

    def get(self, key: Key) -> Any:
        return self._store.get(key)

    def set(self, mark: Mark, field: str, value: Any) -> None:
        self.transaction.set(Key("mark", mark.id, field), value)

    def set_own(self, mark: Mark, field: str, value: Any) -> None:
        self.transaction.set(Key("mark", mark.id, field, mark.examiner), value)

    def append_own(self, mark: Mark, field: str, item: Any) -> None:
        self.transaction.append(Key("mark", mark.id, field, mark.examiner), item)

    def exhibit_number(self, name: str) -> int | None:
        """A name that the case does not know yet becomes an exhibit. An empty one stands for none."""
        if not tidy_name(name):
            return None
        known = self.view.find_exhibit(name)
        return known.id if known else self.transaction.add("exhibit", name=tidy_name(name))

    def stamp(self) -> Stamp:
        return Stamp(now(), self.transaction.account, self.transaction.sequence + 1)

    def opinion_stamp(self, mark: Mark) -> Stamp:
        stamp = self.stamp()
        if not self.view.is_blind:
            return replace(stamp, blind=False)
        pixels = self._originals.pixels_sha256(mark)
        shown = self._disclosures(mark, pixels)
        if any(disclosure.reached(mark.examiner, stamp.account) for disclosure in shown):
            return replace(stamp, blind=False)
        if look := looks.first_look(pixels, mark.box):
            box, time = look
            self._keep(mark, Disclosure(mark.examiner, stamp.account, time, "quick look", box))
            return replace(stamp, blind=False)
        return replace(stamp, blind=True, shared_account=any(one.account == stamp.account for one in shown))

    def was_unblinded(self, mark: Mark) -> bool:
        """Whether all that the case holds on the mark was at some time open to its examiner."""
        of_case = map(stored.read_disclosure, self._store.get(CASE_DISCLOSURES, ()))
        whole = (one for one in of_case if one.cause != "quick look" and one.last_mark >= mark.id)
        return any(one.reached(mark.examiner, self.transaction.account) for one in whole)

    def _disclosures(self, mark: Mark, pixels_sha256: str) -> list[Disclosure]:
        """To anyone, of any of the mark's pixels, through any mark on any copy of its image."""
        copies = self.view.marks_on_same_pixels(mark, pixels_sha256)
        earliest = min(copy.id for copy in copies)
        of_case = map(stored.read_disclosure, self._store.get(CASE_DISCLOSURES, ()))
        found = [disclosure for disclosure in of_case if disclosure.last_mark >= earliest]
        for copy in copies:
            for (field, _), history in self.fields(copy).items():
                if field == "disclosures":
                    found += map(stored.read_disclosure, history)
        return [disclosure for disclosure in found if disclosure.covers(mark.box)]

    def _keep(self, mark: Mark, disclosure: Disclosure) -> None:
        self.append_own(mark, "disclosures", stored.store_disclosure(disclosure))

    def disclose(self, mark: Mark, cause: Cause) -> None:
        """Opens the mark to its examiner."""
        if not mark.was_disclosed:
            self._keep(mark, Disclosure(mark.examiner, self.transaction.account, now(), cause, mark.box))

    def disclose_all(self, examiner: str, account: str, cause: Cause) -> None:
        disclosure = Disclosure(examiner, account, now(), cause, last_mark=self.transaction.next_number("mark") - 1)
        self.transaction.append(CASE_DISCLOSURES, stored.store_disclosure(disclosure))
