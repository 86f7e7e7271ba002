"""The form in which each thing is stored, written out so that no rename in the code can break a case.

`store_*` gives the JSON and `read_*` takes it. A key that is read with `get` is absent from older cases.
"""

import hashlib
from collections.abc import Sequence
from typing import Any

from workstation.casework import stored_markup
from workstation.casework.analysis import (
    TEXT_FIELDS,
    Analysis,
    Opinion,
    Score,
    Signature,
    Stamp,
)
from workstation.casework.audit import encode
from workstation.casework.disclosures import Disclosure
from workstation.casework.markup import Markup
from workstation.casework.source import SourceImage
from workstation.casework.store import Fields
from workstation.casework.stored_processing import read_adjustments, seen_by_network
from workstation.casework.verification import Verification
from workstation.core.maps import Box
from workstation.core.scale import Scale
from workstation.pfqa.filter import Verdict
from workstation.processing.adjustments import Adjustments

Json = dict[str, Any]
_SIGNED_FIELDS = ("scores", "values", "first markup", "markup", *TEXT_FIELDS)


def store_source(source: SourceImage) -> Json:
    return {
        "file": source.file,
        "sha256": source.sha256,
        "index": source.index,
        "count": source.count,
        "width": source.width,
        "height": source.height,
        "tagged_ppi": source.tagged_ppi,
        "edition": source.edition,
        "pixels_sha256": source.pixels_sha256,
    }


def read_source(stored: Json) -> SourceImage:
    return SourceImage(
        file=stored["file"],
        sha256=stored["sha256"],
        index=stored["index"],
        count=stored["count"],
        width=stored["width"],
        height=stored["height"],
        tagged_ppi=stored["tagged_ppi"],
        edition=stored.get("edition", 1),
        pixels_sha256=stored.get("pixels_sha256", ""),
    )


def store_scale(scale: Scale | None) -> Json | None:
    return {"ppi": scale.ppi, "source": scale.source, "doubt": scale.doubt} if scale else None


def read_scale(stored: Json | None) -> Scale | None:
    return Scale(ppi=stored["ppi"], source=stored["source"], doubt=stored["doubt"]) if stored else None


def digest_of_inputs(outline: Sequence[Sequence[float]] | None, adjustments: Adjustments, scale: Scale | None) -> str:
    """Names all that decides what the network sees. A stored result is found by it, so it must never change."""
    described = encode([outline, seen_by_network(adjustments), scale and [scale.ppi, scale.source]])
    return hashlib.sha256(described.encode()).hexdigest()[:16]


def read_numbered(fields: Fields, name: str) -> list[Json]:
    """Every "assessment" or "verdict" of a mark, oldest first."""
    found: list[Json] = []
    while stored := fields.get((f"{name} {len(found) + 1}", "")):
        found.append(stored)
    return found


def read_latest(fields: Fields, name: str, **wanted: str) -> Json | None:
    return next((stored for stored in read_numbered(fields, name)[::-1] if wanted.items() <= stored.items()), None)


def store_verdict(verdict: Verdict) -> Json:
    return {
        "filter_name": verdict.filter_name,
        "filter_sha256": verdict.filter_sha256,
        "effective": verdict.effective,
        "eq": verdict.eq,
        "iq": verdict.iq,
        "score": verdict.score,
        "hit_probability": verdict.hit_probability,
        "hit_interval": verdict.hit_interval,
    }


def read_verdict(stored: Json) -> Verdict:
    interval = stored.get("hit_interval")
    return Verdict(
        filter_name=stored["filter_name"],
        filter_sha256=stored["filter_sha256"],
        effective=stored["effective"],
        eq=stored["eq"],
        iq=stored["iq"],
        score=stored["score"],
        hit_probability=stored.get("hit_probability"),
        hit_interval=(interval[0], interval[1]) if interval else None,
    )


def store_disclosure(disclosure: Disclosure) -> Json:
    return {
        "examiner": disclosure.examiner,
        "account": disclosure.account,
        "time": disclosure.time,
        "cause": disclosure.cause,
        **({"box": list(disclosure.box)} if disclosure.box else {"last_mark": disclosure.last_mark}),
    }


def read_disclosure(stored: Json) -> Disclosure:
    return Disclosure(
        examiner=stored.get("examiner", ""),
        account=stored.get("account", ""),
        time=stored["time"],
        cause=stored["cause"],
        box=Box(*stored["box"]) if "box" in stored else None,
        last_mark=stored.get("last_mark", 0),
    )


def store_stamp(stamp: Stamp) -> Json:
    """Its keys stand beside those of the thing that it is on."""
    stored: Json = {"time": stamp.time, "account": stamp.account, "entry": stamp.entry}
    if stamp.blind is not None:
        stored["blind"] = stamp.blind
    if stamp.shared_account:
        stored["shared_account"] = True
    return stored


def read_stamp(stored: Json) -> Stamp:
    return Stamp(
        time=stored["time"],
        account=stored.get("account", ""),
        entry=stored.get("entry", 0),
        blind=stored.get("blind"),
        shared_account=stored.get("shared_account", False),
    )


def store_score(score: Score) -> Json:
    return {"given": score.given, "out_of": score.out_of, "confidence": score.confidence, **store_stamp(score.stamp)}


def _read_score(examiner: str, stored: Json) -> Score:
    return Score(examiner, stored["given"], stored["out_of"], stored["confidence"], read_stamp(stored))


def store_value(value: Opinion[str]) -> Json:
    return {"value": value.content, **store_stamp(value.stamp)}


def store_markup(markup: Opinion[Markup]) -> Json:
    return {**stored_markup.store_markup(markup.content), **store_stamp(markup.stamp)}


def _read_markup(stored: Json) -> Opinion[Markup]:
    return Opinion(stored_markup.read_markup(stored), read_stamp(stored))


def own_fields(fields: Fields, examiner: str) -> Json:
    """An analysis as it is stored. The adjustments of format 1 were shared, and serve whoever has none."""
    own = {name: value for (name, owner), value in fields.items() if owner == examiner and value}
    return {"adjustments": fields.get(("adjustments", "")), **own}


def store_signature(fields: Fields, examiner: str, stamp: Stamp) -> Json:
    own = own_fields(fields, examiner)
    signed = {name: own[name] for name in (*_SIGNED_FIELDS, "adjustments") if own.get(name)}
    return {"analysis": signed, **store_stamp(stamp)}


def store_reopening(signature: Json, reason: str, stamp: Stamp) -> Json:
    return {**signature, "reopened": store_stamp(stamp), "reason": reason}


def _read_signature(examiner: str, stored: Json) -> Signature:
    reopened = read_stamp(stored["reopened"]) if "reopened" in stored else None
    return Signature(
        read_analysis(examiner, stored["analysis"]), read_stamp(stored), reopened, stored.get("reason", "")
    )


def read_analysis(examiner: str, stored: Json) -> Analysis:
    return Analysis(
        examiner=examiner,
        scores=tuple(_read_score(examiner, score) for score in stored.get("scores", ())),
        values=tuple(Opinion(value["value"], read_stamp(value)) for value in stored.get("values", ())),
        markups=tuple(_read_markup(stored[name]) for name in ("first markup", "markup") if name in stored),
        complexity=stored.get("complexity", ""),
        substrate=stored.get("substrate", ""),
        development=stored.get("development", ""),
        notes=stored.get("notes", ""),
        adjustments=read_adjustments(stored.get("adjustments")),
        signatures=tuple(_read_signature(examiner, signature) for signature in stored.get("signatures", ())),
    )


def store_verification(verification: Verification) -> Json:
    return {
        "examiner": verification.examiner,
        "outcome": verification.outcome,
        "note": verification.note,
        "first": verification.first,
        "second": verification.second,
        "versions": list(verification.versions),
        **store_stamp(verification.stamp),
    }


def read_verification(stored: Json) -> Verification:
    return Verification(
        examiner=stored["examiner"],
        outcome=stored["outcome"],
        note=stored["note"],
        first=stored["first"],
        second=stored["second"],
        versions=(stored["versions"][0], stored["versions"][1]),
        stamp=read_stamp(stored),
    )
