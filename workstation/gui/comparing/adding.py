"""Asks for known prints and whose they are, and takes them into the case."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtWidgets import QComboBox, QSpinBox, QWidget

from workstation.casework.edits.people import require_person
from workstation.casework.known.intake import AddedPrints, add_known
from workstation.casework.known.prints import FINGERS, ROLES
from workstation.casework.view import tidy_name
from workstation.core.progress import Progress
from workstation.core.scale import HIGHEST_PPI, LOWEST_PPI, Scale
from workstation.formats.folders import IMAGE_ENDINGS
from workstation.gui import widgets
from workstation.gui.panels.status import run_modally
from workstation.workspace.workspace import Workspace

_FROM_THE_FILE = LOWEST_PPI - 1


def _tell_outcome(parent: QWidget, outcomes: Sequence[AddedPrints]) -> None:
    failures = [failure for added in outcomes for failure in added.failures]
    remarks = [remark for added in outcomes for remark in added.remarks]
    if failures or remarks:
        count = f"Known prints added: {sum(len(added.prints) for added in outcomes)}."
        widgets.tell(parent, "\n\n".join([count, *failures, *remarks]), is_warning=bool(failures))


def ask_for_prints(parent: QWidget, workspace: Workspace) -> None:
    patterns = " ".join(f"*{ending}" for ending in IMAGE_ENDINGS)
    paths = widgets.pick_files(parent, "One person's known prints", f"Images and transactions ({patterns})")
    if not paths:
        return
    case, name = workspace.case, QComboBox(editable=True)
    name.addItems([person.name for person in case.known.people()])
    name.setCurrentText("")
    role, finger = widgets.choice(ROLES), widgets.choice({**FINGERS, 0: "From the file, or not known"})
    finger.setEnabled(len(paths) == 1)
    ppi = QSpinBox(minimum=_FROM_THE_FILE, maximum=HIGHEST_PPI, suffix=" ppi", specialValueText="From the file")

    def follow_name(text: str) -> None:
        if person := case.known.find_person(tidy_name(text)):
            widgets.choose(role, person.role)
        role.setEnabled(not person)

    def start() -> bool:
        whose, position = (tidy_name(name.currentText()), role.currentData()), finger.currentData()
        scale = Scale(ppi.value(), "user") if ppi.value() > _FROM_THE_FILE else None
        if not workspace.attempt(lambda: require_person(case, *whose)):
            return False

        def add(progress: Progress) -> list[AddedPrints]:
            return [add_known(case, path, *whose, position, scale, progress) for path in paths]

        run_modally(parent, workspace, add, lambda outcomes: _tell_outcome(parent, outcomes))
        return True

    name.currentTextChanged.connect(follow_name)
    others = f" and {len(paths) - 1:,} more" if len(paths) > 1 else ""
    note = f"Whose prints are {Path(paths[0]).name}{others}? They are copied into the case, and a card is split."
    fields = {"Name or reference": name, "Role": role, "Finger": finger, "Resolution": ppi}
    widgets.ask(parent, "Add known prints", fields, start, note)
