"""Puts a command's question about a table to the user, and keeps the answer while that table stays as it is."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QRadioButton, QWidget

from workstation.core.questions import Answer, Question
from workstation.gui import widgets

_MOST_WITHOUT_SCROLLING = 12


def _last_changed(table: str) -> int | None:
    try:
        return Path(table).stat().st_mtime_ns
    except OSError:
        return None


class Questions:
    """`forget_button` shows while there are answers."""

    def __init__(self, parent: QWidget) -> None:
        self._parent = parent
        self._answers: dict[Answer, int | None] = {}
        self.forget_button = widgets.button("Forget my answers about the tables", self._forget)
        self.forget_button.hide()

    def arguments(self) -> list[str]:
        current = [answer for answer, changed in self._answers.items() if changed == _last_changed(answer.table)]
        return [f"--answer={answer}" for answer in current]

    def ask(self, question: Question, then: Callable[[], None]) -> None:
        """Nothing is chosen beforehand, so that a hasty OK cannot settle it."""
        kind = QCheckBox if question.several else QRadioButton
        buttons = {value: kind(words.replace("&", "&&")) for value, words in question.choices.items()}
        choices: QWidget = widgets.holding(widgets.column(*buttons.values()))
        if len(buttons) > _MOST_WITHOUT_SCROLLING:
            choices = widgets.scrolling(choices)
        changed = _last_changed(question.table)

        def accept() -> bool:
            chosen = [value for value, button in buttons.items() if button.isChecked()]
            if not chosen:
                widgets.tell(self._parent, "Choose an answer, or cancel and correct the table.")
                return False
            self._answers[question.answer(*chosen)] = changed
            self.forget_button.show()
            then()
            return True

        name = Path(question.table).name
        widgets.ask(self._parent, "How to read a table", {"": choices}, accept, f"{name}\n\n{question.text}")

    def _forget(self) -> None:
        self._answers.clear()
        self.forget_button.hide()
