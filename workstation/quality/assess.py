"""The one assessment function, behind the window, the command and the Python API."""

from dataclasses import replace

import torch

from workstation.core.assessment import Assessment, Region
from workstation.core.image import MarkImage
from workstation.core.scale import STANDARD_PPI, Scale
from workstation.quality.devices import is_out_of_memory
from workstation.quality.inferred_flow import with_inferred_flow
from workstation.quality.landmarks import find_minutiae, find_singularities, infer_singularities, minutia_peaks
from workstation.quality.map_drawing import MapCanvas
from workstation.quality.model import Model, load_model
from workstation.quality.ridge_summary import summarise_ridges
from workstation.quality.scaling import read_image
from workstation.quality.scoring import score_regions

_SMALLEST_SIDE = 64  # pixels at 500 ppi, or 3 mm


def assess_image(model: Model, image: MarkImage, scale: Scale | None = None) -> Assessment:
    try:
        return _assess(model, image, scale)
    except RuntimeError as error:
        if not is_out_of_memory(error):
            raise
    note = "The GPU ran out of memory, so this image was assessed on the CPU."
    return replace(_assess(load_model(model.path, "cpu"), image, scale), note=note)


@torch.inference_mode()
def _assess(model: Model, image: MarkImage, scale: Scale | None) -> Assessment:
    scale, trial = read_image(model.reader, image, scale)
    field = trial.field
    mapped = with_inferred_flow(field, trial.regions) if model.reader.design.infers_flow else trial.regions
    canvas = MapCanvas(field, trial.regions, mapped)
    regions = [
        Region(canvas.paint(scored), scored.distribution, trial.mixes.get(scored.number))
        for scored in score_regions(model, image.pixels, trial)
    ]
    maps = canvas.finish()
    peaks = minutia_peaks(field, trial.regions)
    minutiae = find_minutiae(field, peaks, maps)
    if model.reader.design.infers_flow:
        singularities = infer_singularities(field, trial.regions, mapped)
    else:
        singularities = find_singularities(field, trial.regions)
    regions.sort(key=lambda region: -region.quality)
    ridges = summarise_ridges(field, mapped, peaks)
    note = "" if regions else _smallness(image, scale)
    return Assessment(
        image.size, scale, model.info, maps, tuple(regions), tuple(minutiae), tuple(singularities), note, ridges
    )


def _smallness(image: MarkImage, scale: Scale | None) -> str:
    needed = round(_SMALLEST_SIDE * scale.ppi / STANDARD_PPI) if scale else _SMALLEST_SIDE
    if min(image.size) >= needed:
        return ""
    width, height = image.size
    return f"At {width} × {height} pixels the image is too small to assess: it needs at least {needed} a side."
