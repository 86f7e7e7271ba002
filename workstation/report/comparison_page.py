"""The pages on which a mark is compared with one person's prints. No other page of a report names that person."""

from collections.abc import Iterator, Sequence
from functools import partial

from reportlab.platypus import Flowable, KeepTogether, Spacer

from workstation.casework.analysis import VALUES, Analysis
from workstation.casework.case import Case
from workstation.casework.known.comparison import Comparison, Conclusion, standing
from workstation.casework.known.prints import FINGER_SOURCES
from workstation.casework.marks import Mark
from workstation.drawing import pairs
from workstation.drawing.scene import Scene
from workstation.drawing.side_by_side import SideBySide, as_analysed_by, scene_of_print
from workstation.report import typesetting as ts
from workstation.report.comparison_chart import charts

_MEANING = (
    "Identification: in the examiner's opinion, the mark and the print were made by the same finger. Exclusion: in"
    " their opinion, the mark was not made by the skin that this person's prints show. Inconclusive: they can say"
    " neither. These are an examiner's opinions. The computer can rank prints, lay one image on the other and offer"
    " pairs of points; it never proposes a conclusion, and no number of points decides one."
)


def _order_of_work(case: Case, mark: Mark, examiner: str) -> str:
    showing, first = case.known.showing(mark, examiner), case.known.first_showing(examiner)
    assert showing and first
    if not showing.after_analysis:
        return f"{examiner} opened the known prints for this mark without a signed analysis before it."
    signatures = mark.analyses.get(examiner, Analysis(examiner)).signatures
    words = f"{examiner} signed their analysis before the known prints were opened for this mark."
    if signatures and first.stamp.entry < signatures[0].stamp.entry:
        words += " They had been opened for another mark earlier."
    if any(one.reopened and one.reopened.entry > showing.stamp.entry for one in signatures):
        words += " The analysis was reopened afterwards."
    return words


def _help(conclusion: Conclusion) -> str:
    seen = {"its ranking of the prints": conclusion.saw_ranking, "its pairs of points": conclusion.saw_machine_pairs}
    shown = " and ".join(what for what, was_seen in seen.items() if was_seen)
    return f"The examiner had been shown {shown}." if shown else "Neither its ranking nor its pairs were shown."


def _pictures(case: Case, mark: Mark, scene: Scene, conclusion: Conclusion) -> list[Flowable]:
    known, sheet = conclusion.shown, conclusion.sheet
    of_print = scene_of_print(known, partial(case.known_image, known, mark))
    both = SideBySide.of(as_analysed_by(conclusion.examiner, mark, scene), of_print, sheet)
    finger = f"{known.finger_name}, {FINGER_SOURCES[known.finger_source]}" if known.finger else known.finger_name
    titles = [ts.text(f"Mark {mark.id}", ts.STRONG), ts.text(f"Known print {known.id}: {finger}", ts.STRONG)]
    captions = [
        ts.text(f"{one.scale or 'Scale not known'}. {'; '.join(one.adjustments.describe(one.scale))}", ts.SMALL)
        for one in (both.mark, both.known)
    ]
    key = f"{both.in_words()} {pairs.KEY}" if sheet.pairs else both.in_words()
    return [
        ts.grid([titles, charts(both, sheet.pairs, ts.WIDTH / 2 - 4), captions], [1, 1]),
        ts.text(key, ts.SMALL),
        ts.facts([("Print's file", known.origin), ("File SHA-256", ts.text(known.source.sha256, ts.CODE))]),
    ]


def _conclusion(case: Case, mark: Mark, conclusion: Conclusion) -> list[Flowable]:
    stamp, analysis = conclusion.stamp, mark.analyses.get(conclusion.examiner)
    covered = [] if conclusion.outcome == "identification" else list(map(case.known.print, conclusion.prints))
    later = [known for known in case.known.prints(conclusion.shown.person) if covered and known not in covered]
    facts = [
        ("Recorded", f"{stamp.time}, account {stamp.account}; {stamp.blindness}"),
        ("Prints covered", "; ".join(known.title for known in covered)),
        ("Added since", "; ".join(f"{known.title} (not covered)" for known in later)),
        ("Mark's value", VALUES.get(analysis.value if analysis else "", "No decision recorded")),
        ("Order of work", _order_of_work(case, mark, conclusion.examiner)),
        ("Points paired", conclusion.sheet.pairs_in_words()),
        ("The computer", _help(conclusion)),
    ]
    notes = [ts.text("Notes", ts.STRONG), *ts.flowing(conclusion.notes)] if conclusion.notes else []
    return [ts.facts(facts), *notes]


def _withdrawn(conclusions: Sequence[Conclusion]) -> Iterator[Flowable]:
    for one in conclusions:
        if one.withdrawn:
            when = f"recorded {one.stamp.time}, {one.stamp.blindness}; withdrawn {one.withdrawn.time}"
            yield ts.facts([("Withdrawn", f"{one} ({when})"), ("Reason", one.reason), ("Notes then", one.notes)])


def _summary(comparison: Comparison) -> Flowable:
    facts = [("Person", str(comparison.person))]
    for name, conclusions in comparison.conclusions.items():
        changed = " This replaces a conclusion that was withdrawn." if len(conclusions) > 1 else ""
        last = standing(conclusions)
        facts.append(("Conclusion", f"{last}, by {name}.{changed}" if last else f"Withdrawn by {name}."))
    standing_ones = list(filter(None, map(standing, comparison.conclusions.values())))
    if not all(one.agrees_with(standing_ones[0]) for one in standing_ones):
        facts.append(("Disagreement", "The examiners' conclusions differ."))
    checks = [f"{comparison.in_words(one)} ({one.stamp.time}) {one.note}" for one in comparison.verifications]
    if not comparison.is_open:
        checks = ["Other examiners' conclusions, if any, are withheld from this examiner."]
    checked = "\n".join(checks) or "No second examiner has verified it."
    return ts.facts([*facts, ("Verification", f"{comparison.state_in_words}. {checked}")])


def _pages(case: Case, mark: Mark, scene: Scene, comparison: Comparison) -> Iterator[Flowable]:
    name = comparison.person.name
    yield from ts.section(f"Mark {mark.id} and {name[:50]}")
    yield ts.text(f"Comparison of mark {mark.id} with the prints of {name}", ts.HEADING)
    yield _summary(comparison)
    for examiner, conclusions in comparison.conclusions.items():
        heading: list[Flowable] = [ts.text(f"The comparison by {examiner}", ts.HEADING)]
        if last := standing(conclusions):
            has_pictures = examiner == comparison.first or last.sheet.pairs or len(comparison.conclusions) == 1
            first, *rest = _conclusion(case, mark, last)
            yield KeepTogether([*heading, *(_pictures(case, mark, scene, last) if has_pictures else ()), first])
            yield from rest
        else:
            yield from heading
        yield from _withdrawn(conclusions)
    yield Spacer(0, 6)
    yield ts.text(_MEANING, ts.SMALL)


def _remarks(case: Case, mark: Mark) -> Iterator[Flowable]:
    """For the foot of the mark's own page, so they name nobody but examiners."""
    for examiner in dict.fromkeys([*mark.analyses, case.examiner]):
        if case.known.showing(mark, examiner):
            yield ts.text(_order_of_work(case, mark, examiner), ts.CELL)
    if case.known.has_hidden_conclusions(mark):
        yield ts.text("Another examiner's comparison of this mark is withheld: it is not open to this one.", ts.CELL)
    if same := [str(other.id) for other in case.known.marks_like(mark) if case.known.is_same_finger(mark, other)]:
        yield ts.text(f"{case.examiner} finds this mark to be from the same finger as mark {', '.join(same)}.", ts.CELL)


def comparison_pages(case: Case, mark: Mark, scene: Scene) -> list[Flowable]:
    """To follow the mark's own page. A search alone is never printed, since a rank could be read as a finding."""
    story = list(_remarks(case, mark))
    for comparison in case.known.comparisons(mark):
        if comparison.conclusions:
            story += _pages(case, mark, scene, comparison)
    return story
