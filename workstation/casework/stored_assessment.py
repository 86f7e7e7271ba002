"""An assessment as bytes: a NumPy archive of its maps and distributions, with the rest as JSON."""

import io
import json
from dataclasses import asdict

import numpy as np

from workstation.core.assessment import Assessment, Region
from workstation.core.maps import Box, Maps
from workstation.core.minutia import Minutia, Singularity
from workstation.core.model_info import ModelInfo
from workstation.core.scale import Scale


def to_bytes(assessment: Assessment) -> bytes:
    description = {
        "size": assessment.size,
        "scale": assessment.scale and asdict(assessment.scale),
        "model": asdict(assessment.model),
        "note": assessment.note,
        "extent": assessment.maps.extent,
        "boxes": [region.box for region in assessment.regions],
        "minutiae": list(map(vars, assessment.minutiae)),
        "singularities": list(map(vars, assessment.singularities)),
    }
    archive = io.BytesIO()
    np.savez_compressed(
        archive,
        description=np.frombuffer(json.dumps(description).encode(), np.uint8),
        levels=assessment.maps.levels,
        heat=assessment.maps.heat,
        distributions=np.array([region.distribution for region in assessment.regions]),
    )
    return archive.getvalue()


def from_bytes(data: bytes) -> Assessment:
    with np.load(io.BytesIO(data)) as archive:
        stored = json.loads(archive["description"].tobytes())
        return Assessment(
            (stored["size"][0], stored["size"][1]),
            Scale(**stored["scale"]) if stored["scale"] else None,
            ModelInfo(**stored["model"]),
            Maps(archive["levels"], archive["heat"], Box(*stored["extent"])),
            tuple(map(Region, (Box(*box) for box in stored["boxes"]), archive["distributions"])),
            tuple(Minutia(**minutia) for minutia in stored["minutiae"]),
            tuple(Singularity(**point) for point in stored["singularities"]),
            stored["note"],
        )
