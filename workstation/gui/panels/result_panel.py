"""What the model says about the mark on screen."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QLabel, QWidget

from workstation.casework.marks import Mark
from workstation.casework.records import VALUES, review_reason
from workstation.core import levels
from workstation.core.assessment import Assessment
from workstation.gui.plots import DistributionPlot
from workstation.gui.viewer.viewer import Viewer
from workstation.gui.widgets import button, column, holding, label, row, swatch, tooltip
from workstation.gui.workspace import Workspace


class ResultPanel(QWidget):
    def __init__(
        self, workspace: Workspace, viewer: Viewer, reveal: Callable[[], None], split: Callable[[], None]
    ) -> None:
        super().__init__()
        self._workspace, self._viewer = workspace, viewer
        self.headline, self.explanation = label(size=1.35, bold=True), label(faint=True)
        self.score, self.spread = label(size=3, bold=True, wrap=False), label()
        self.plot = DistributionPlot()
        self.reveal_button = button("Reveal without scoring", reveal)
        self.split_button = button("", split)
        self.regions = label()
        self.verdict = label(bold=True)
        self.opinions = label()
        self.review = label(bold=True)
        self.scale, self.model = label(), label(faint=True)
        grid = QGridLayout(verticalSpacing=2)
        grid.setColumnStretch(1, 1)
        self._cells = [[QLabel(), label(wrap=False), label(wrap=False), label(wrap=False)] for _ in levels.LEVELS]
        for line, cells in enumerate(
            [
                [QLabel(), *(label(name, faint=True, wrap=False) for name in ("Level", "Area, mm²", "Minutiae"))],
                *self._cells[::-1],
            ]
        ):
            for place, cell in enumerate(cells):
                grid.addWidget(
                    cell, line, place, Qt.AlignmentFlag.AlignRight if place > 1 else Qt.AlignmentFlag.AlignLeft
                )
        top = row(self.score, self.spread)
        top.setStretch(1, 1)
        top.setSpacing(12)
        self._figures = holding(column(top, self.plot, grid))
        parts = (
            self.headline,
            self.explanation,
            self.reveal_button,
            self._figures,
            self.verdict,
            self.regions,
            self.split_button,
        )
        self.setLayout(column(*parts, self.review, self.opinions, self.scale, self.model, None))
        workspace.changed.connect(self.refresh)

    def _state(self, mark: Mark | None, assessment: Assessment | None) -> tuple[str, str]:
        workspace = self._workspace
        if not mark:
            return "", "Open a mark to see its quality."
        if failure := workspace.load_failure or workspace.assessor.failure(mark):
            return "Something is wrong", failure
        if not workspace.case.may_see(mark):
            return (
                "Blind: your score first",
                "The model's result and other examiners' records appear once you have scored this mark.",
            )
        if not mark.assessment:
            return ("Not assessed", "The case is read-only.") if workspace.case.is_read_only else ("Assessing…", "")
        return (
            ("No ridge detail", "The model found no friction ridges here, so it gives no score.")
            if assessment and not assessment.regions
            else ("", assessment.note if assessment else "")
        )

    def refresh(self) -> None:
        workspace, palette = self._workspace, self._viewer.level_palette
        mark, assessment = workspace.mark, workspace.assessment
        records = workspace.case.visible_records(mark) if mark else []
        regions = assessment.regions if assessment else ()
        scale = mark and mark.scale(assessment)
        verdict = mark and workspace.results.verdict(mark)
        opinions = (
            f"{r.examiner}: {'; '.join(filter(None, [r.score and str(r.score), VALUES.get(r.value)])) or 'no score'}"
            for r in records
        )
        reason = review_reason(records, assessment and assessment.quality)
        texts = {
            **dict(zip((self.headline, self.explanation), self._state(mark, assessment), strict=True)),
            self.regions: (
                f"{len(regions)} separate marks, scoring {', '.join(f'{r.quality:.0f}' for r in regions[:12])}."
                " The best is shown."
            )
            * (len(regions) > 1),
            self.verdict: f"Filter '{verdict.filter_name}' advises: {verdict}" if verdict else "",
            self.review: reason and f"⚑ {reason}",
            self.opinions: "\n".join(opinions),
            self.scale: f"Scale: {scale or 'not known'}. {scale.doubt if scale else ''}".strip() if mark else "",
            self.model: (
                f"Model {assessment.model.name} {assessment.model.version}."
                f" {assessment.model.basis} {assessment.model.limits}"
            )
            if assessment
            else "",
        }
        for widget, text in texts.items():
            widget.setText(text)
            widget.setVisible(bool(text))
        self.reveal_button.setVisible(bool(mark and workspace.can_record and not workspace.case.may_see(mark)))
        self.split_button.setVisible(len(regions) > 1)
        self.split_button.setText(f"List them as {len(regions)} marks")
        self._figures.setVisible(bool(regions))
        self.score.setText(f"{regions[0].quality:.0f}" if regions else "")
        if assessment and (summary := assessment.summary):
            self.model.setToolTip(tooltip(f"{assessment.model.data}\nSHA-256 {assessment.model.sha256}"))
            self.spread.setText(
                "Quality, out of 100\n90% interval {} to {}\nMedian {}, deviation {:.1f}".format(
                    *summary.interval, summary.median, summary.sd
                )
            )
            self.plot.draw(regions[0], [record.score for record in records if record.score], palette)
            for level, cells, area, count in zip(
                levels.LEVELS, self._cells, assessment.area_mm2, assessment.minutiae_per_level, strict=True
            ):
                cells[0].setPixmap(swatch(palette.colour(level)))
                for cell, text in zip(
                    cells[1:],
                    (f"{level}  {levels.LEVEL_NAMES[level]} ({levels.level_range(level)})", f"{area:.0f}", str(count)),
                    strict=True,
                ):
                    cell.setText(text)
