"""What a mark can be compared with: the ranked candidates, marks like it, and every person's prints."""

from dataclasses import dataclass

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem, QWidget

from workstation.casework.known.comparison import OUTCOMES, Comparison
from workstation.casework.known.search import CAUTION, Ranked
from workstation.casework.known.view import Known
from workstation.casework.marks import Mark
from workstation.gui import widgets
from workstation.workspace.comparing import Comparing, Other
from workstation.workspace.searching import Searching

_SAME_FINGER = {True: "confirmed", False: "rejected", None: ""}


@dataclass(frozen=True)
class _Row:
    text: str
    detail: str
    other: Other
    is_bold: bool = False


@dataclass(frozen=True)
class _Group:
    title: str
    detail: str
    rows: tuple[_Row, ...]
    starts_open: bool = True


def _is_same(one: Other, other: Other | None) -> bool:
    return other is not None and (type(one), one.id) == (type(other), other.id)


def _progress_of(comparison: Comparison) -> str:
    if comparison.awaits_my_verification:
        return "to verify"
    return OUTCOMES[comparison.own.outcome].lower() if comparison.own else ""


def _ranked_row(rank: int, candidate: Ranked) -> _Row:
    known, remark = candidate.known, "stands out" if candidate.stands_out else " "
    return _Row(
        f"{rank}. {known.person.name}\n    {known.title}",
        f"{candidate.score:.0f}\n{remark}",
        known,
        candidate.stands_out,
    )


def _groups(known: Known, mark: Mark) -> list[_Group]:
    search, groups = known.search(mark), []
    if search and search.candidates:
        ranked = (_ranked_row(rank, one) for rank, one in enumerate(search.candidates, 1))
        groups.append(_Group("Ranked by the matcher", "score", tuple(ranked)))
    if alike := known.marks_like(mark):
        rows = (_Row(f"Mark {one.id}: {one.name}", _SAME_FINGER[known.is_same_finger(mark, one)], one) for one in alike)
        groups.append(_Group("May be from the same finger", "", tuple(rows)))
    for person in known.people():
        rows = (
            _Row(one.title, f"quality {one.quality:.0f}" if one.quality else "", one) for one in known.prints(person)
        )
        groups.append(_Group(str(person), _progress_of(known.comparison(mark, person)), tuple(rows), not search))
    return groups


class Candidates(QWidget):
    def __init__(self, comparing: Comparing, searching: Searching) -> None:
        super().__init__()
        self._comparing, self._searching = comparing, searching
        self._groups: list[_Group] = []
        self._items: list[tuple[QTreeWidgetItem, Other]] = []
        self.verdict, self._caution = widgets.label(bold=True), widgets.label(CAUTION, faint=True)
        self.search_button = widgets.button("Search this mark", self._search)
        self.tree = QTreeWidget(columnCount=2, headerHidden=True, indentation=12, accessibleName="Prints to compare")
        self.tree.setTextElideMode(Qt.TextElideMode.ElideRight)
        self.tree.header().setStretchLastSection(False)
        self.tree.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.tree.header().setSectionResizeMode(1, QHeaderView.ResizeMode.ResizeToContents)
        self.tree.currentItemChanged.connect(self._picked)
        layout = widgets.column(self.verdict, self.search_button, self.tree, self._caution)
        layout.setContentsMargins(0, 0, 0, 0)
        self.setLayout(layout)
        comparing.changed.connect(self._refresh)

    def _search(self) -> None:
        if mark := self._comparing.mark:
            self._searching.start([mark])

    def _picked(self, picked: QTreeWidgetItem | None) -> None:
        other = next((other for item, other in self._items if item is picked), None)
        if other and not _is_same(other, self._comparing.other):
            self._comparing.choose(other)

    def _add(self, parent: QTreeWidget | QTreeWidgetItem, text: str, detail: str, is_bold: bool) -> QTreeWidgetItem:
        item, font = QTreeWidgetItem(parent, [text, detail]), self.tree.font()
        font.setBold(is_bold)
        item.setFont(0, font)
        item.setToolTip(0, widgets.tooltip(text))
        item.setTextAlignment(1, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        return item

    def _fill(self, groups: list[_Group]) -> None:
        self._groups, self._items = groups, []
        self.tree.clear()
        for group in groups:
            heading = self._add(self.tree, group.title, group.detail, is_bold=True)
            heading.setFlags(Qt.ItemFlag.ItemIsEnabled)
            for column in (0, 1):
                heading.setBackground(column, self.palette().alternateBase())
            self._items += [(self._add(heading, row.text, row.detail, row.is_bold), row.other) for row in group.rows]
            heading.setExpanded(group.starts_open)

    def _refresh(self) -> None:
        mark, known = self._comparing.mark, self._comparing.workspace.case.known
        search = known.search(mark) if mark else None
        self.verdict.setText(str(search or "This mark has not been searched.") if mark else "")
        self.search_button.setVisible(not (search and search.is_current))
        self.search_button.setEnabled(self._searching.is_possible)
        self._caution.setVisible(bool(search))
        with QSignalBlocker(self.tree):
            if (groups := _groups(known, mark) if mark else []) != self._groups:
                self._fill(groups)
            items = [item for item, other in self._items if _is_same(other, self._comparing.other)]
            if items and self.tree.currentItem() not in items:
                self.tree.setCurrentItem(items[0])
