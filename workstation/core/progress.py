"""How long work reports on itself, and the time stamps that it leaves."""

from collections.abc import Callable, Iterable, Iterator
from datetime import UTC, datetime
from typing import TypeVar

# Takes what is being done, the steps done and their total. It stops the work by raising `CancelledError`.
Progress = Callable[[str, int, int], None]
T = TypeVar("T")


def unwatched(_title: str, _done: int, _total: int) -> None:
    """For callers that show no progress."""


def counted(items: Iterable[T], total: int, title: str, progress: Progress) -> Iterator[T]:
    progress(title, 0, total)
    for done, item in enumerate(items, 1):
        yield item
        progress(title, done, total)


def now() -> str:
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
