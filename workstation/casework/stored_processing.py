"""The form in which a mark's processing is stored, written out so that no rename in the code can break a case."""

from typing import Any

from workstation.core.channel_mix import ChannelMix
from workstation.core.errors import CaseError
from workstation.processing.adjustments import Adjustments
from workstation.processing.colour_steps import Channel, Mix
from workstation.processing.local_steps import Flatten, LocalContrast
from workstation.processing.patterns import RemovePatterns
from workstation.processing.step import Step
from workstation.processing.tone_steps import Invert, Levels

Json = dict[str, Any]
# Before there were steps, a case held one value for each of these.
_NEUTRAL_TONES = {"channel": "all", "black": 0, "white": 1, "gamma": 1, "invert": False}


def _store_step(step: Step) -> Json:
    match step:
        case Channel():
            return {"step": "channel", "channel": step.name}
        case Mix(mix=mix):
            tones = {"white": mix.white, "darkest": mix.darkest, "lightest": mix.lightest}
            return {"step": "mix", "weights": list(mix.weights), **tones}
        case Levels():
            return {"step": "levels", "black": step.black, "white": step.white, "gamma": step.gamma}
        case Invert():
            return {"step": "invert"}
        case Flatten():
            return {"step": "flatten", "size": step.size}
        case LocalContrast():
            return {"step": "local contrast", "size": step.size, "most_gain": step.most_gain}
        case RemovePatterns():
            return {"step": "remove pattern", "size": step.size, "peaks": [list(peak) for peak in step.peaks]}
    raise TypeError(f"{step} has no stored form.")


def _read_step(stored: Json) -> Step:
    is_on = stored["on"]
    match stored["step"]:
        case "channel":
            return Channel(stored["channel"], is_on=is_on)
        case "mix":
            red, green, blue = stored["weights"]
            mix = ChannelMix((red, green, blue), stored["white"], stored["darkest"], stored["lightest"])
            return Mix(mix, is_on=is_on)
        case "levels":
            return Levels(stored["black"], stored["white"], stored["gamma"], is_on=is_on)
        case "invert":
            return Invert(is_on=is_on)
        case "flatten":
            return Flatten(stored["size"], is_on=is_on)
        case "local contrast":
            return LocalContrast(stored["size"], stored["most_gain"], is_on=is_on)
        case "remove pattern":
            return RemovePatterns(stored["size"], tuple((x, y) for x, y in stored["peaks"]), is_on=is_on)
    raise CaseError(f"This case has a processing step, '{stored['step']}', that needs a later release.")


def _steps_of_tones(tones: Json) -> tuple[Step, ...]:
    steps: list[Step] = []
    if tones["channel"] != "all":
        steps.append(Channel(tones["channel"]))
    if (levels := Levels(tones["black"], tones["white"], tones["gamma"])) != Levels():
        steps.append(levels)
    if tones["invert"]:
        steps.append(Invert())
    return tuple(steps)


def store_adjustments(adjustments: Adjustments) -> Json:
    return {
        "steps": [{**_store_step(step), "on": step.is_on} for step in adjustments.steps],
        "for_network": adjustments.for_network,
        "mirror": adjustments.mirror,
        "rotation": adjustments.rotation,
        "suggested": adjustments.was_suggested,
    }


def read_adjustments(stored: Json | None) -> Adjustments:
    if not stored:
        return Adjustments()
    return Adjustments(
        steps=tuple(map(_read_step, stored["steps"])) if "steps" in stored else _steps_of_tones(stored),
        for_network=stored["for_network"],
        mirror=stored["mirror"],
        rotation=stored["rotation"],
        was_suggested=stored.get("suggested", False),
    )


def seen_by_network(adjustments: Adjustments) -> Json:
    """For the digest of a result's inputs. Steps that the older form could hold keep its words, and its results."""
    steps = adjustments.seen_by_network.steps
    stored, tones = list(map(_store_step, steps)), dict(_NEUTRAL_TONES)
    for step in stored:
        tones |= {"invert": True} if step["step"] == "invert" else step
    if _steps_of_tones(tones) != steps:
        return {"steps": stored}
    return {name: tones[name] for name, neutral in _NEUTRAL_TONES.items() if tones[name] != neutral}
