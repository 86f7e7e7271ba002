"""The PFQA panel's dispersion map, and its browser of accepted and rejected images."""

from pathlib import Path
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QWidget

from workstation.core.findings import Chart
from workstation.core.image import shrunk_to, to_eight_bits
from workstation.core.levels import SERIES_COLOURS
from workstation.formats.images import ImageFile
from workstation.gui import widgets
from workstation.gui.dialogs.tables import TextTable
from workstation.gui.plots import ChartPlot
from workstation.gui.viewer.items import to_qimage
from workstation.pfqa.chance import in_percent
from workstation.workspace.workspace import Workspace

_PICTURE_SIDE = 360


class DispersionView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._map = ChartPlot()
        self.models = ChartPlot()
        self._note = widgets.label(faint=True)
        self._chosen = widgets.label()
        self._attributes: list[dict[str, Any]] = []
        self.dots = pg.ScatterPlotItem(
            size=8, pen=None, brush=(*SERIES_COLOURS[0], 170), hoverable=True, hoverSize=12, tip=None
        )
        self.dots.sigClicked.connect(lambda _item, points, _event: self.choose(points[0].index()))
        self.setLayout(widgets.column(self._note, widgets.row(self._map, self.models), self._chosen))

    def show_attributes(self, attributes: list[dict[str, Any]], confused: int) -> None:
        self._attributes = attributes
        self._map.draw(Chart("Dispersion map", "Share of images rejected", "Right decisions on the rest", []))
        self.dots.setData([one["rejected"] for one in attributes], [one["rate"] for one in attributes])
        self._map.addItem(self.dots)
        self._note.clear()
        self.models.clear()
        self._chosen.clear()
        if attributes:
            self._note.setText(
                "Each dot is one texture attribute as a filter; click it to see its models."
                f" {confused} that cannot tell effective images from the rest are left out."
            )
            self.choose(int(np.argmax([one["rate"] for one in attributes])))

    def choose(self, number: int) -> None:
        attribute = self._attributes[number]
        self.models.draw(Chart.from_json(attribute["chart"]))
        self.dots.setPen(
            [
                pg.mkPen(self._map.ink, width=2) if other == number else pg.mkPen(None)
                for other in range(len(self._attributes))
            ]
        )
        self._chosen.setText(
            f"{attribute['chart']['title']}. It rejects {attribute['rejected']:.0%},"
            f" for a balanced rate of {attribute['interval']}."
        )


class VerdictBrowser(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self._images, self._listed = workspace, list[Any](), list[Any]()
        self.which = widgets.choice({False: "Rejected", True: "Accepted"})
        self.table = TextTable()
        self.picture = widgets.label()
        self.picture.setFixedWidth(_PICTURE_SIDE)
        self.picture.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.which.currentIndexChanged.connect(self._list)
        self.setLayout(widgets.row(widgets.column(self.which, self.table), self.picture))

    def show_images(self, images: list[Any]) -> None:
        """Each is its path, whether it was accepted, its score, its number of true hits and its chance of one."""
        self._images = sorted(images, key=lambda image: image[2])
        self._list()

    def _list(self) -> None:
        listed = self._listed = [image for image in self._images if image[1] == self.which.currentData()]
        self.table.fill(
            ("Image", "Chance of a hit", "Hits in the log"),
            len(listed),
            lambda row: (Path(listed[row][0]).name, in_percent(listed[row][4]), str(listed[row][3])),
        )
        self.table.selectionModel().currentRowChanged.connect(self._show)
        self._workspace.jobs.cancel_lane("browse")
        self.picture.clear()
        self.table.selectRow(0)

    def _show(self, index: QModelIndex) -> None:
        path, jobs = Path(self._listed[index.row()][0]), self._workspace.jobs
        jobs.cancel_lane("browse")
        jobs.start(
            "browse",
            lambda _: to_qimage(to_eight_bits(shrunk_to(ImageFile.open(path).image().pixels, _PICTURE_SIDE))).copy(),
            lambda image: self.picture.setPixmap(QPixmap.fromImage(image)),
            self.picture.setText,
        )
