"""An assessment as bytes: a NumPy archive of its arrays, with the rest written out as JSON."""

import io
import json
from collections.abc import Mapping
from typing import Any

import numpy as np

from workstation.casework.stored import Json, read_scale, store_scale
from workstation.casework.stored_markup import read_minutia, store_minutia
from workstation.core.assessment import Assessment, Region
from workstation.core.channel_mix import ChannelMix
from workstation.core.maps import Box, Maps
from workstation.core.minutia import Singularity
from workstation.core.model_info import ModelInfo
from workstation.core.ridges import Ridges


def _store_model(model: ModelInfo) -> Json:
    return {
        "name": model.name,
        "version": model.version,
        "architecture": model.architecture,
        "basis": model.basis,
        "limits": model.limits,
        "data": model.data,
        "cam_target": model.cam_target,
        "sha256": model.sha256,
    }


def _read_model(stored: Json) -> ModelInfo:
    return ModelInfo(
        name=stored["name"],
        version=stored["version"],
        architecture=stored["architecture"],
        basis=stored["basis"],
        limits=stored["limits"],
        data=stored["data"],
        cam_target=stored["cam_target"],
        sha256=stored["sha256"],
    )


def _store_mix(mix: ChannelMix | None) -> Json | None:
    if not mix:
        return None
    return {"weights": mix.weights, "white": mix.white, "darkest": mix.darkest, "lightest": mix.lightest}


def _read_mix(stored: Json | None) -> ChannelMix | None:
    if not stored:
        return None
    red, green, blue = stored["weights"]
    return ChannelMix((red, green, blue), white=stored["white"], darkest=stored["darkest"], lightest=stored["lightest"])


def _read_regions(stored: Json, distributions: np.ndarray) -> tuple[Region, ...]:
    mixes = stored.get("mixes", [None] * len(distributions))
    return tuple(
        Region(Box(*box), distribution, _read_mix(mix))
        for box, distribution, mix in zip(stored["boxes"], distributions, mixes, strict=True)
    )


def _read_ridges(stored: Json | None, arrays: Mapping[str, np.ndarray]) -> Ridges | None:
    if not stored:
        return None
    (left, top), (zoom_x, zoom_y) = stored["origin"], stored["zoom"]
    return Ridges((left, top), (zoom_x, zoom_y), arrays["ridge_cells"], arrays["ridge_minutiae"])


def to_bytes(assessment: Assessment) -> bytes:
    description = {
        "size": assessment.size,
        "scale": store_scale(assessment.scale),
        "model": _store_model(assessment.model),
        "note": assessment.note,
        "extent": assessment.maps.extent,
        "boxes": [region.box for region in assessment.regions],
        "mixes": [_store_mix(region.mix) for region in assessment.regions],
        "minutiae": [store_minutia(minutia) for minutia in assessment.minutiae],
        "singularities": [
            {"x": s.x, "y": s.y, "type": s.type, "inferred": s.inferred} for s in assessment.singularities
        ],
    }
    arrays: dict[str, Any] = {
        "levels": assessment.maps.levels,
        "heat": assessment.maps.heat,
        "distributions": np.array([region.distribution for region in assessment.regions]),
    }
    if ridges := assessment.ridges:
        description["ridges"] = {"origin": ridges.origin, "zoom": ridges.zoom}
        arrays |= {"ridge_cells": ridges.cells, "ridge_minutiae": ridges.minutiae}
    archive = io.BytesIO()
    np.savez_compressed(archive, description=np.frombuffer(json.dumps(description).encode(), np.uint8), **arrays)
    return archive.getvalue()


def from_bytes(data: bytes) -> Assessment:
    with np.load(io.BytesIO(data)) as archive:
        stored = json.loads(archive["description"].tobytes())
        points = stored["singularities"]
        return Assessment(
            size=(stored["size"][0], stored["size"][1]),
            scale=read_scale(stored["scale"]),
            model=_read_model(stored["model"]),
            maps=Maps(archive["levels"], archive["heat"], Box(*stored["extent"])),
            regions=_read_regions(stored, archive["distributions"]),
            minutiae=tuple(map(read_minutia, stored["minutiae"])),
            singularities=tuple(Singularity(s["x"], s["y"], s["type"], s.get("inferred", False)) for s in points),
            note=stored["note"],
            ridges=_read_ridges(stored.get("ridges"), archive),
        )
