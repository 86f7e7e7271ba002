"""What the readers of Type-9's four conventions share."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from workstation.core.description import POSITIONS
from workstation.core.errors import UnreadableFileError
from workstation.formats.an2k.records import Record

_MOST_ITEMS = 9
T = TypeVar("T")


def whole(text: str) -> int:
    if len(text) > 9:
        raise ValueError(text)
    return int(text)


def known_positions(codes: Iterable[int]) -> tuple[int, ...]:
    """An unknown finger alone is what every writer puts when nothing was said."""
    positions = tuple(dict.fromkeys(code for code in codes if code in POSITIONS))
    return () if positions == (0,) else positions


class FieldReader:
    """Remembers which fields were read, so that the others can be named to the user."""

    def __init__(self, record: Record) -> None:
        self._record = record
        self.read_fields: set[int] = set()

    def subfields(self, number: int) -> list[list[str]]:
        """Each is filled up with empty items."""
        self.read_fields.add(number)
        return [[item.strip() for item in items] + [""] * _MOST_ITEMS for items in self._record.subfields(number)]

    def required(self, number: int, parse: Callable[[list[str]], T]) -> tuple[T, ...]:
        try:
            return tuple(map(parse, self.subfields(number)))
        except (ValueError, KeyError) as error:
            raise UnreadableFileError(f"Field 9.{number:03} is damaged.") from error

    def optional(self, number: int, parse: Callable[[list[str]], T]) -> tuple[T, ...]:
        """A damaged one counts as not read, and costs nothing else."""
        try:
            return self.required(number, parse)
        except UnreadableFileError:
            self.read_fields.discard(number)
            return ()

    def first(self, number: int, parse: Callable[[list[str]], T]) -> T | None:
        return next(iter(self.optional(number, parse)), None)
