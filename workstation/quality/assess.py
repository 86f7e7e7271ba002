"""The one assessment function, behind the window, the command and the Python API."""

from dataclasses import replace

import torch

from workstation.core.assessment import Assessment, Region
from workstation.core.image import MarkImage, to_grey
from workstation.core.scale import Scale
from workstation.quality.devices import is_out_of_memory
from workstation.quality.landmarks import find_minutiae, find_singularities, minutia_peaks
from workstation.quality.map_drawing import MapCanvas
from workstation.quality.model import Model, load_model
from workstation.quality.ridge_summary import summarise_ridges
from workstation.quality.scaling import read_image
from workstation.quality.scoring import score_regions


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
    grey = to_grey(image.pixels)
    scale, trial = read_image(model.reader, MarkImage(grey, image.tagged_ppi), scale)
    field = trial.field
    canvas = MapCanvas(field, trial.regions)
    regions = [
        Region(canvas.paint(scored), scored.distribution) for scored in score_regions(model, grey, field, trial.regions)
    ]
    maps = canvas.finish()
    peaks = minutia_peaks(field, trial.regions)
    minutiae = find_minutiae(field, peaks, maps)
    singularities = find_singularities(field, trial.regions)
    regions.sort(key=lambda region: -region.quality)
    ridges = summarise_ridges(field, trial.regions, peaks)
    return Assessment(
        image.size, scale, model.info, maps, tuple(regions), tuple(minutiae), tuple(singularities), ridges=ridges
    )
