"""Something that happens, and those who want to know."""

from collections.abc import Callable
from typing import Generic, ParamSpec

P = ParamSpec("P")


class Event(Generic[P]):
    """Subscribers are called in turn, on the thread that emits. From a job, go through `Jobs.later`."""

    def __init__(self) -> None:
        self._subscribers: list[Callable[P, object]] = []

    def connect(self, subscriber: Callable[P, object]) -> None:
        self._subscribers.append(subscriber)

    def disconnect(self, subscriber: Callable[P, object]) -> None:
        self._subscribers.remove(subscriber)

    def emit(self, *arguments: P.args, **keywords: P.kwargs) -> None:
        for subscriber in list(self._subscribers):
            subscriber(*arguments, **keywords)
