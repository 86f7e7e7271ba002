"""The conclusion, notes, plots and last the tables, on one scrolling page."""

from collections.abc import Sequence

from PySide6.QtWidgets import QFrame, QGridLayout, QScrollArea, QWidget

from workstation.core.findings import Chart, Findings
from workstation.gui.dialogs.tables import TextTable
from workstation.gui.plots import ChartPlot
from workstation.gui.widgets import column, holding, label

_PLOT_HEIGHT = 340


def _in_pairs(plots: Sequence[QWidget]) -> QGridLayout:
    grid = QGridLayout()
    for number, plot in enumerate(plots):
        grid.addWidget(plot, *divmod(number, 2))
        grid.setColumnStretch(number % 2, 1)
    return grid


def _explaining(words: str) -> list[QWidget]:
    return [label(words, faint=True)] if words else []


class FindingsView(QScrollArea):
    """The newest findings stand at the top."""

    def __init__(self) -> None:
        super().__init__(widgetResizable=True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.clear()

    def clear(self) -> None:
        self.shown: list[Findings] = []
        self.plots: dict[str, ChartPlot] = {}
        self._page = column(None)
        self.setWidget(holding(self._page, 6))

    def _plot(self, chart: Chart) -> QWidget:
        plot = self.plots.setdefault(chart.title, ChartPlot(chart))
        plot.setFixedHeight(_PLOT_HEIGHT)
        return holding(column(plot, *_explaining(chart.explanation), None))

    def add(self, findings: Findings) -> None:
        page = column(label(findings.title, 1.3, bold=True))
        if findings.conclusion:
            page.addWidget(label(findings.conclusion, 1.15, bold=True))
        for note in findings.notes:
            page.addWidget(label(note, bold="Warning:" in note))
        page.addLayout(_in_pairs(list(map(self._plot, findings.charts))))
        for table in findings.tables:
            view = TextTable()
            view.fill(table.header, len(table.rows), table.rows.__getitem__)
            view.setFixedHeight((min(len(table.rows), 45) + 1) * view.verticalHeader().defaultSectionSize() + 20)
            page.addLayout(column(label(table.title, bold=True), *_explaining(table.explanation), view))
        page.addLayout(column(*_explaining("\n".join(findings.small_print))))
        self.shown.append(findings)
        self._page.insertWidget(0, holding(page))
        self.verticalScrollBar().setValue(0)
