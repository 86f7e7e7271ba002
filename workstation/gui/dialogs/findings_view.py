"""Notes, tables and plots on one scrolling page."""

from collections.abc import Sequence

from PySide6.QtWidgets import QFrame, QGridLayout, QScrollArea, QWidget

from workstation.core.findings import Chart, Findings
from workstation.gui.dialogs.tables import TextTable
from workstation.gui.plots import ChartPlot
from workstation.gui.widgets import column, holding, label


def chart_grid(plots: Sequence[QWidget]) -> QGridLayout:
    grid = QGridLayout()
    for number, plot in enumerate(plots):
        plot.setFixedHeight(360)
        grid.addWidget(plot, *divmod(number, 2))
    return grid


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

    def _plot(self, chart: Chart) -> ChartPlot:
        return self.plots.setdefault(chart.title, ChartPlot(chart))

    def add(self, findings: Findings) -> None:
        parts = [
            label(findings.title, 1.3, bold=True),
            *(label(note, bold="Warning:" in note) for note in findings.notes),
        ]
        tables: list[QWidget] = []
        for table in findings.tables:
            view = TextTable()
            view.fill(table.header, len(table.rows), table.rows.__getitem__)
            view.setFixedHeight((min(len(table.rows), 45) + 1) * view.verticalHeader().defaultSectionSize() + 20)
            tables += [label(table.title, bold=True), view]
        self.shown.append(findings)
        self._page.insertWidget(
            0, holding(column(*parts, *tables[:2], chart_grid(list(map(self._plot, findings.charts))), *tables[2:]))
        )
        self.verticalScrollBar().setValue(0)
