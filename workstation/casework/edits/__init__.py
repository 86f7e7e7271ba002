"""Every change that a person can make to a case. The window and the commands make the same objects."""

from workstation.casework.edits.base import Change, Edit, MarkEdit
from workstation.casework.edits.marks import AddMarks, Redraw, Relabel, Remove, SetExhibit, SetScale, split
from workstation.casework.edits.opinions import Adjust, DecideValue, Draw, GiveScore, Reveal, Write
from workstation.casework.edits.signing import Agree, RecordConflict, Reopen, Resolve, Sign
from workstation.casework.edits.whole_case import DescribeExhibit, SetBlind, SetDetails

__all__ = [
    "AddMarks",
    "Adjust",
    "Agree",
    "Change",
    "DecideValue",
    "DescribeExhibit",
    "Draw",
    "Edit",
    "GiveScore",
    "MarkEdit",
    "RecordConflict",
    "Redraw",
    "Relabel",
    "Remove",
    "Reopen",
    "Resolve",
    "Reveal",
    "SetBlind",
    "SetDetails",
    "SetExhibit",
    "SetScale",
    "Sign",
    "Write",
    "split",
]
