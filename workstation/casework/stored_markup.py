"""The stored forms of an examiner's markup and of imported markup. A part that is empty is left out."""

from typing import Any

from workstation.casework.markup import Adopted, ExaminerMinutia, ExaminerSingularity, Markup
from workstation.core.clarity import Clarity
from workstation.core.description import Description
from workstation.core.features import Decision, Features, Origin, Person
from workstation.core.minutia import Minutia, Singularity

Json = dict[str, Any]


def store_minutia(minutia: Minutia) -> Json:
    return {
        "x": minutia.x,
        "y": minutia.y,
        "angle": minutia.angle,
        "type": minutia.type,
        "confidence": minutia.confidence,
        "level": minutia.level,
    }


def read_minutia(stored: Json) -> Minutia:
    return Minutia(stored["x"], stored["y"], stored["angle"], stored["type"], stored["confidence"], stored["level"])


def _store_singularity(point: Singularity) -> Json:
    return {"x": point.x, "y": point.y, "type": point.type, "directions": list(point.directions)}


def _store_clarity(clarity: Clarity | None) -> Json | None:
    if not clarity:
        return None
    return {"left": clarity.left, "top": clarity.top, "cell": clarity.cell, "rows": " ".join(clarity.rows)}


def _read_clarity(stored: Json | None) -> Clarity | None:
    return Clarity(stored["left"], stored["top"], stored["cell"], tuple(stored["rows"].split())) if stored else None


def _store_description(description: Description) -> Json | None:
    if description == Description():
        return None
    return {
        "up": description.up,
        "uncertainty": description.uncertainty,
        "patterns": list(description.patterns),
        "positions": list(description.positions),
        "ridges": description.ridges,
        "mirrored": description.mirrored,
    }


def _read_description(stored: Json | None) -> Description:
    if not stored:
        return Description()
    return Description(
        up=stored["up"],
        uncertainty=stored["uncertainty"],
        patterns=tuple(stored["patterns"]),
        positions=tuple(stored["positions"]),
        ridges=stored["ridges"],
        mirrored=stored["mirrored"],
    )


def _present(parts: Json) -> Json:
    return {name: part for name, part in parts.items() if part}


def _store_adopted(adopted: Adopted) -> Json:
    return {"adopted": True, "source": "imported"} if adopted == "imported" else {"adopted": bool(adopted)}


def _read_adopted(stored: Json) -> Adopted:
    return stored.get("source", "machine") if stored["adopted"] else ""


def store_markup(markup: Markup) -> Json:
    minutiae = [
        {"x": m.x, "y": m.y, "angle": m.angle, "type": m.type, "colour": m.colour, **_store_adopted(m.adopted)}
        for m in markup.minutiae
    ]
    others = {
        "singularities": [_store_singularity(s) | _store_adopted(s.adopted) for s in markup.singularities],
        "clarity": _store_clarity(markup.clarity),
        "description": _store_description(markup.description),
    }
    return {"minutiae": minutiae, **_present(others)}


def read_markup(stored: Json) -> Markup:
    return Markup(
        minutiae=tuple(
            ExaminerMinutia(m["x"], m["y"], m["angle"], m["type"], m["colour"], _read_adopted(m))
            for m in stored["minutiae"]
        ),
        singularities=tuple(
            ExaminerSingularity(s["x"], s["y"], s["type"], directions=tuple(s["directions"]), adopted=_read_adopted(s))
            for s in stored.get("singularities", ())
        ),
        clarity=_read_clarity(stored.get("clarity")),
        description=_read_description(stored.get("description")),
    )


def _store_person(person: Person) -> Json:
    return {"surname": person.surname, "given_name": person.given_name, "affiliation": person.affiliation}


def _read_person(stored: Json) -> Person:
    return Person(stored["surname"], stored["given_name"], stored["affiliation"])


def _store_decision(decision: Decision | None) -> Json | None:
    if not decision:
        return None
    made = {"value": decision.value, "time": decision.time, "complex": decision.is_complex}
    return made | _store_person(decision.person)


def _read_decision(stored: Json | None) -> Decision | None:
    return Decision(stored["value"], _read_person(stored), stored["time"], stored["complex"]) if stored else None


def _store_origin(origin: Origin) -> Json:
    found = {"field": origin.field, "method": origin.method, "vendor": origin.vendor, "algorithm": origin.algorithm}
    return {**found, **_store_person(origin.person), "time": origin.time}


def _read_origin(stored: Json) -> Origin:
    software = stored["vendor"], stored["algorithm"]
    return Origin(stored["field"], stored["method"], *software, _read_person(stored), stored["time"])


def store_imported(features: Features) -> Json:
    others = {
        "singularities": list(map(_store_singularity, features.singularities)),
        "clarity": _store_clarity(features.clarity),
        "description": _store_description(features.description),
        "region": list(map(list, features.region)),
        "decision": _store_decision(features.decision),
        "origins": list(map(_store_origin, features.origins)),
    }
    return {"minutiae": list(map(store_minutia, features.minutiae)), **_present(others)}


def read_imported(stored: Json) -> Features:
    return Features(
        minutiae=tuple(map(read_minutia, stored["minutiae"])),
        singularities=tuple(
            Singularity(s["x"], s["y"], s["type"], directions=tuple(s["directions"]))
            for s in stored.get("singularities", ())
        ),
        clarity=_read_clarity(stored.get("clarity")),
        description=_read_description(stored.get("description")),
        region=tuple((x, y) for x, y in stored.get("region", ())),
        decision=_read_decision(stored.get("decision")),
        origins=tuple(map(_read_origin, stored.get("origins", ()))),
    )
