"""What the model says about the mark on screen, and what examiners have said."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QLabel, QWidget

from workstation.casework.analysis import Analysis
from workstation.casework.marks import Mark
from workstation.core import levels
from workstation.core.assessment import Assessment
from workstation.gui.plots import DistributionPlot
from workstation.gui.widgets import button, column, holding, label, row, swatch, tooltip
from workstation.quality.validations import limits_of
from workstation.workspace.workspace import Workspace

_MOST_REGIONS_NAMED = 12


def _opinions(analysis: Analysis) -> str:
    return f"{analysis.examiner}: {'. '.join(analysis.scores_in_words() + analysis.values_in_words()) or 'no score'}"


def _regions(assessment: Assessment) -> str:
    if len(assessment.regions) < 2:
        return ""
    scores = ", ".join(f"{region.quality:.0f}" for region in assessment.regions[:_MOST_REGIONS_NAMED])
    return f"{len(assessment.regions)} separate marks, scoring {scores}. The best is shown."


class _LevelTable(QGridLayout):
    """The area and the minutiae at each level, highest first."""

    def __init__(self) -> None:
        super().__init__(verticalSpacing=2)
        self.setColumnStretch(1, 1)
        self._rows = {level: [QLabel(), *(label(wrap=False) for _ in range(3))] for level in levels.LEVELS}
        header = [QLabel(), *(label(name, faint=True, wrap=False) for name in ("Level", "Area, mm²", "Minutiae"))]
        for line, cells in enumerate([header, *reversed(self._rows.values())]):
            for place, cell in enumerate(cells):
                side = Qt.AlignmentFlag.AlignRight if place > 1 else Qt.AlignmentFlag.AlignLeft
                self.addWidget(cell, line, place, side)

    def fill(self, assessment: Assessment, palette: levels.Palette) -> None:
        for level, area, count in zip(levels.LEVELS, assessment.area_mm2, assessment.minutiae_per_level, strict=True):
            colour, name, area_cell, count_cell = self._rows[level]
            colour.setPixmap(swatch(palette.colour(level)))
            name.setText(f"{level}  {levels.LEVEL_NAMES[level]} ({levels.level_range(level)})")
            area_cell.setText(f"{area:.0f}")
            count_cell.setText(str(count))


class ResultPanel(QWidget):
    def __init__(self, workspace: Workspace, reveal: Callable[[], None], split: Callable[[], None]) -> None:
        super().__init__()
        self._workspace = workspace
        self.headline, self.explanation = label(size=1.35, bold=True), label(faint=True)
        self.score, self.spread = label(size=3, bold=True, wrap=False), label()
        self.plot, self._levels = DistributionPlot(), _LevelTable()
        self.reveal_button, self.split_button = button("Reveal without scoring", reveal), button("", split)
        self.verdict, self.review = label(bold=True), label(bold=True)
        self.regions, self.opinions, self.scale, self.processing = label(), label(), label(), label()
        self.model = label(faint=True)
        top = row(self.score, self.spread)
        top.setStretch(1, 1)
        top.setSpacing(12)
        self._figures = holding(column(top, self.plot, self._levels))
        state = self.headline, self.explanation, self.reveal_button
        results = self._figures, self.verdict, self.regions, self.split_button
        self.setLayout(
            column(*state, *results, self.review, self.opinions, self.scale, self.processing, self.model, None)
        )
        workspace.changed.connect(self.refresh)

    def _state(self, mark: Mark | None) -> tuple[str, str]:
        workspace, assessment = self._workspace, self._workspace.assessment
        if not mark:
            return "", "Open a mark to see its quality."
        if failure := workspace.load_failure or workspace.assessor.failure(mark):
            return "Something is wrong", failure
        if not mark.is_open and mark.awaits_my_verification:
            return (
                "Blind: your analysis first",
                "The model's result and the other analysis appear once you have signed yours.",
            )
        if not mark.is_open:
            return (
                "Blind: your score first",
                "The model's result and other examiners' work appear once you have scored this mark.",
            )
        if not mark.is_assessed:
            return ("Not assessed", "The case is read-only.") if workspace.case.is_read_only else ("Assessing…", "")
        if assessment and not assessment.regions:
            return (
                "No ridge detail",
                f"The model found no friction ridges here, so it gives no score. {assessment.note}",
            )
        return "", assessment.note if assessment else ""

    def _texts(self, mark: Mark) -> dict[QLabel, str]:
        scale, assessment = self._workspace.assessed.scale, self._workspace.assessment
        texts = {
            self.opinions: "\n".join(map(_opinions, mark.analyses.values())),
            self.scale: f"Scale: {scale}. {scale.doubt}".strip() if scale else "Scale: not known.",
        }
        if mark.review_reason:
            texts[self.review] = f"⚑ {mark.review_reason}"
        if verdict := self._workspace.case.results.verdict(mark):
            texts[self.verdict] = f"Filter '{verdict.filter_name}' advises: {verdict}"
        if assessment:
            model = assessment.model
            texts[self.regions] = _regions(assessment)
            texts[self.processing] = " ".join(f"{step}." for step in self._workspace.assessed.processing)
            texts[self.model] = f"Model {model.name} {model.version}. {model.basis} {limits_of(model)}"
        return texts

    def refresh(self) -> None:
        workspace, mark = self._workspace, self._workspace.mark
        texts = self._texts(mark) if mark else {}
        texts[self.headline], texts[self.explanation] = self._state(mark)
        lines = self.regions, self.verdict, self.review, self.opinions, self.scale, self.processing, self.model
        for line in (self.headline, self.explanation, *lines):
            line.setText(texts.get(line, ""))
            line.setVisible(bool(line.text()))
        self.reveal_button.setVisible(bool(mark and workspace.can_sign and not mark.is_open))
        separate = len(workspace.assessed.separate_marks)
        self.split_button.setVisible(bool(separate) and workspace.can_edit)
        self.split_button.setText(f"List its {separate} separate marks")
        self._show_figures(mark, workspace.assessment)

    def _show_figures(self, mark: Mark | None, assessment: Assessment | None) -> None:
        summary = assessment.summary if assessment else None
        self._figures.setVisible(bool(summary))
        self.score.setText(f"{summary.mean:.0f}" if summary else "")
        if not (mark and assessment and summary):
            self.spread.clear()
            return
        low, high = summary.interval
        self.spread.setText(
            f"Quality, out of 100\n90% interval {low} to {high}\nMedian {summary.median}, deviation {summary.sd:.1f}"
        )
        self.model.setToolTip(tooltip(f"{assessment.model.data}\nSHA-256 {assessment.model.sha256}"))
        scores = [analysis.score for analysis in mark.analyses.values() if analysis.score]
        self.plot.draw(assessment.regions[0], scores, self._workspace.palette)
        self._levels.fill(assessment, self._workspace.palette)
