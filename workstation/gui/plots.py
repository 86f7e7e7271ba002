"""Plots that follow the theme: any chart, and the quality distribution."""

import html
from collections.abc import Sequence

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QApplication

from workstation.casework.analysis import Score
from workstation.core import levels
from workstation.core.assessment import Region
from workstation.core.distribution import SCORES
from workstation.core.findings import Chart


class Plot(pg.PlotWidget):
    def __init__(self) -> None:
        super().__init__(enableMenu=False)
        self.setAntialiasing(True)
        self.setAcceptDrops(False)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setMouseEnabled(False, False)
        self.hideButtons()
        self._follow_theme()

    @property
    def ink(self) -> QColor:
        return QApplication.palette().text().color()

    def _follow_theme(self) -> None:
        self.setBackground(QApplication.palette().base().color())
        for side in ("left", "bottom"):
            self.getAxis(side).setPen(self.ink)
            self.getAxis(side).setTextPen(self.ink)
            self.getAxis(side).enableAutoSIPrefix(False)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and vars(self).get("plotItem"):
            self._follow_theme()
        super().changeEvent(event)

    def wheelEvent(self, event: QEvent) -> None:
        event.ignore()  # so that the page around it scrolls


class ChartPlot(Plot):
    def __init__(self, chart: Chart | None = None) -> None:
        super().__init__()
        self.setMinimumSize(330, 270)
        self.showGrid(True, True, 0.12)
        self._legend = self.plotItem.legend = pg.LegendItem(
            labelTextColor=self.ink, labelTextSize="8pt", verSpacing=-8, colCount=3
        )
        self.plotItem.layout.addItem(self._legend, 4, 1)
        if chart:
            self.draw(chart)

    def draw(self, chart: Chart) -> None:
        self.clear()
        self.setTitle(html.escape(chart.title), color=self.ink, size="10pt")
        self.setLabels(bottom=html.escape(chart.x_label), left=html.escape(chart.y_label))
        self._legend.setMaximumHeight(12 + 18 * -(-len(chart.series) // 3))
        for number, series in enumerate(chart.series):
            colour = levels.SERIES_COLOURS[number % len(levels.SERIES_COLOURS)]
            name = html.escape(series.name)
            if series.band:
                edges = (pg.PlotCurveItem(list(series.x), list(edge)) for edge in series.band)
                self.addItem(pg.FillBetweenItem(*edges, brush=(*colour, 45)))
            if series.style == "dots":
                self.plot(
                    *series.outline(),
                    name=name,
                    pen=None,
                    symbol="o",
                    symbolSize=6,
                    symbolPen=None,
                    symbolBrush=(*colour, 190),
                )
            else:
                pen = (
                    pg.mkPen("gray", style=Qt.PenStyle.DashLine)
                    if series.style == "guide"
                    else pg.mkPen(colour, width=2)
                )
                self.plot(*series.outline(), name=name, pen=pen, antialias=True)


class DistributionPlot(Plot):
    def __init__(self) -> None:
        super().__init__()
        self.setFixedHeight(170)
        self.hideAxis("left")
        self.getAxis("bottom").setTicks([[(score, str(score)) for score in (1, 20, 40, 60, 80, 100)]])
        self.setRange(xRange=(-2, 104), yRange=(-0.17, 1.3), padding=0)
        self.setToolTip(
            "The chance of each score. The line is the mean, the bar the 90% interval,"
            " and triangles are examiners' scores."
        )

    def draw(self, region: Region, scores: Sequence[Score], palette: levels.Palette) -> None:
        self.clear()
        summary, heights = region.summary, region.distribution / region.distribution.max()
        for level in levels.LEVELS:
            first, last = levels.level_bounds(level)
            edges = np.append(SCORES[first - 1 : last], last + 1) - 0.5
            colour = palette.colour(level)
            self.addItem(
                pg.PlotCurveItem(
                    edges, heights[first - 1 : last], stepMode="center", fillLevel=0, brush=colour, pen=colour
                )
            )
            self.addItem(
                pg.BarGraphItem(x0=[first - 0.5], x1=[last + 0.5], y0=-0.17, y1=-0.11, brush=colour, pen=colour)
            )
        bar = pg.mkPen(self.ink, width=4, capStyle=Qt.PenCapStyle.FlatCap)
        self.addItem(pg.PlotCurveItem([summary.interval[0] - 0.5, summary.interval[1] + 0.5], [-0.055] * 2, pen=bar))
        self.addItem(pg.PlotCurveItem([summary.mean] * 2, [-0.055, 1.03], pen=pg.mkPen(self.ink, width=2)))
        for given in scores:
            self.addItem(
                pg.PlotCurveItem([given.score] * 2, [0, 1.05], pen=pg.mkPen(self.ink, style=Qt.PenStyle.DotLine))
            )
            self.addItem(pg.ScatterPlotItem([given.score], [1.08], symbol="t", size=10, brush=self.ink, pen=None))
            initials = pg.TextItem(
                "".join(word[0] for word in given.examiner.split())[:3], self.ink, anchor=(0.5, 0.95)
            )
            initials.setPos(given.score, 1.1)
            self.addItem(initials)
