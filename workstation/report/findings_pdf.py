"""Findings, such as a validation, as a PDF with vector plots."""

from collections.abc import Sequence
from dataclasses import replace

from reportlab.graphics.charts.legends import Legend
from reportlab.graphics.charts.lineplots import LinePlot
from reportlab.graphics.shapes import Drawing, Group, String
from reportlab.graphics.widgets.markers import makeMarker
from reportlab.platypus import Flowable, KeepTogether, Spacer

from workstation import __version__
from workstation.core.findings import Chart, Findings, Table
from workstation.core.levels import SERIES_COLOURS
from workstation.core.progress import now
from workstation.quality.validations import Validation
from workstation.report import typesetting as ts

_DASHES = (None, (5, 2), (1.5, 1.5), (6, 2, 1, 2))  # so that lines differ in a grey print too


def _plot(chart: Chart) -> Drawing:
    drawing = Drawing(ts.WIDTH, 215, initialFontName=ts.REGULAR)
    plot = LinePlot()
    legend = Legend()
    plot.x, plot.y, plot.width, plot.height = 48, 32, 300, 175
    plot.data = [list(zip(*series.outline(), strict=True)) for series in chart.series]
    legend.colorNamePairs = []
    for number, series in enumerate(chart.series):
        shade = ts.RULE if series.style == "guide" else ts.colour(SERIES_COLOURS[number % len(SERIES_COLOURS)])
        line = plot.lines[number]
        line.strokeColor, line.strokeDashArray = shade, _DASHES[number % len(_DASHES)]
        if series.style == "dots":
            line.strokeColor = None
            line.symbol = makeMarker("FilledCircle", size=2.5, fillColor=shade, strokeColor=None)
        legend.colorNamePairs.append((shade, ts.printable(series.name)))
    for axis in (plot.xValueAxis, plot.yValueAxis):
        axis.labels.fontName, axis.labels.fontSize, axis.labelTextFormat = ts.REGULAR, 7, "%g"
    legend.x, legend.y, legend.columnMaximum = 360, 200, 12
    legend.fontName, legend.fontSize, legend.alignment = ts.REGULAR, 7, "right"
    upright = Group(
        String(0, 0, chart.y_label, fontName=ts.REGULAR, fontSize=8, textAnchor="middle"),
        transform=(0, 1, -1, 0, 10, 120),
    )
    for part in (
        plot,
        legend,
        upright,
        String(198, 5, chart.x_label, fontName=ts.REGULAR, fontSize=8, textAnchor="middle"),
    ):
        drawing.add(part)
    return drawing


def _explained(title: str, explanation: str, *parts: Flowable) -> Flowable:
    return KeepTogether([ts.text(title, ts.HEADING), *ts.flowing(explanation, ts.CELL), Spacer(0, 3), *parts])


def _table(table: Table) -> Flowable:
    shares = [min(max(map(len, column)), 50) + 4 for column in zip(table.header, *table.rows, strict=True)]
    return _explained(table.title, table.explanation, *ts.ruled(table.header, table.rows, shares))


def findings_pdf(findings: Findings, page_size: str = "a4", front: Sequence[Flowable] = ()) -> bytes:
    """`front` stands between the opening words and the plots."""
    story: list[Flowable] = [ts.text(findings.title, ts.TITLE), *ts.flowing(findings.conclusion, ts.HEADING)]
    story += [*map(ts.text, findings.notes), *front]
    story += [_explained(chart.title, chart.explanation, _plot(chart)) for chart in findings.charts]
    story += [*map(_table, findings.tables), Spacer(0, 10), *ts.flowing("\n".join(findings.small_print), ts.SMALL)]
    return ts.build_pdf(
        story, findings.title, f"Fingermark Workstation {__version__} · {now()}", page_size, lambda: None
    )


def validation_pdf(validation: Validation, findings: Findings) -> bytes:
    """All that is signed for stands above the signatures."""
    facts = [
        ("Result", ts.text("PASS" if validation.passed else "FAIL", ts.BAND)),
        ("Laboratory", validation.lab or "Not named"),
        ("Operator", validation.operator or "Not named"),
        ("Model", validation.model),
        ("SHA-256", ts.text(validation.model_sha256, ts.CODE)),
        ("Criteria set", f"{validation.criteria_set.replace('T', ' ').rstrip('Z')} UTC, before any image was read"),
    ]
    criteria = validation.criteria_table()
    signatures = ts.signature_line("Operator", validation.operator), ts.signature_line("Approver", "Name:")
    front = [Spacer(0, 4), ts.facts(facts), _table(criteria), *signatures, Spacer(0, 10)]
    rest = [table for table in findings.tables if table != criteria]
    return findings_pdf(replace(findings, tables=rest), front=front)
