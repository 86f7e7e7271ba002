"""Audit entries about known prints, in words. People appear by number, since a trail is printed in reports."""

import json
from typing import Any

from workstation.casework.audit import Entry
from workstation.casework.known import stored as forms
from workstation.casework.known.comparison import OUTCOMES
from workstation.casework.known.prints import FINGERS
from workstation.casework.view import View


def _about_a_print(number: int, field: str, value: Any) -> str:
    match field:
        case "person":
            return f"Known print {number} belongs to person {value}."
        case "finger":
            return f"Known print {number}: {FINGERS.get(value['position'], 'another position').lower()}."
        case "source":
            return f"Known print {number} is image {value['index'] + 1} of the file with SHA-256 {value['sha256']}."
        case "box":
            return "Known print {} is {} × {} pixels at ({}, {}).".format(number, *value[2:], *value[:2])
        case "listed":
            return f"Known print {number} is {'listed' if value else 'taken off the list'}."
    return f"Known print {number} was assessed by the model."


def _about_a_conclusion(mark: int, person: int, last: Any) -> str:
    if "withdrawn" in last:
        return f"The conclusion on mark {mark} and person {person} was withdrawn."
    finger = f", to known print {last['shown']}" if last["outcome"] == "identification" else ""
    return f"Concluded on mark {mark} and person {person}: {OUTCOMES[last['outcome']].lower()}{finger}."


def _about_a_comparison(mark: int, field: str, number: int, value: Any) -> str:
    match field:
        case forms.SHOWN:
            when = "after the signed analysis" if value["after_analysis"] else "without a signed analysis before it"
            return f"Known prints were opened for mark {mark}, {when}."
        case forms.SEARCH:
            listed = ", ".join(f"{one['print']} ({one['score']:.1f})" for one in value["candidates"]) or "none"
            return f"Mark {mark} was searched against {value['prints']:,} known prints. Ranked first: {listed}."
        case forms.SHEET:
            return f"Mark {mark} was compared with known print {number}: {len(value['pairs'])} points paired."
        case forms.MACHINE_PAIRS:
            return f"The machine's pairs between mark {mark} and known print {number} were shown."
        case forms.CONCLUSIONS:
            return _about_a_conclusion(mark, number, value[-1])
        case forms.DISCLOSED:
            return f"Other examiners' conclusions on mark {mark} and person {number} were opened."
        case forms.VERIFICATIONS:
            return f"Verification of mark {mark} and person {number}: {value[-1]['outcome']}."
    decided = {True: "are from one finger", False: "are from different fingers", None: "are undecided again"}
    return f"Marks {mark} and {number} {decided[value]}."


def _is_open(view: View, entry: Entry) -> bool:
    """A colleague's search or pairs would hint at any of their conclusions on the mark, so all must be open."""
    mark = view.mark(entry.number)
    if view.is_unblinded:
        return True
    if not view.known.are_shown_for(mark):
        return False
    if entry.examiner == view.examiner or not view.is_blind:
        return True
    field, number = forms.split_field(entry.field)
    if field in (forms.SHEET, forms.MACHINE_PAIRS):
        return view.known.comparison(mark, view.known.print(number).person).is_open
    if field in (forms.CONCLUSIONS, forms.DISCLOSED, forms.VERIFICATIONS):
        return view.known.comparison(mark, view.known.person(number)).is_open
    comparisons = view.known.comparisons(mark)
    return bool(comparisons) and all(comparison.is_open for comparison in comparisons)


def sentence(view: View, entry: Entry) -> str | None:
    """None while it is withheld from this examiner."""
    value = json.loads(entry.new)
    if entry.kind == forms.PERSON:
        what = f"has the role '{value}'" if entry.field == "role" else "was named"
        return f"Person {entry.number} {what}."
    if entry.kind == forms.PRINT:
        return _about_a_print(entry.number, entry.field, value)
    return _about_a_comparison(entry.number, *forms.split_field(entry.field), value) if _is_open(view, entry) else None
