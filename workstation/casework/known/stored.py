"""The stored forms of people, known prints, searches and comparisons, written out as in `casework.stored`.

They are facts of three kinds. A "comparison" has its mark's number, and holds all that is recorded against that mark.
"""

from collections.abc import Callable

from workstation.casework import stored
from workstation.casework.analysis import Stamp
from workstation.casework.known.alignment import Alignment
from workstation.casework.known.comparison import Conclusion, Pair, Sheet, Showing
from workstation.casework.known.prints import KnownPrint, Person
from workstation.casework.store import Fields
from workstation.casework.stored import Json
from workstation.casework.stored_processing import read_adjustments, store_adjustments
from workstation.core.maps import Box
from workstation.core.minutia import Point

PERSON, PRINT, COMPARISON = KINDS = "person", "print", "comparison"
# A comparison's fields. All but the verifications are one examiner's own.
SHOWN, SEARCH = "prints shown", "search"
SHEET, MACHINE_PAIRS = "sheet", "machine pairs shown"  # each with a print's number
CONCLUSIONS, DISCLOSED, VERIFICATIONS = "conclusions", "disclosed", "verifications"  # each with a person's number
SAME_FINGER = "same finger"  # with a later mark's number


def numbered(field: str, number: int) -> str:
    return f"{field} #{number}"


def split_field(field: str) -> tuple[str, int]:
    name, _, number = field.partition(" #")
    return name, int(number or 0)


def _point(place: list[float]) -> Point:
    return place[0], place[1]


def read_person(number: int, fields: Fields) -> Person:
    return Person(number, fields["name", ""], fields["role", ""])


def read_print(number: int, fields: Fields, person: Person) -> KnownPrint:
    finger, assessment = fields["finger", ""], fields["assessment", ""]
    return KnownPrint(
        id=number,
        person=person,
        finger=finger["position"],
        finger_source=finger["source"],
        source=stored.read_source(fields["source", ""]),
        box=Box(*fields["box", ""]),
        scale=stored.read_scale(assessment["scale"]),
        quality=assessment["quality"],
        is_removed=not fields["listed", ""],
    )


def store_finger(position: int, source: str) -> Json:
    return {"position": position, "source": source}


def store_showing(showing: Showing, box: Box) -> Json:
    return {
        "after_analysis": showing.after_analysis,
        "minutiae": showing.minutiae,
        "box": box,
        **stored.store_stamp(showing.stamp),
    }


def read_showing(found: Json) -> Showing:
    return Showing(stored.read_stamp(found), found["after_analysis"], tuple(map(_point, found["minutiae"])))


def _store_alignment(alignment: Alignment) -> Json:
    return {
        "on_mark": alignment.on_mark,
        "on_print": alignment.on_print,
        "degrees": alignment.degrees,
        "zoom": alignment.zoom,
        "mirrored": alignment.mirrored,
        "by": alignment.by,
    }


def _read_alignment(found: Json) -> Alignment:
    places = _point(found["on_mark"]), _point(found["on_print"])
    return Alignment(*places, found["degrees"], found["zoom"], found["mirrored"], found["by"])


def store_sheet(sheet: Sheet) -> Json:
    return {
        "pairs": [
            {"on_mark": pair.on_mark, "on_print": pair.on_print, "new": pair.is_new, "machine": pair.by_machine}
            for pair in sheet.pairs
        ],
        "alignment": sheet.alignment and _store_alignment(sheet.alignment),
        "mark_adjustments": sheet.mark_adjustments and store_adjustments(sheet.mark_adjustments),
        "print_adjustments": store_adjustments(sheet.print_adjustments),
    }


def read_sheet(found: Json | None) -> Sheet:
    if not found:
        return Sheet()
    return Sheet(
        pairs=tuple(Pair(_point(p["on_mark"]), _point(p["on_print"]), p["new"], p["machine"]) for p in found["pairs"]),
        alignment=found["alignment"] and _read_alignment(found["alignment"]),
        mark_adjustments=found["mark_adjustments"] and read_adjustments(found["mark_adjustments"]),
        print_adjustments=read_adjustments(found["print_adjustments"]),
    )


def store_conclusion(conclusion: Conclusion) -> Json:
    return {
        "outcome": conclusion.outcome,
        "shown": conclusion.shown.id,
        "prints": conclusion.prints,
        "notes": conclusion.notes,
        "sheet": store_sheet(conclusion.sheet),
        "saw_ranking": conclusion.saw_ranking,
        "saw_machine_pairs": conclusion.saw_machine_pairs,
        **stored.store_stamp(conclusion.stamp),
    }


def store_withdrawal(conclusion: Json, reason: str, stamp: Stamp) -> Json:
    return {**conclusion, "withdrawn": stored.store_stamp(stamp), "reason": reason}


def read_conclusion(examiner: str, found: Json, print_numbered: Callable[[int], KnownPrint]) -> Conclusion:
    return Conclusion(
        examiner=examiner,
        outcome=found["outcome"],
        shown=print_numbered(found["shown"]),
        prints=tuple(found["prints"]),
        notes=found["notes"],
        sheet=read_sheet(found["sheet"]),
        saw_ranking=found["saw_ranking"],
        saw_machine_pairs=found["saw_machine_pairs"],
        stamp=stored.read_stamp(found),
        withdrawn=stored.read_stamp(found["withdrawn"]) if "withdrawn" in found else None,
        reason=found.get("reason", ""),
    )
