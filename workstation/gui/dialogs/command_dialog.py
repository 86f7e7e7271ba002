"""A window that runs one of the program's own commands as a child process, while the examiner works on."""

import json
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from PySide6.QtCore import QProcess, QTimer
from PySide6.QtWidgets import QDialog, QLayout, QPushButton, QWidget

from workstation.core.child_process import own_command
from workstation.core.files import Output
from workstation.core.findings import Findings
from workstation.core.output_kinds import FILTER, PDF, RECORDS
from workstation.core.questions import Question
from workstation.gui import widgets
from workstation.gui.dialogs.findings_view import FindingsView
from workstation.gui.dialogs.questions import Questions
from workstation.gui.panels.status import ProgressLine
from workstation.workspace.workspace import Workspace

_PATIENCE_MS = 3000
_READING_TABLES = ("train", "validate", "pfqa", "match")


class CommandDialog(QDialog):
    """`scratch` is a private folder for what a command writes before the user says where to keep it."""

    def __init__(self, parent: QWidget, workspace: Workspace, title: str) -> None:
        super().__init__(parent, windowTitle=title)
        self.workspace, self._scratch = workspace, tempfile.TemporaryDirectory(prefix="fingermark-")
        self.scratch = Path(self._scratch.name)
        self.findings = FindingsView()
        self.state = widgets.label()
        self._progress = ProgressLine(self.cancel)
        self.starters: list[QWidget] = []
        self.finishers: list[QWidget] = []
        self._process = QProcess(self)
        self._process.readyReadStandardOutput.connect(self._read)
        self._process.finished.connect(self._finished)
        self._process.errorOccurred.connect(
            lambda error: error == QProcess.ProcessError.FailedToStart and self._finished(1)
        )
        self._killer = QTimer(self, singleShot=True, interval=_PATIENCE_MS, timeout=self._process.kill)
        self._then: Callable[[], Any] = lambda: None
        self._arguments: Sequence[str] = ()
        self._questions = Questions(self)
        self._question: Question | None = None
        self._was_cancelled = self._is_done = False
        self._phase = ("", 0.0, 0)
        workspace.closing.connect(self._clean_up)
        self.resize(1240, 700)

    def lay_out(
        self,
        choices: QLayout,
        starters: Sequence[QPushButton],
        finishers: Sequence[QPushButton],
        results: QWidget | None = None,
    ) -> None:
        """`starters` are enabled between runs, and `finishers` after one that succeeded."""
        self.starters, self.finishers = list(starters), list(finishers)
        status = self._progress, self.state, self._questions.forget_button
        side = widgets.scrolling(
            widgets.holding(widgets.column(choices, widgets.row(*starters), *status, None, *finishers), 4)
        )
        side.setFixedWidth(400)
        self.setLayout(widgets.row(side, results or self.findings))
        self._enable(idle=True, succeeded=False)

    def _enable(self, idle: bool, succeeded: bool) -> None:
        for group, is_enabled in ((self.starters, idle), (self.finishers, succeeded)):
            for widget in group:
                widget.setEnabled(is_enabled)

    @property
    def is_running(self) -> bool:
        return self._process.state() != QProcess.ProcessState.NotRunning

    def run(self, arguments: Sequence[str], then: Callable[[], Any] = lambda: None) -> None:
        """`then` follows a run that has its result, even if some images could not be read."""
        self._then, self._was_cancelled, self._is_done = then, False, False
        self._arguments, self._question = arguments, None
        self.findings.clear()
        self._enable(idle=False, succeeded=False)
        self.state.clear()
        self._progress.report("Starting", 0, 1)
        program, *prefix = own_command()
        answers = self._questions.arguments() if arguments[0] in _READING_TABLES else []
        self._process.start(program, [*prefix, *arguments, *answers, "--events"])

    def request(self, word: str) -> None:
        self._process.write(f"{word}\n".encode())

    def cancel(self) -> None:
        self._was_cancelled = True
        self.request("cancel")
        self._killer.start()

    def kill(self) -> None:
        self._was_cancelled = True
        self._process.kill()
        self._process.waitForFinished()

    def _clean_up(self) -> None:
        self.kill()
        self._scratch.cleanup()

    def _read(self) -> None:
        while self._process.canReadLine():
            line = bytes(self._process.readLine().data())
            if line.startswith(b'{"event"'):  # native libraries print too
                self.handle(json.loads(line))

    def handle(self, event: dict[str, Any]) -> None:
        if event["event"] == "findings":
            self.findings.add(Findings.from_json(event))
        elif event["event"] == "done":
            self._is_done = True
        elif event["event"] == "question":
            self._question = Question(**event["question"])
        elif event["event"] == "progress":
            title, done, total = event["title"], event["done"], event["total"]
            if title != self._phase[0] or done < self._phase[2]:
                self._phase = title, time.monotonic(), done
            self._progress.report(title, min(done, total - 1), total)
            if done > self._phase[2]:
                left = (time.monotonic() - self._phase[1]) / (done - self._phase[2]) * (total - done)
                self.state.setText(
                    f"About {left / 60:.0f} minutes left." if left > 100 else f"About {left:.0f} seconds left."
                )

    def _finished(self, status: int) -> None:
        self._read()
        self._killer.stop()
        self._progress.hide()
        errors = bytes(self._process.readAllStandardError().data()).decode(errors="replace")
        said = errors.strip().replace("fingermark: ", "")[-1500:]
        succeeded = self._is_done and not self._was_cancelled
        if not succeeded and not said:
            said = f"The job stopped unexpectedly (status {status})."
        self.state.setText("Cancelled." if self._was_cancelled else said)
        self._enable(idle=True, succeeded=succeeded)
        if succeeded:
            self.workspace.attempt(self._then)
        elif self._question and not self._was_cancelled:
            self._ask(self._question)

    def _ask(self, question: Question) -> None:
        self.state.setText(f"Stopped at a question about {Path(question.table).name}: {question.text}")
        self.show()  # it may have been closed while the job ran
        self._questions.ask(question, lambda: self.run(self._arguments, self._then))

    def saver(self, text: str, name: str, kinds: str) -> QPushButton:
        """A button that copies `name` out of the scratch folder."""

        def save() -> None:
            made = self.scratch / name
            if path := widgets.pick_output(self, text.rstrip("…"), name, kinds):
                kind = next(kind for kind in (PDF, FILTER, RECORDS) if kind.recognises(made))
                self.workspace.attempt(lambda: Output(path, kind).write(made.read_bytes()))

        return widgets.button(text, save)


class SelfTestDialog(CommandDialog):
    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        super().__init__(parent, workspace, "Self-test")
        note = widgets.label(
            "Compares this installation with the shipped model's expected results, and its maps with Captum's Grad-CAM."
        )
        self.lay_out(widgets.column(note), [], [self.saver("Save as PDF…", "self-test.pdf", "PDF (*.pdf)")])
        self.run(["selftest", f"--output={self.scratch / 'self-test.pdf'}"])
