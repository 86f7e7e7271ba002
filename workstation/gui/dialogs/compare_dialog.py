"""Two examiners' analyses of one mark side by side, where the verifier agrees or records a conflict."""

import html
from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QPlainTextEdit, QTextBrowser, QWidget

from workstation.casework import edits, verification
from workstation.casework.differences import Differences, differences
from workstation.casework.marks import Mark
from workstation.casework.verification import State
from workstation.core.features import NO_FEATURES
from workstation.gui import widgets
from workstation.gui.viewer.viewer import Link, Viewer
from workstation.workspace.layer_list import LayerList
from workstation.workspace.workspace import Workspace

_ON_LIGHT, _ON_DARK = "#fde3c3", "#5a3d1a"  # the ground of a line that differs


def _cell(text: str, style: str = "") -> str:
    return f"<td style='white-space: pre-wrap; {style}'>{html.escape(text)}</td>"


def _table(names: list[str], found: Differences, highlight: str) -> str:
    titles = "".join(f"<th align='left' width='43%'>{html.escape(name)}</th>" for name in names)
    lines = [f"<tr><th></th>{titles}</tr>"]
    for row in found.rows:
        style, subject = (f"background-color: {highlight}", f"≠ {row.subject}") if row.differs else ("", row.subject)
        cells = _cell(subject, f"font-weight: bold; {style}"), _cell(row.first, style), _cell(row.second, style)
        lines.append(f"<tr>{''.join(cells)}</tr>")
    return f"<table width='100%' cellspacing='0' cellpadding='3'>{''.join(lines)}</table>"


def _history(mark: Mark) -> str:
    lines = [f"{verification.in_words(one, mark.analyses)} {one.note}" for one in mark.verifications]
    return "".join(f"<p style='white-space: pre-wrap'>{html.escape(line)}</p>" for line in lines)


class CompareDialog(QDialog):
    """It shows the mark as it was when opened. An edit made from it is refused if an analysis has changed since."""

    def __init__(self, parent: QWidget, workspace: Workspace, mark: Mark) -> None:
        super().__init__(parent, windowTitle=f"Analyses of mark {mark.id}")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._workspace, self._mark, self._scene, self._picture = workspace, mark, workspace.scene, workspace.picture
        layers = LayerList()
        layers.switch("clarity borders", True)
        self.viewers = Viewer(layers), Viewer(layers)
        self._link = Link(*self.viewers)
        names = {name: name for name in mark.analyses}
        self.whose = widgets.choice(names), widgets.choice(names)
        first = mark.first_signer or next(iter(names))
        others = [name for name in (mark.examiner, *names) if name in names and name != first]
        for box, name in zip(self.whose, (first, others[0]), strict=True):
            widgets.choose(box, name)
            box.currentIndexChanged.connect(self._show)
        self.table = QTextBrowser(openLinks=False)
        self.note = QPlainTextEdit(tabChangesFocus=True, maximumHeight=54)
        self.agree_button = widgets.button("Agree", lambda: self._record(edits.Agree))
        self.conflict_button = widgets.button("Record a conflict", lambda: self._record(edits.RecordConflict))
        self.resolve_button = widgets.button("Record the resolution", lambda: self._record(edits.Resolve))
        sides = (widgets.column(box, viewer) for box, viewer in zip(self.whose, self.viewers, strict=True))
        key = widgets.label(
            "◇ marks a minutia that the other examiner did not mark; ≠ a line that differs.", faint=True, wrap=False
        )
        close = widgets.button("Close", self.reject)
        buttons = widgets.row(key, None, self.agree_button, self.conflict_button, self.resolve_button, close)
        layout = widgets.column(widgets.row(*sides), self.table, self.note, buttons)
        layout.setStretch(0, 2)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self.resize(1180, 700)
        self._offer()
        self._show()

    def _offer(self) -> None:
        mark = self._mark
        is_second = self._workspace.can_sign and mark.first_signer != mark.examiner
        can_verify = is_second and mark.state is State.AWAITING and bool(mark.analysis.signature)
        can_resolve = is_second and mark.state is State.CONFLICT
        self.agree_button.setVisible(can_verify)
        self.conflict_button.setVisible(can_verify)
        self.resolve_button.setVisible(can_resolve)
        self.note.setVisible(can_verify or can_resolve)
        self.note.setPlaceholderText("How was it resolved?" if can_resolve else "A note, which a conflict needs")
        if can_verify and mark.analysis.value != mark.analyses[mark.first_signer].value:
            self.agree_button.setEnabled(False)
            self.note.setPlaceholderText("The value decisions differ. Say what the conflict is about.")

    def _show(self) -> None:
        assert self._scene
        names = [box.currentData() for box in self.whose]
        first, second = (self._mark.analyses[name] for name in names)
        found = differences(first, second, self._scene.scale)
        people_only = replace(self._scene, assessment=None, imported=NO_FEATURES, separate_marks=())
        for viewer, analysis, unpaired in zip(self.viewers, (first, second), found.unpaired, strict=True):
            alone = [point.minutia for point in unpaired]
            scene = replace(people_only, adjustments=analysis.adjustments, markup=analysis.markup, unpaired=alone)
            viewer.show_scene(scene, self._picture)
        titles = [f"{name}, {'signed' if name in self._mark.signed_by else 'not signed'}" for name in names]
        highlight = _ON_DARK if self.palette().base().color().lightness() < 128 else _ON_LIGHT
        self.table.setHtml(_history(self._mark) + _table(titles, found, highlight))

    def _record(self, edit: Callable[[Mark, str], edits.Edit]) -> None:
        if self._workspace.apply(edit(self._mark, self.note.toPlainText())):
            self.accept()
