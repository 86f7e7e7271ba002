"""The backlog: marks from many folders and cases, in the order in which to search them."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QShowEvent
from PySide6.QtWidgets import QDialog, QHeaderView, QWidget

from workstation.casework.case import ENDING
from workstation.core.files import Output
from workstation.core.output_kinds import PDF
from workstation.formats.spreadsheets import csv_bytes
from workstation.gui import widgets
from workstation.gui.dialogs.backlog_views import BandsView, SelectionBar
from workstation.gui.dialogs.tables import TextTable
from workstation.gui.panels.status import Notices, ProgressLine
from workstation.gui.preferences import preferences
from workstation.triage import records, selection
from workstation.triage.backlog import marks_in_words
from workstation.triage.entries import Entry
from workstation.triage.gathering import REVEAL_WARNING
from workstation.workspace.triage_desk import TriageDesk
from workstation.workspace.workspace import Workspace

_EMPTY = "Add folders and cases, or drop them here, to see which marks to search first."
MANY_MARKS = 20  # from which a quick look is not discarded without asking
_SIDE_WIDTH = 420


class BacklogDialog(QDialog):
    """Closing it keeps what it holds. `open_entry` shows a mark in the main window."""

    def __init__(self, parent: QWidget, workspace: Workspace, open_entry: Callable[[Entry], object]) -> None:
        super().__init__(parent, windowTitle="Backlog", acceptDrops=True)
        self._workspace = workspace
        desk = self.desk = TriageDesk(workspace)
        self.rows: list[Entry] = []
        self._order = selection.ADVICE, False
        self.headline, self.listed = widgets.label(size=1.15, bold=True), widgets.label()
        self._basis, self.notices, self._progress = widgets.label(faint=True), Notices(), ProgressLine(desk.stop)
        self.totals, self.table = TextTable(), TextTable()
        self.bands, self.bar = BandsView(self._move_bands), SelectionBar(self._list)
        self.totals.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.totals.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.table.horizontalHeader().setSortIndicatorShown(True)
        self.table.horizontalHeader().sectionClicked.connect(self.sort_by)
        self.table.activated.connect(lambda index: open_entry(self.rows[index.row()]))
        self.withheld, self.mixed = widgets.label(bold=True), widgets.label(bold=True)
        self.reveal_button = widgets.button("Reveal them…", self._reveal)
        self.again_button = widgets.button(
            "Assess again", lambda: workspace.attempt(lambda: desk.read(assess_again=True))
        )
        self._adders = [
            widgets.button("Add a folder…", lambda: self.add([widgets.pick_folder(self, "Add a folder")])),
            widgets.button("Add cases…", lambda: self.add(widgets.pick_files(self, "Add", f"Cases (*{ENDING})"))),
        ]
        self.refresh_button = widgets.button("Bring up to date", self._refresh)
        self.clear_button = widgets.button("Clear", self._clear)
        self.csv_button = widgets.button("Export these rows…", lambda: workspace.attempt(self._export))
        self.pdf_button = widgets.button("Save a one-page summary…", lambda: workspace.attempt(self._summarise))
        self._lay_out()
        desk.changed.connect(self._show)
        desk.progressed.connect(self._progress.report)
        desk.notice.connect(self.notices.add)
        self._show()

    def _lay_out(self) -> None:
        side = widgets.holding(widgets.column(self.totals, self.bands, self._basis))
        side.setFixedWidth(_SIDE_WIDTH)
        warnings = widgets.row(self.withheld, self.reveal_button), widgets.row(self.mixed, self.again_button)
        for line in warnings:
            line.setStretch(0, 1)
        bottom = widgets.row(self.listed, self.csv_button)
        bottom.setStretch(0, 1)
        self._results = widgets.holding(widgets.row(side, widgets.column(*warnings, self.bar, self.table, bottom)))
        top = widgets.row(*self._adders, self.refresh_button, self.clear_button, None, self._progress, self.pdf_button)
        layout = widgets.column(top, self.notices, self.headline, self._results)
        layout.setStretchFactor(self._results, 1)
        self.setLayout(layout)
        self.resize(1360, 720)

    def showEvent(self, event: QShowEvent) -> None:
        self._workspace.attempt(self.desk.follow_settings)
        super().showEvent(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if not self.desk.is_reading and any(url.isLocalFile() for url in event.mimeData().urls()):
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        self.add([url.toLocalFile() for url in event.mimeData().urls()])

    def add(self, paths: Sequence[str]) -> None:
        if chosen := list(filter(None, paths)):
            self.desk.read(chosen)

    def _refresh(self) -> None:
        if self._workspace.attempt(self.desk.follow_settings):
            self.desk.read()

    def _show(self) -> None:
        desk, backlog = self.desk, self.desk.backlog
        is_ready = bool(backlog.entries) and not desk.is_reading
        for button in self._adders:
            button.setEnabled(not desk.is_reading)
        for button in (self.csv_button, self.pdf_button):
            button.setEnabled(is_ready and not desk.unread)
        for button in (self.refresh_button, self.clear_button, self.reveal_button, self.again_button):
            button.setEnabled(is_ready or (bool(desk.unread) and not desk.is_reading))
        self._progress.report("Reading", 0, int(desk.is_reading))
        withheld, mixed = backlog.count("withheld"), backlog.mixed_models_note()
        why = (
            f"still blind to {desk.examiner}" if desk.examiner else "blind, and no examiner is named (Case > Examiner)"
        )
        self.withheld.setText(f"Withheld: {marks_in_words(withheld)}, {why}.")
        self.withheld.setVisible(bool(withheld))
        self.reveal_button.setVisible(bool(withheld and desk.examiner))
        self.mixed.setText(mixed)
        for widget in (self.mixed, self.again_button):
            widget.setVisible(bool(mixed))
        self.bands.draw(backlog)
        self.bar.offer({entry.exhibit for entry in backlog.entries}, backlog.basis == "chance")
        self._show_totals()
        self._list()

    def _headline(self) -> str:
        if self.desk.is_reading:
            return "Reading. You can close this window and work on meanwhile."
        if self.desk.unread:
            return f"Stopped with {self.desk.unread:,} cases and files unread. 'Bring up to date' reads the rest."
        return self.desk.backlog.headline() if self.desk.backlog.entries else _EMPTY

    def _show_totals(self) -> None:
        backlog = self.desk.backlog
        totals = backlog.totals_table()
        self.headline.setText(self._headline())
        self.totals.fill(totals.header, len(totals.rows), totals.rows.__getitem__)
        self.totals.setFixedHeight((len(totals.rows) + 1) * self.totals.verticalHeader().defaultSectionSize() + 8)
        self._basis.setText(f"Drag the two lines to set the bands. {backlog.bands.origin} {backlog.basis_note()}")

    def _list(self) -> None:
        backlog = self.desk.backlog
        header = selection.headings(backlog)
        order, descending = self._order if self._order[0] in header else (selection.ADVICE, False)
        rows = self.rows = self.bar.selection(order, descending).rows(backlog)
        self.table.fill(header, len(rows), lambda row: selection.cells(backlog, rows[row]))
        direction = Qt.SortOrder.DescendingOrder if descending else Qt.SortOrder.AscendingOrder
        self.table.horizontalHeader().setSortIndicator(header.index(order), direction)
        self.listed.setText(backlog.listed_in_words(rows))

    def sort_by(self, section: int) -> None:
        """Figures begin with the highest. A second click turns the order round."""
        name = selection.headings(self.desk.backlog)[section]
        self._order = name, not self._order[1] if name == self._order[0] else name in (selection.CHANCE, "Score")
        self._list()

    def _move_bands(self, search_from: int, mark_up_from: int, is_done: bool) -> None:
        self._workspace.attempt(lambda: self.desk.set_bands(search_from, mark_up_from, keep=is_done))
        self.bands.show_bands(self.desk.backlog)
        self._show_totals()
        if is_done:
            self._list()

    def _reveal(self) -> None:
        withheld = [entry for entry in self.desk.backlog.entries if entry.status == "withheld"]
        question = f"Reveal {marks_in_words(len(withheld))} to {self.desk.examiner}? {REVEAL_WARNING}"
        widgets.confirm(self, question, "Reveal", lambda: self.desk.read(reveal=withheld))

    def _clear(self) -> None:
        if self.desk.looked_at < MANY_MARKS:
            self.desk.clear()
        else:
            widgets.confirm(self, self.loss_in_words(), "Discard", self.desk.clear)

    def loss_in_words(self) -> str:
        return f"The backlog's results for {self.desk.looked_at:,} images in folders are kept nowhere. Discard them?"

    def _export(self) -> None:
        if path := widgets.pick_output(self, "Export the backlog", "backlog.csv", "Tables (*.csv)"):
            rows = (records.record_of(self.desk.backlog, entry).values() for entry in self.rows)
            Output(path, records.TABLE).write(csv_bytes([records.COLUMNS, *rows]))

    def _summarise(self) -> None:
        from workstation.report.backlog_summary import backlog_summary

        if path := widgets.pick_output(self, "Save the summary", "triage-summary.pdf", "PDF (*.pdf)"):
            Output(path, PDF).write(
                backlog_summary(self.desk.backlog, self.desk.examiner, preferences().value("page_size", "a4"))
            )
