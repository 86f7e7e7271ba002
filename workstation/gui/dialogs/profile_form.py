"""The form for the lab's profile, and for the present examiner's name as a search file spells it."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QWidget

from workstation.formats.an2k.profile import load_profile, save_profile
from workstation.gui import widgets
from workstation.workspace.workspace import Workspace

# Each with its label, and what is written while it is empty.
_CODES = {
    "origin": ("Our agency code (1.008)", "The laboratory's name"),
    "destination": ("The AFIS's agency code (1.007)", "UNKNOWN"),
    "source": ("Source of the images (13.004)", "Our agency code"),
    "affiliation": ("Examiners' affiliation (9.353)", "The laboratory's name"),
    "case_prefix": ("Case prefix (2.010)", "Our agency code"),
}
_TYPE_2_HINT = "One a line, such as\n2.073: AB1234567\n| parts items, and {case} is the case number"
_NOTE = "This goes into every search file. Your AFIS's operator gives you the codes. Use plain ASCII: no accents."


def edit_profile(parent: QWidget, workspace: Workspace, saved: Callable[[], None] = lambda: None) -> None:
    profile, examiner = load_profile(), workspace.case.examiner
    codes = {
        name: QLineEdit(getattr(profile, name), placeholderText=unset, objectName=name)
        for name, (_, unset) in _CODES.items()
    }
    type_2 = QPlainTextEdit("\n".join(profile.type_2), placeholderText=_TYPE_2_HINT, tabChangesFocus=True)
    surname, given_name = map(QLineEdit, profile.spelling(examiner) or ("", ""))
    surname.setObjectName("surname")
    given_name.setObjectName("given_name")
    fields: dict[str, QWidget] = {_CODES[name][0]: line for name, line in codes.items()}
    fields["Other Type-2 fields"] = type_2
    if examiner:
        fields = {"My surname": surname, "My given name": given_name, **fields}

    def save() -> None:
        names = {name: one for name, one in load_profile().names.items() if name.casefold() != examiner.casefold()}
        if any(spelling := (surname.text().strip(), given_name.text().strip())):
            names[examiner] = spelling
        lines = tuple(filter(str.strip, type_2.toPlainText().splitlines()))
        typed = {name: line.text().strip() for name, line in codes.items()}
        save_profile(replace(profile, **typed, type_2=lines, names=names))
        saved()

    note = f"{_NOTE} You are {examiner}." if examiner else _NOTE
    widgets.ask(parent, "Search profile", fields, lambda: workspace.attempt(save), note)
