"""The choices that say how to read a match log."""

from pathlib import Path

from PySide6.QtWidgets import QLineEdit, QWidget

from workstation.core.errors import UnreadableFileError
from workstation.formats.match_logs import layout
from workstation.formats.tables import open_table
from workstation.gui import widgets

TABLE_FILES = "Tables and logs (*.csv *.txt *.tsv *.log *.xlsx)"


def offer_column_assignment(parent: QWidget, log: str) -> None:
    """If the log is a vendor's own table, asks once which column is which."""
    try:
        with open_table(Path(log)) as rows:
            layout.find_layout(rows, {})
    except layout.ColumnsNeededError as error:
        header = [name for name in error.header if name]
        boxes = {
            role: widgets.choice({"": "None"} | {name: name for name in header})
            for role in (*layout.REQUIRED, *layout.OPTIONAL)
        }

        def remember() -> bool:
            assigned = {role: box.currentData() for role, box in boxes.items() if box.currentData()}
            if not set(layout.REQUIRED) <= set(assigned) or len(set(assigned.values())) < len(assigned):
                widgets.tell(parent, "Probe, reference and score each need a column of their own.")
                return False
            layout.remember_columns(header, assigned)
            return True

        note = (
            "This log's columns are not known. Say which is which;"
            " tables with the same header are then read the same way."
        )
        widgets.ask(
            parent, "Columns of the log", {role.capitalize(): box for role, box in boxes.items()}, remember, note
        )
    except UnreadableFileError:
        pass  # the command that reads it says why


class LogFields:
    def __init__(self) -> None:
        self.mates = widgets.PathField("None: the log or the names tell", TABLE_FILES)
        self.rule = QLineEdit(placeholderText="The name up to its last underscore")
        self.rule.setToolTip("A regular expression. Samples whose names give the same match are one finger.")
        self.scores = widgets.choice({"": "Work it out", "similarities": "Similarities", "distances": "Distances"})
        self.rows: dict[str, QWidget] = {"Truth file": self.mates, "Finger rule": self.rule, "Scores are": self.scores}

    def arguments(self) -> list[str]:
        return options(mates=self.mates.path, finger_rule=self.rule.text(), scores=self.scores.currentData())


def options(**values: object) -> list[str]:
    """As command-line options, leaving out the empty ones. Joined with '=', so that a value is never taken for one."""
    given = {f"--{name.replace('_', '-')}": value for name, value in values.items() if value}
    return [option if value is True else f"{option}={value}" for option, value in given.items()]
