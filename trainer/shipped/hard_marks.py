"""Figures on faint marks over real surfaces, and on those surfaces bare."""

from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from scipy.spatial.distance import cdist

from trainer.parallel import Arrays
from trainer.points import values_at
from trainer.simulation.fields import to_bytes
from trainer.simulation.prints import load_print
from trainer.simulation.textures import colour_texture
from trainer.simulation.truth import CELL, minutia_visibility
from workstation.core.assessment import Assessment
from workstation.core.image import to_grey
from workstation.core.minutia import Singularity
from workstation.core.scale import STANDARD_PPI
from workstation.matching import make_template, score_prints
from workstation.quality.landmarks import singular_points

Assess = Callable[..., Assessment]
_MILLIMETRE = STANDARD_PPI / 25.4
_RING = (4, 8)  # in cells: the flow around a core is that from 1.6 to 3.3 mm away
_VISIBLE_SHARE = 2 / 3


def _cores(points: Sequence[Singularity]) -> np.ndarray:
    return np.array([(point.x, point.y) for point in points if point.type == "core"]).reshape(-1, 2)


def _visible_around(clarity: np.ndarray) -> np.ndarray:
    inner, outer = _RING
    distance = np.hypot(*np.mgrid[-outer : outer + 1, -outer : outer + 1])
    ring = ((distance >= inner) & (distance <= outer)).astype(np.float32)
    visible = (minutia_visibility(clarity) >= 0.25).astype(np.float32)
    return cv2.filter2D(visible, -1, ring / ring.sum(), borderType=cv2.BORDER_CONSTANT) >= _VISIBLE_SHARE


def core_accuracy(results: Sequence[Assessment], records: Sequence[Arrays]) -> dict[str, float]:
    """A reported core is false where no true one, visible or not, lies within 1 mm."""
    counts: Counter[str] = Counter()
    for result, mark in zip(results, records, strict=True):
        true = _cores(singular_points(np.moveaxis(mark["flow"], 0, 2).copy(), mark["traced"] > 0.3))
        found = _cores(result.singularities)
        inferred = np.array([point.inferred for point in result.singularities if point.type == "core"], bool)
        near = cdist(found, true) <= _MILLIMETRE
        due = values_at(_visible_around(mark["clarity"]), true, CELL)
        false = ~near.any(1)
        counts.update(
            due=int(due.sum()),
            found=int(near.any(0)[due].sum()),
            reported=len(found),
            false=int(false.sum()),
            inferred=int(inferred.sum()),
            inferred_and_false=int(false[inferred].sum()),
        )
    return dict(counts)


def missed_at_rank_1(
    assess: Assess, results: Sequence[Assessment], fingers: np.ndarray, gallery: Sequence[Path]
) -> np.ndarray:
    """For each mark, whether another finger's print scores at least as high as its own finger's."""
    prints = [load_print(path) for path in gallery]
    templates = [make_template(assess(one.image)) for one in prints]
    owners = np.array([f"{path.parent.name}/{one.finger}" for path, one in zip(gallery, prints, strict=True)])
    scores = np.array([score_prints(make_template(result), templates) for result in results])
    is_mate = fingers[:, None] == owners
    return np.where(is_mate, scores, -np.inf).max(1) <= np.where(is_mate, -np.inf, scores).max(1)


def refusals(results: Sequence[Assessment]) -> dict[str, Any]:
    scores = np.array([result.quality or 0 for result in results])
    return {"refused": float((scores == 0).mean()), "highest": scores.max()}


def bare_textures(assess: Assess, textures: Sequence[Path], count: int) -> dict[str, Any]:
    rng = np.random.default_rng(13)
    colour = [to_bytes(colour_texture(rng, textures, (448, 448))) for _ in range(count)]
    return {
        f"{kind}, {scale}": refusals([assess(image, ppi) for image in images])
        for kind, images in (("grey", list(map(to_grey, colour))), ("colour", colour))
        for scale, ppi in (("500 ppi", STANDARD_PPI), ("unknown scale", None))
    }
