"""The backlog's curve with its two cut-offs, and the fields that narrow its table."""

from collections.abc import Callable, Iterable
from functools import partial

import pyqtgraph as pg
from PySide6.QtWidgets import QComboBox, QLineEdit, QSpinBox, QWidget

from workstation.casework.verification import State
from workstation.formats.folders import natural_order
from workstation.gui import widgets
from workstation.gui.plots import ChartPlot
from workstation.triage.backlog import Backlog
from workstation.triage.bands import ADVICE_COLOURS, Advice
from workstation.triage.selection import VALUE_WORDS, Selection


def _percent_box(value: int, changed: Callable[[], object]) -> QSpinBox:
    box = QSpinBox(maximum=100, value=value, keyboardTracking=False)
    box.valueChanged.connect(lambda: changed())
    return box


class BandsView(QWidget):
    """`moved` gets the cut-offs for searching and for marking up, and whether the user has let go."""

    def __init__(self, moved: Callable[[int, int, bool], object]) -> None:
        super().__init__()
        self._moved = moved
        self._backlog: Backlog | None = None
        self.plot = ChartPlot()
        self.plot.setRange(xRange=(0, 100), yRange=(0, 100), padding=0.03)
        self._shades = {
            advice: pg.LinearRegionItem(movable=False, brush=(*colour, 45), pen=pg.mkPen(None))
            for advice, colour in ADVICE_COLOURS.items()
        }
        self.lines = {advice: self._line(advice) for advice in (Advice.SEARCH, Advice.MARK_UP)}
        self.boxes = {advice: _percent_box(0, partial(self._typed, advice)) for advice in self.lines}
        self._names = {advice: widgets.label(wrap=False) for advice in self.lines}
        fields = (widgets.row(self._names[advice], None, self.boxes[advice]) for advice in self.lines)
        layout = widgets.column(self.plot, *fields)
        layout.setContentsMargins(0, 0, 0, 0)
        self.setLayout(layout)

    def _line(self, advice: Advice) -> pg.InfiniteLine:
        colour = ADVICE_COLOURS[advice]
        line = pg.InfiniteLine(
            pen=pg.mkPen(colour, width=3), hoverPen=pg.mkPen(colour, width=6), movable=True, bounds=(0, 100)
        )
        line.addMarker("<|>", 0.9 if advice is Advice.SEARCH else 0.75, 11)
        line.sigDragged.connect(lambda: self._dragged(advice, is_done=False))
        line.sigPositionChangeFinished.connect(lambda: self._dragged(advice, is_done=True))
        return line

    def _move(self, advice: Advice, cut_off: int, is_done: bool) -> None:
        """One cut-off pushes the other along."""
        search, mark_up = (box.value() for box in self.boxes.values())
        if advice is Advice.SEARCH:
            self._moved(cut_off, min(mark_up, cut_off), is_done)
        else:
            self._moved(max(search, cut_off), cut_off, is_done)

    def _dragged(self, advice: Advice, is_done: bool) -> None:
        if self._backlog:
            near = self.boxes[advice].value()
            self._move(advice, self._backlog.cut_off_at(self.lines[advice].value(), near), is_done)

    def _typed(self, advice: Advice) -> None:
        self._move(advice, self.boxes[advice].value(), is_done=True)

    def draw(self, backlog: Backlog) -> None:
        self.plot.draw(backlog.chart())
        for item in (*self._shades.values(), *self.lines.values()):
            self.plot.addItem(item)
        self.show_bands(backlog)

    def show_bands(self, backlog: Backlog) -> None:
        self._backlog, spans = backlog, backlog.spans()
        for advice, span in spans.items():
            self._shades[advice].setRegion(span)
        cut_offs = backlog.bands.search_from, backlog.bands.mark_up_from
        for (advice, box), cut_off in zip(self.boxes.items(), cut_offs, strict=True):
            self._names[advice].setText(f"{advice.capitalize()}, from a {backlog.basis} of")
            box.blockSignals(True)
            box.setValue(round(cut_off))
            box.setSuffix("%" if backlog.basis == "chance" else "")
            box.blockSignals(False)
            if not self.lines[advice].moving:
                self.lines[advice].setValue(spans[advice][0])


class SelectionBar(QWidget):
    def __init__(self, changed: Callable[[], object]) -> None:
        super().__init__()
        advice = {advice.value: advice.capitalize() for advice in Advice}
        self.advice = widgets.choice({None: "Any advice", **advice, "withheld": "Withheld", "error": "Not read"})
        self.value = widgets.choice({None: "Any value", "": "No decision yet", **VALUE_WORDS})
        self.state = widgets.choice({None: "Any state", **{state.value: state.words for state in State}})
        self.exhibit = widgets.choice({None: "Any exhibit"})
        self._choices: tuple[QComboBox, ...] = self.advice, self.value, self.state, self.exhibit
        for box in self._choices:
            box.currentIndexChanged.connect(lambda: changed())
        self.text = QLineEdit(placeholderText="Find a mark, case, folder or exhibit", clearButtonEnabled=True)
        self.text.textChanged.connect(lambda: changed())
        self.score, self.chance = ((_percent_box(0, changed), _percent_box(100, changed)) for _ in range(2))
        score, self._chance_fields = (
            widgets.holding(widgets.row(widgets.label(name, wrap=False), low, widgets.label("to"), high))
            for name, (low, high) in (("Score", self.score), ("Chance (%)", self.chance))
        )
        layout = widgets.column(widgets.row(*self._choices), widgets.row(self.text, self._chance_fields, score))
        layout.setContentsMargins(0, 0, 0, 0)
        self.setLayout(layout)

    def offer(self, exhibits: Iterable[str], has_chances: bool) -> None:
        self._chance_fields.setVisible(has_chances)
        chosen = self.exhibit.currentData()
        self.exhibit.blockSignals(True)
        while self.exhibit.count() > 1:
            self.exhibit.removeItem(self.exhibit.count() - 1)
        for name in sorted(exhibits, key=natural_order):
            self.exhibit.addItem(name or "No exhibit", name)
        widgets.choose(self.exhibit, chosen)
        self.exhibit.blockSignals(False)

    def selection(self, order: str, descending: bool) -> Selection:
        score, chance = ((low.value(), high.value()) for low, high in (self.score, self.chance))
        return Selection(
            advice=self.advice.currentData(),
            value=self.value.currentData(),
            state=self.state.currentData(),
            exhibit=self.exhibit.currentData(),
            score=score,
            chance=(0, 100) if self._chance_fields.isHidden() else chance,
            text=self.text.text(),
            order=order,
            descending=descending,
        )
