"""Forms that choose an exhibit, and that rename or describe one."""

from collections.abc import Callable

from PySide6.QtWidgets import QComboBox, QLineEdit, QWidget

from workstation.casework.edits import DescribeExhibit
from workstation.gui import widgets
from workstation.workspace.workspace import Workspace


def ask_exhibit(
    parent: QWidget, workspace: Workspace, note: str, done: Callable[[str], object], present: str = ""
) -> None:
    """`done` gets the name, which may be new, or empty for none."""
    name = QComboBox(editable=True, insertPolicy=QComboBox.InsertPolicy.NoInsert)
    name.addItems([exhibit.name for exhibit in workspace.case.exhibits()])
    name.setEditText(present)
    field = name.lineEdit()
    assert field
    field.setPlaceholderText("Choose one, type a new name, or leave empty")
    field.selectAll()
    widgets.ask(parent, "Exhibit", {"Exhibit": name}, lambda: done(name.currentText()), note)


def edit_exhibits(parent: QWidget, workspace: Workspace) -> None:
    exhibits = workspace.case.exhibits()
    if not exhibits:
        message = "The case has no exhibits yet. Name one when you add images, or use Mark > Set the exhibit."
        widgets.tell(parent, message, is_warning=False)
        return
    which = widgets.choice({place: exhibit.name for place, exhibit in enumerate(exhibits)})
    name, description = QLineEdit(objectName="name"), QLineEdit(objectName="description")
    typed = [(exhibit.name, exhibit.description) for exhibit in exhibits]

    def show() -> None:
        name.setText(typed[which.currentIndex()][0])
        description.setText(typed[which.currentIndex()][1])

    def keep() -> None:
        typed[which.currentIndex()] = name.text(), description.text()

    def save() -> bool:
        pairs = zip(exhibits, typed, strict=True)
        changes = [DescribeExhibit(old, *new) for old, new in pairs if new != (old.name, old.description)]
        return all(map(workspace.apply, changes))

    which.currentIndexChanged.connect(show)
    name.textEdited.connect(keep)
    description.textEdited.connect(keep)
    show()
    widgets.ask(parent, "Exhibits", {"Exhibit": which, "Name": name, "Description": description}, save)
