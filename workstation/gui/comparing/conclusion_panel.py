"""The examiner's conclusion on the mark and one person, and its verification. No outcome is ever chosen for them."""

from collections.abc import Iterator

from PySide6.QtWidgets import QButtonGroup, QLineEdit, QPlainTextEdit, QRadioButton, QWidget

from workstation.casework import edits
from workstation.casework.known.comparison import OUTCOMES, Comparison, Conclusion, standing
from workstation.casework.known.prints import KnownPrint
from workstation.casework.marks import Mark
from workstation.casework.verification import Outcome, State
from workstation.gui import widgets
from workstation.workspace.comparing import Comparing


def _told(conclusion: Conclusion) -> str:
    lines = [f"{conclusion.examiner}. {conclusion} ({conclusion.stamp.blindness}).", conclusion.notes]
    if conclusion.withdrawn:
        lines.append(f"Withdrawn: {conclusion.reason}")
    return "\n".join(filter(None, lines))


def _history(comparison: Comparison) -> Iterator[str]:
    for conclusions in comparison.conclusions.values():
        yield from map(_told, conclusions)
    for one in comparison.verifications:
        yield f"{comparison.in_words(one)} {one.note}".strip()
    if hidden := [name for name in comparison.concluded_by if name not in comparison.conclusions]:
        until = "on each person who is marked 'to verify'" if comparison.own else "yourself"
        yield f"{' and '.join(hidden)} concluded on this person. That stays hidden until you have concluded {until}."


class ConclusionPanel(QWidget):
    def __init__(self, comparing: Comparing) -> None:
        super().__init__()
        self._comparing = comparing
        self._subject: object = None
        self._drafts: dict[object, str] = {}
        self.title, self.state, self.pairs = widgets.label(bold=True, size=1.1), widgets.label(), widgets.label()
        self.history = widgets.label()
        self.outcomes = {outcome: QRadioButton(words) for outcome, words in OUTCOMES.items()}
        self._choice = QButtonGroup(self)
        for choice in self.outcomes.values():
            self._choice.addButton(choice)
        self._choice.buttonToggled.connect(self._refresh)
        self.notes = QPlainTextEdit(tabChangesFocus=True, maximumHeight=110, accessibleName="Notes")
        self.conclude_button = widgets.button("Record my conclusion…", self._conclude)
        self.agree_button = widgets.button("Agree", lambda: self._verify("agreed"))
        self.conflict_button = widgets.button("Record a conflict", lambda: self._verify("conflict"))
        self.resolve_button = widgets.button("Record the resolution", lambda: self._verify("resolved"))
        self.reveal_button = widgets.button("Reveal it now…", self._reveal)
        self.withdraw_button = widgets.button("Withdraw my conclusion…", self._withdraw)
        self.whose = widgets.choice({})
        self.whose.setAccessibleName("Whose points are shown")
        self.whose.activated.connect(self._show_points)
        verifying = self.agree_button, self.conflict_button, self.resolve_button
        about = self.title, self.state, self.whose, self.pairs, self.history
        deciding = *self.outcomes.values(), self.notes, self.conclude_button, *verifying
        layout = widgets.column(*about, *deciding, None, self.reveal_button, self.withdraw_button)
        layout.setSpacing(8)
        self.setLayout(layout)
        comparing.changed.connect(self._refresh)

    @property
    def _shown(self) -> tuple[Mark, KnownPrint, Comparison]:
        comparing = self._comparing
        assert comparing.mark and comparing.known and comparing.comparison
        return comparing.mark, comparing.known, comparing.comparison

    @property
    def _outcome(self) -> str:
        return next((outcome for outcome, choice in self.outcomes.items() if choice.isChecked()), "")

    def _clear_choice(self) -> None:
        self._choice.setExclusive(False)
        for choice in self.outcomes.values():
            choice.setChecked(False)
        self._choice.setExclusive(True)

    def _turn_to(self, subject: object) -> None:
        """Notes that are being typed wait for the examiner's return. A chosen outcome never carries over."""
        if subject != self._subject:
            self._drafts[self._subject], self._subject = self.notes.toPlainText(), subject
            self.notes.setPlainText(self._drafts.get(subject, ""))
            self._clear_choice()

    def _refresh(self) -> None:
        comparing, comparison = self._comparing, self._comparing.comparison
        workspace = comparing.workspace
        self._turn_to(comparison and (workspace.case.path, comparison.examiner, comparison.mark_id, comparison.person))
        if not comparison:
            self.history.clear()
            return
        self.title.setText(str(comparison.person))
        self.state.setText(f"{comparison.state_in_words}.")
        self.pairs.setText(f"Points paired on this print: {comparing.sheet.pairs_in_words().lower()}.")
        self.history.setText("\n\n".join(_history(comparison)))
        self.history.setVisible(bool(self.history.text()))
        colleagues = [name for name in comparison.conclusions if name != comparison.examiner]
        self.whose.clear()
        for name in ("", *colleagues):
            self.whose.addItem(f"Show the points of {name}" if name else "Show my points", name)
        widgets.choose(self.whose, comparing.whose)
        self.whose.setVisible(bool(colleagues))
        self._offer(comparison)

    def _offer(self, comparison: Comparison) -> None:
        can_sign, can_conclude, own = self._comparing.workspace.can_sign, self._comparing.can_edit, comparison.own
        is_second = can_sign and comparison.is_open and comparison.first != comparison.examiner
        can_verify = bool(is_second and own and comparison.state is State.AWAITING)
        can_resolve = is_second and comparison.state is State.CONFLICT and not self._outcome
        first = standing(comparison.conclusions.get(comparison.first, ()))
        for widget in (*self.outcomes.values(), self.conclude_button):
            widget.setVisible(can_conclude)
        self.conclude_button.setEnabled(bool(self._outcome))
        self.agree_button.setVisible(can_verify)
        self.agree_button.setEnabled(bool(own and first and own.agrees_with(first)))
        self.conflict_button.setVisible(can_verify)
        self.resolve_button.setVisible(can_resolve)
        self.reveal_button.setVisible(can_sign and len(comparison.conclusions) < len(comparison.concluded_by))
        self.withdraw_button.setVisible(can_sign and bool(own))
        self.notes.setVisible(can_conclude or can_verify or can_resolve)
        if can_conclude:
            self.notes.setPlaceholderText("Notes, which the report prints")
        else:
            self.notes.setPlaceholderText("How was it resolved?" if can_resolve else "A note, which a conflict needs")

    def _show_points(self) -> None:
        _, known, comparison = self._shown
        whose = self.whose.currentData()
        conclusions = comparison.conclusions.get(whose or comparison.examiner)
        self._comparing.choose(conclusions[-1].shown if conclusions else known, whose)

    def _conclude(self) -> None:
        (mark, known, _), outcome = self._shown, self._outcome
        count = len(self._comparing.workspace.case.known.prints(known.person))
        prints = f"all {count} prints of {known.person.name}" if count > 1 else f"the one print of {known.person.name}"
        finding = {
            "identification": f"an identification of mark {mark.id} to {known.name}",
            "exclusion": f"that you exclude {prints} as the source of mark {mark.id}",
            "inconclusive": f"that your comparison of mark {mark.id} with {prints} is inconclusive",
        }[outcome]

        def record() -> None:
            if self._comparing.known == known and self._comparing.conclude(outcome, self.notes.toPlainText()):
                self.notes.clear()
                self._clear_choice()

        question = f"Record, as {mark.examiner}, {finding}? That locks your points, and withdrawing it needs a reason."
        widgets.confirm(self, question, "Record", record)

    def _verify(self, outcome: Outcome) -> None:
        mark, _, comparison = self._shown
        if self._comparing.record(edits.VerifyConclusion(mark, comparison, outcome, self.notes.toPlainText())):
            self.notes.clear()

    def _reveal(self) -> None:
        mark, known, _ = self._shown
        question = (
            "Show the other examiners' conclusions on this person? This is recorded, and no conclusion that you"
            " record on this mark afterwards will count as blind."
        )
        reveal = edits.RevealConclusions(mark, known.person)
        widgets.confirm(self, question, "Reveal", lambda: self._comparing.record(reveal))

    def _withdraw(self) -> None:
        (mark, known, _), reason = self._shown, QLineEdit()
        note = "The conclusion stays on record, and the report shows it with your reason."

        def withdraw() -> bool:
            return self._comparing.record(edits.Withdraw(mark, known.person, reason.text()))

        widgets.ask(self, "Withdraw", {"Reason": reason}, withdraw, note)


class SameFingerPanel(QWidget):
    """Stands in the conclusion's place while the other image is a mark."""

    def __init__(self, comparing: Comparing) -> None:
        super().__init__()
        self._comparing = comparing
        self.answers = {
            True: QRadioButton("From one finger"),
            False: QRadioButton("From different fingers"),
            None: QRadioButton("Not decided"),
        }
        for answer, choice in self.answers.items():
            choice.clicked.connect(lambda _is_on=False, answer=answer: self._decide(answer))
        words = "Whether these two marks are from one finger is for you to say. Either way, each is searched by itself."
        self.setLayout(widgets.column(widgets.label(words), *self.answers.values(), None))
        comparing.changed.connect(self._refresh)

    def _decide(self, answer: bool | None) -> None:
        workspace, mark, other = self._comparing.workspace, self._comparing.mark, self._comparing.other
        assert mark and isinstance(other, Mark)
        workspace.apply(edits.DecideSameFinger(mark, other, workspace.case.known.is_same_finger(mark, other), answer))

    def _refresh(self) -> None:
        workspace, mark, other = self._comparing.workspace, self._comparing.mark, self._comparing.other
        self.setEnabled(workspace.can_sign)
        if mark and isinstance(other, Mark):
            self.answers[workspace.case.known.is_same_finger(mark, other)].setChecked(True)
