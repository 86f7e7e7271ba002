"""How a long job speaks to whoever started it."""

from collections.abc import Callable
from typing import Any

from workstation.core.findings import Findings


class Watcher:
    """This one listens to nothing. The command's own shows each event, or passes it on to the window."""

    def progress(self, title: str, done: int, total: int) -> None:
        pass

    def show(self, findings: Findings) -> None:
        pass

    def details(self, make: Callable[[], dict[str, Any]]) -> None:
        """More than a terminal can show, so it is made only for the window."""

    def epoch(self, number: int, total: int, training_loss: float, validation_loss: float) -> None:
        pass

    def wants_to_stop(self) -> bool:
        """Whether to finish early with the best so far."""
        return False
