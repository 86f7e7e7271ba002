"""Every change that a person can make to a case. The window and the commands make the same objects."""

from workstation.casework.edits.base import Change, Edit, MarkEdit
from workstation.casework.edits.comparing import Compare, DecideSameFinger, OpenKnownPrints, ShowMachinePairs
from workstation.casework.edits.concluding import Conclude, RevealConclusions, VerifyConclusion, Withdraw
from workstation.casework.edits.marks import AddMarks, Redraw, Relabel, Remove, SetExhibit, SetScale, split
from workstation.casework.edits.opinions import Adjust, DecideValue, Draw, GiveScore, Reveal, Write
from workstation.casework.edits.people import DescribePerson, RemovePrint, SetFinger
from workstation.casework.edits.signing import Agree, RecordConflict, Reopen, Resolve, Sign
from workstation.casework.edits.whole_case import DescribeExhibit, SetBlind, SetDetails

__all__ = [
    "AddMarks",
    "Adjust",
    "Agree",
    "Change",
    "Compare",
    "Conclude",
    "DecideSameFinger",
    "DecideValue",
    "DescribeExhibit",
    "DescribePerson",
    "Draw",
    "Edit",
    "GiveScore",
    "MarkEdit",
    "OpenKnownPrints",
    "RecordConflict",
    "Redraw",
    "Relabel",
    "Remove",
    "RemovePrint",
    "Reopen",
    "Resolve",
    "Reveal",
    "RevealConclusions",
    "SetBlind",
    "SetDetails",
    "SetExhibit",
    "SetFinger",
    "SetScale",
    "ShowMachinePairs",
    "Sign",
    "VerifyConclusion",
    "Withdraw",
    "Write",
    "split",
]
