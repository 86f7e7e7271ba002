"""A backlog on one page, for a manager."""

from collections import defaultdict

from reportlab.graphics.shapes import Drawing, Line, PolyLine, Rect, String
from reportlab.lib import colors
from reportlab.platypus import Flowable, KeepInFrame, Spacer

from workstation import __version__
from workstation.core.findings import Table
from workstation.core.progress import now
from workstation.core.settings import load_settings
from workstation.report import typesetting as ts
from workstation.triage import selection
from workstation.triage.backlog import Backlog, marks_in_words
from workstation.triage.bands import ADVICE_COLOURS, Advice
from workstation.triage.entries import Entry

_TITLE = "Triage summary"
_MOST_SOURCES, _FIRST_MARKS, _LONGEST_NAME = 8, 8, 44
_PLOT_LEFT, _PLOT_BOTTOM, _PLOT_HEIGHT = 34, 26, 125
_LIMITS = (
    "This is advice on the order of work, and no conclusion about any mark. None has been removed, and only an"
    " examiner decides its value."
)


def _short(name: str) -> str:
    name = " ".join(name.split())
    return name if len(name) <= _LONGEST_NAME else f"…{name[1 - _LONGEST_NAME :]}"


def _words(x: float, y: float, words: str, anchor: str = "middle", size: float = 7) -> String:
    return String(x, y, words, fontName=ts.REGULAR, fontSize=size, fillColor=ts.INK, textAnchor=anchor)


def _plot(backlog: Backlog) -> Drawing:
    chart, width = backlog.chart(), ts.WIDTH - _PLOT_LEFT - 8
    drawing = Drawing(ts.WIDTH, _PLOT_BOTTOM + _PLOT_HEIGHT + 16, initialFontName=ts.REGULAR)

    def point(x: float, y: float) -> tuple[float, float]:
        return _PLOT_LEFT + x * width / 100, _PLOT_BOTTOM + y * _PLOT_HEIGHT / 100

    for number, (advice, (start, end)) in enumerate(reversed(backlog.spans().items())):
        tint = colors.Whiter(ts.colour(ADVICE_COLOURS[advice]), 0.22)
        drawing.add(Rect(*point(start, 0), (end - start) * width / 100, _PLOT_HEIGHT, fillColor=tint, strokeColor=None))
        left, top = point(44 + 20 * number, 105)
        drawing.add(Rect(left, top - 1, 7, 7, fillColor=tint, strokeColor=ts.RULE, strokeWidth=0.3))
        drawing.add(_words(left + 10, top, advice.capitalize(), "start"))
    for tick in range(0, 101, 20):
        drawing.add(Line(*point(0, tick), *point(100, tick), strokeColor=ts.RULE, strokeWidth=0.3))
        drawing.add(_words(*point(tick, -8), str(tick)))
        drawing.add(_words(*point(-1, tick - 2), str(tick), "end"))
    for series in chart.series:
        points = [part for pair in zip(series.x, series.y, strict=True) for part in point(*pair)]
        if series.style == "guide":
            drawing.add(PolyLine(points, strokeColor=ts.FAINT, strokeWidth=0.6, strokeDashArray=(3, 3)))
            drawing.add(_words(*point(48, 53), series.name, "end"))
        else:
            drawing.add(PolyLine(points, strokeColor=ts.INK, strokeWidth=1.6, strokeLineJoin=1))
    drawing.add(_words(point(50, 0)[0], 3, chart.x_label, size=7.8))
    drawing.add(_words(0, point(0, 105)[1], chart.y_label, "start", 7.8))
    return drawing


def _by_source(backlog: Backlog) -> Table:
    groups: dict[tuple[str, str], list[Entry]] = defaultdict(list)
    for entry in backlog.entries:
        groups[entry.case or "", entry.place].append(entry)
    ranked = sorted(
        ((place, entries) for (_, place), entries in groups.items()),
        key=lambda group: -backlog.totals(group[1])[Advice.SEARCH].marks,
    )
    if len(ranked) > _MOST_SOURCES:
        rest = ranked[_MOST_SOURCES - 1 :]
        ranked[_MOST_SOURCES - 1 :] = [(f"{len(rest):,} others", [entry for _, entries in rest for entry in entries])]
    rows = []
    for place, entries in ranked:
        counts = [total.marks for total in backlog.totals(entries).values()]
        rows.append([_short(place), *(f"{count:,}" for count in (*counts, len(entries) - sum(counts), len(entries)))])
    return Table("Where the marks are", ["Case or folder", "Search", "Mark up", "Decide", "Not ranked", "All"], rows)


def _first_marks(backlog: Backlog) -> Table:
    figures = selection.headings(backlog).index("Mark")
    rows = [
        [_short(entry.name), _short(entry.place), _short(entry.exhibit), *selection.cells(backlog, entry)[1:figures]]
        for entry in backlog.in_order()[: min(_FIRST_MARKS, len(backlog.ranked))]
    ]
    header = ["Mark", "Case or folder", "Exhibit", *selection.headings(backlog)[1:figures]]
    return Table("The most promising marks", header, rows)


def _ruled(table: Table) -> list[Flowable]:
    shares = [max(map(len, column)) + 5 for column in zip(table.header, *table.rows, strict=True)]
    return [ts.text(table.title, ts.HEADING), *ts.ruled(table.header, table.rows, shares)]


def _small_print(backlog: Backlog) -> list[str]:
    models, withheld = backlog.models(), backlog.count("withheld")
    notes = [backlog.basis_note(), backlog.bands.origin, backlog.copies_note()]
    if len(models) == 1:
        notes.append(f"Scores are by the model {next(iter(models))}.")
    if withheld:
        notes.append(f"Withheld, and in no figure above but the counts: {marks_in_words(withheld)} still blind.")
    return [" ".join(filter(None, notes)), _LIMITS]


def backlog_summary(backlog: Backlog, examiner: str, page_size: str = "a4") -> bytes:
    made = now()
    byline = [load_settings().lab, examiner and f"Prepared for {examiner}", made[:10]]
    story: list[Flowable] = [
        ts.text(_TITLE, ts.TITLE),
        ts.text(" · ".join(map(_short, filter(None, byline))), ts.CELL),
        Spacer(0, 9),
        ts.text(backlog.headline(), ts.BAND),
    ]
    if mixed := backlog.mixed_models_note():
        story += [Spacer(0, 4), ts.text(f"Warning: {mixed}")]
    story += _ruled(backlog.totals_table())
    if backlog.ranked:
        story += [ts.text(backlog.chart().title, ts.HEADING), _plot(backlog), *_ruled(_first_marks(backlog))]
    story += [*_ruled(_by_source(backlog)), Spacer(0, 9), *(ts.text(note, ts.SMALL) for note in _small_print(backlog))]
    page = KeepInFrame(0, 0, story, mode="shrink")
    return ts.build_pdf([page], _TITLE, f"Fingermark Workstation {__version__} · {made}", page_size, lambda: None)
