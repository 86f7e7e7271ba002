"""The comparison on screen: the workspace's mark, and a known print or another mark beside it."""

import math
from dataclasses import dataclass, replace
from functools import partial

from workstation.casework import edits
from workstation.casework.known.comparison import Comparison, Pair, Sheet
from workstation.casework.known.prints import KnownPrint
from workstation.casework.known.searcher import Proposal
from workstation.casework.marks import Mark
from workstation.drawing.scene import Scene
from workstation.drawing.side_by_side import SideBySide, as_analysed_by, scene_of_print
from workstation.workspace.events import Event
from workstation.workspace.workspace import Picture, Workspace

Other = KnownPrint | Mark
_LANE = "compare"


@dataclass(frozen=True, eq=False)
class Loaded:
    scene: Scene
    picture: Picture
    proposal: Proposal | None


class Comparing:
    """It follows the workspace only while it `is_active`, since opening the known prints for a mark is recorded.

    `whose` names the colleague whose points are shown in place of the examiner's own.
    """

    def __init__(self, workspace: Workspace) -> None:
        self.changed = Event[[]]()
        self.workspace, self.is_active = workspace, False
        self._subject: object = None
        self._put_down()
        for event in (workspace.changed, workspace.list_changed):
            event.connect(self._follow)
        workspace.leaving_mark.connect(self.save)

    def _put_down(self) -> None:
        self.workspace.jobs.cancel_lane(_LANE)
        self.other: Other | None = None
        self.loaded: Loaded | None = None
        self.failure = self.whose = ""
        self.shows_machine_pairs = False
        self._unsaved: Sheet | None = None

    def set_active(self, is_active: bool) -> None:
        self.save()
        self.is_active, self._subject = is_active, None
        self._put_down()
        self._follow()

    @property
    def mark(self) -> Mark | None:
        """None until the known prints are open for it."""
        mark = self.workspace.mark
        return mark if mark and self.workspace.case.known.are_shown_for(mark) else None

    @property
    def known(self) -> KnownPrint | None:
        return self.other if isinstance(self.other, KnownPrint) else None

    @property
    def comparison(self) -> Comparison | None:
        return self.workspace.case.known.comparison(self.mark, self.known.person) if self.mark and self.known else None

    @property
    def can_edit(self) -> bool:
        comparison = self.comparison
        return bool(self.workspace.can_sign and self.loaded and comparison and not comparison.own and not self.whose)

    def _follow(self) -> None:
        if not self.is_active:
            return
        workspace, case, mark = self.workspace, self.workspace.case, self.workspace.mark
        subject = case, case.examiner, mark and mark.id
        if subject != self._subject or (self.known and self.known != case.known.print(self.known.id)):
            self._subject = subject
            self._put_down()
        if mark and mark.analysis.signature and workspace.can_sign and not self.mark:
            workspace.attempt(lambda: case.apply(edits.OpenKnownPrints(mark)))
        if self.mark and not self.other and (first := self._first_choice(self.mark)):
            self.choose(first)
        else:
            self.changed.emit()

    def _first_choice(self, mark: Mark) -> KnownPrint | None:
        """Where the examiner left off, or else a print that stands out."""
        known = self.workspace.case.known
        search = known.search(mark)
        standing_out = (one.known for one in (search.candidates if search else ()) if one.stands_out)
        return known.last_compared(mark) or next(standing_out, None)

    def go_on_without_analysis(self) -> None:
        if mark := self.workspace.mark:
            self.record(edits.OpenKnownPrints(mark, without_analysis=True))

    def choose(self, other: Other, whose: str = "") -> None:
        self.save()
        self._put_down()
        self.other, self.whose = other, whose
        case, mark = self.workspace.case, self.mark
        assert mark

        def load(_progress: object) -> Loaded:
            if isinstance(other, Mark):
                image = partial(case.originals.image, other)
                scene = Scene(image, other.box, case.results.load(other).scale, outline=other.outline)
            else:
                scene = scene_of_print(other, partial(case.known_image, other, mark))
            return Loaded(scene, Picture.of(scene.image()), case.searcher.propose(mark, other))

        def arrive(loaded: Loaded | None, failure: str = "") -> None:
            self.loaded, self.failure = loaded, failure
            self.changed.emit()

        self.workspace.jobs.start(_LANE, load, arrive, partial(arrive, None))
        self.changed.emit()

    # The work on it

    def _stored_sheet(self) -> Sheet:
        comparison = self.comparison
        if comparison and self.whose in comparison.conclusions:
            return comparison.conclusions[self.whose][-1].sheet
        return self.workspace.case.known.sheet(self.mark, self.known) if self.mark and self.known else Sheet()

    def _is_suggested(self) -> bool:
        search = self.workspace.case.known.search(self.mark) if self.mark else None
        candidates = search.candidates if search else ()
        return isinstance(self.other, Mark) or any(one.stands_out and one.known == self.other for one in candidates)

    @property
    def sheet(self) -> Sheet:
        """Unasked, the matcher aligns only what stands out: it would lay any other print on the mark by chance."""
        sheet = self._unsaved or self._stored_sheet()
        if not sheet.alignment and self.loaded and self.loaded.proposal and self._is_suggested():
            return replace(sheet, alignment=self.loaded.proposal.alignment)
        return sheet

    @property
    def side_by_side(self) -> SideBySide | None:
        scene = self.workspace.scene
        if not (scene and self.mark and self.loaded):
            return None
        if self.whose:
            scene = as_analysed_by(self.whose, self.mark, scene)
        return SideBySide.of(scene, self.loaded.scene, self.sheet)

    @property
    def offered_pairs(self) -> list[Pair]:
        """The machine's, but not for features that are paired already."""
        if not (self.shows_machine_pairs and self.loaded and self.loaded.proposal):
            return []
        taken, reach = [pair.on_print for pair in self.sheet.pairs], self.loaded.scene.radius
        pairs = self.loaded.proposal.pairs
        return [pair for pair in pairs if all(math.dist(pair.on_print, point) > reach for point in taken)]

    def preview(self, sheet: Sheet) -> None:
        """Where nothing can be saved, as after a conclusion, it only changes the view."""
        self._unsaved = sheet
        self.changed.emit()

    def save(self, action: str = "Compare") -> None:
        if self._unsaved and self.can_edit:
            assert self.mark and self.known
            sheet, self._unsaved = self._unsaved, None
            self.workspace.apply(edits.Compare(self.mark, self.known, self._stored_sheet(), sheet, action))

    def change(self, sheet: Sheet, action: str) -> None:
        self.preview(sheet)
        self.save(action)

    def set_pairs(self, pairs: list[Pair], action: str) -> None:
        self.change(replace(self.sheet, pairs=tuple(pairs)), action)

    def take_up(self, offered: list[Pair]) -> None:
        """The machine's pairs. One that falls on a minutia of the examiner's takes that minutia's place on the mark."""
        scene = self.workspace.scene
        assert scene and scene.markup is not None
        own = [(one.x, one.y) for one in scene.markup.minutiae]
        pairs = list(self.sheet.pairs)
        for pair in offered:
            nearest = min(own, key=partial(math.dist, pair.on_mark), default=pair.on_mark)
            pairs.append(replace(pair, on_mark=nearest) if math.dist(nearest, pair.on_mark) < scene.radius else pair)
        self.set_pairs(pairs, "Take up the machine's pairs")

    def align_by_matcher(self) -> None:
        if self.loaded and self.loaded.proposal:
            self.change(replace(self.sheet, alignment=self.loaded.proposal.alignment), "Align")

    def show_machine_pairs(self, is_on: bool) -> None:
        assert self.mark and self.known
        self.shows_machine_pairs = is_on and self.record(edits.ShowMachinePairs(self.mark, self.known))
        self.changed.emit()

    def record(self, edit: edits.Edit, unsaved: str = "") -> bool:
        """An edit that stays on record, and so is no step for Undo."""
        is_saved = self.workspace.attempt(lambda: self.workspace.case.apply(edit), unsaved)
        self._follow()
        return is_saved

    def conclude(self, outcome: str, notes: str) -> bool:
        self.save()
        assert self.mark and self.known
        return self.record(edits.Conclude(self.mark, self.known, self.sheet, outcome, notes), notes)
