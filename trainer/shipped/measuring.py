"""The model card's figures, on fingers and on a simulator recipe that training never saw."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from trainer import parallel, peers
from trainer.evaluation.discarding import compare_on_mated
from trainer.evaluation.minutiae import minutia_accuracy, points_of
from trainer.evaluation.statistics import agreement, bootstrap, spearman
from trainer.points import CONFIDENCE, values_at
from trainer.shipped import pool
from trainer.shipped.graders import SIGMA, Graders, raw_measures
from trainer.shipped.hard_marks import Assess, bare_textures, core_accuracy, missed_at_rank_1, refusals
from trainer.shipped.recipe import Recipe
from trainer.simulation import marks, second_recipe
from trainer.simulation.faint import simulate_faint_mark
from trainer.simulation.fields import log_uniform
from trainer.simulation.prints import load_print
from trainer.simulation.textures import find_textures
from workstation.core.assessment import Assessment
from workstation.core.distribution import target_distribution
from workstation.core.image import MarkImage, resized
from workstation.core.levels import BINS
from workstation.core.scale import Scale
from workstation.formats.images import ImageFile
from workstation.quality.assess import assess_image
from workstation.quality.model import Model

MATCH_THRESHOLD = 40  # Bozorth3's customary figure
_MARKS, _BARE, _CHANGED = 1200, 300, 150
_HARD, _BARE_TEXTURES = 400, 200
Marks = Sequence[parallel.Arrays]


def _qualities(results: Sequence[Assessment]) -> np.ndarray:
    """No ridge detail ranks lowest."""
    return np.array([result.quality or 0 for result in results])


def _rivals(images: Sequence[np.ndarray], leader_points: Sequence[np.ndarray], stored: Path) -> dict[str, np.ndarray]:
    """NFIQ 2's refusals rank lowest too."""
    if not stored.exists():
        np.save(stored, [peers.nfiq2(image) for image in images])
    return {"NFIQ 2": np.nan_to_num(np.load(stored), nan=-1), "LEADER's count": np.array(list(map(len, leader_points)))}


def ranking(qualities: dict[str, np.ndarray], mated: np.ndarray, fingers: np.ndarray) -> dict[str, Any]:
    """`mated` is images x extractors x (one mate, the mean over all mates). Both matchers' scores are summed."""
    references = {
        "both, one mate": mated[:, :, 0].sum(1),
        "both, all mates": mated[:, :, 1].sum(1),
        "MINDTCT, one mate": mated[:, 0, 0],
        "MINDTCT, all mates": mated[:, 0, 1],
    }

    def measures(rows: np.ndarray) -> dict[str, float]:
        return {
            f"{reference}: {name}": spearman(quality[rows], scores[rows])
            for reference, scores in references.items()
            for name, quality in qualities.items()
        }

    return bootstrap(measures, fingers)


def grader_agreement(results: Sequence[Assessment], records: Marks, graders: Graders) -> dict[str, Any]:
    """Over the marks that were given a score."""
    scored = [(result, mark) for result, mark in zip(results, records, strict=True) if result.regions]
    grades = graders.grade(np.array([raw_measures(mark) for _, mark in scored]))
    predicted = np.array([result.distribution for result, _ in scored]).reshape(-1, BINS)
    fingers = np.array([mark["finger"] for _, mark in scored])
    return {"marks": len(scored), **agreement(predicted, target_distribution(grades, SIGMA), grades, fingers)}


def density_by_level(results: Sequence[Assessment], points: Sequence[np.ndarray]) -> dict[str, Any]:
    """The paper's Figure 9."""
    area = np.sum([result.area_mm2 for result in results], 0)
    levels = [values_at(r.levels, found) for r, found in zip(results, points, strict=True)]
    density = np.bincount(np.concatenate(levels), minlength=6)[1:] / area * 100
    return {"area_share": (area / area.sum()).round(3).tolist(), "minutiae_per_cm2": density.round(1).tolist()}


def bare_surfaces(assess: Assess, ppi: float | None = 500) -> dict[str, Any]:
    rng = np.random.default_rng(7)
    makers = {
        "second recipe": lambda: second_recipe.simulate_bare_surface(rng, (448, 448)),
        "training recipe": lambda: marks.simulate_bare_surface(rng, (448, 448)).image,
    }
    return {name: refusals([assess(make(), ppi) for _ in range(_BARE)]) for name, make in makers.items()}


def _turned(image: np.ndarray, degrees: float) -> np.ndarray:
    side = int(np.hypot(*image.shape))
    matrix = cv2.getRotationMatrix2D((image.shape[1] / 2, image.shape[0] / 2), degrees, 1)
    matrix[:, 2] += (side - np.array(image.shape[::-1])) / 2
    return cv2.warpAffine(image, matrix, (side, side), flags=cv2.INTER_CUBIC, borderValue=255)


def invariance(assess: Assess, images: Sequence[np.ndarray]) -> dict[str, float]:
    changes: dict[str, Callable[[np.ndarray], Assessment]] = {
        "turned 90": lambda image: assess(np.rot90(image)),
        "turned 37": lambda image: assess(_turned(image, 37)),
        "mirrored": lambda image: assess(image[:, ::-1]),
        "inverted": lambda image: assess(255 - image),
        "padded": lambda image: assess(np.pad(image, ((53, 90), (101, 27)), constant_values=255)),
        "1000 ppi": lambda image: assess(resized(image, 2), 1000),
    }
    before = _qualities([assess(image) for image in images])
    return {
        name: float(np.abs(_qualities([change(image) for image in images]) - before).mean())
        for name, change in changes.items()
    }


def scale_estimation(assess: Assess, images: Sequence[np.ndarray]) -> dict[str, float]:
    rng = np.random.default_rng(11)
    within, moved = [], []
    for image in images:
        ppi = log_uniform(rng, 350, 2400)
        scanned = resized(image, ppi / 500)
        estimated, known = assess(scanned, None), assess(scanned, ppi)
        within.append(bool(estimated.scale and abs(estimated.scale.ppi / ppi - 1) <= 0.25))
        moved.append(abs((estimated.quality or 0) - (known.quality or 0)))
    return {"within_25_percent": float(np.mean(within)), "score_moved": float(np.mean(moved))}


def real_prints(assess: Assess, traced: Sequence[Path], stored: Path) -> dict[str, Any]:
    prints = [load_print(path) for path in traced]
    mated = [
        [pool.mated_scores(getattr(one, name), name, pool.mates_of(path, traced)) for name in pool.EXTRACTORS]
        for one, path in zip(prints, traced, strict=True)
    ]
    rivals = _rivals([one.image for one in prints], [one.leader for one in prints], stored)
    own = _qualities([assess(one.image) for one in prints])
    figures = ranking({"model": own, **rivals}, np.array(mated), np.array([one.finger for one in prints]))
    return {"median_quality": float(np.median(own)), **figures}


def casework_mark(model: Model, data: Path) -> dict[str, Any]:
    image = ImageFile.open(data / "formats/an2k/type-9-13-std.an2").image()
    result, examiner = assess_image(model, image), points_of(image.imported_minutiae)
    found = {
        "model": points_of(result.minutiae),
        "LEADER": peers.leader(image.pixels),
        "MINDTCT": peers.mindtct(image.pixels),
    }
    return {
        "quality": result.quality,
        "examiner_minutiae_at_level_3_or_above": float((values_at(result.levels, examiner) >= 3).mean()),
        **{name: minutia_accuracy([(points, examiner)]) for name, points in found.items()},
    }


def simulated_marks(assess: Assess, records: Marks, graders: Graders, stored: Path) -> dict[str, Any]:
    results = [assess(mark["image"]) for mark in records]
    column = {name: [mark[name] for mark in records] for name in records[0]}
    qualities = {"model": _qualities(results), **_rivals(column["image"], column["leader_points"], stored)}
    mated = np.stack([column[f"{name}_mated"] for name in pool.EXTRACTORS], 1)
    fingers, best = np.array(column["finger"]), mated[:, :, 0].max(1)
    discarding = compare_on_mated(qualities, best, MATCH_THRESHOLD, fingers)
    for method in discarding["methods"].values():
        del method["curve"]
    true = [points[points[:, CONFIDENCE] >= 0.5] for points in column["true_points"]]
    found = {"model": [points_of(result.minutiae) for result in results], "LEADER": column["leader_points"]}
    return {
        "quality_deciles": np.percentile(qualities["model"], range(10, 100, 10)).round().tolist(),
        "ranking": ranking(
            qualities | {"true minutiae": np.array([raw_measures(mark)[0] for mark in records])}, mated, fingers
        ),
        "discarding": discarding,
        "matching_marks_refused": float((qualities["model"][best >= MATCH_THRESHOLD] == 0).mean()),
        "agreement": grader_agreement(results, records, graders),
        "levels": {name: density_by_level(results, column[f"{name}_points"]) for name in pool.EXTRACTORS},
        "minutiae": {name: minutia_accuracy(zip(points, true, strict=True)) for name, points in found.items()},
    }


def hard_marks(assess: Assess, recipe: Recipe) -> dict[str, Any]:
    """Each finger's first impression is on file, among one of every training finger; marks come from the others."""
    materials = recipe.materials("measurement")
    on_file = [path for path in (*materials.prints, *recipe.materials("training").prints) if path.stem.endswith("_1")]
    sources = [path for path in materials.prints if path not in on_file]
    simulate = partial(simulate_faint_mark, materials.textures)
    records = list(pool.read_pool(recipe.pool("hard-marks", 10, simulate, sources, _HARD)))
    results = [assess(mark["image"]) for mark in records]
    column = {name: [mark[name] for mark in records] for name in records[0]}
    found = {"model": [points_of(result.minutiae) for result in results], "LEADER": column["leader_points"]}
    missed = missed_at_rank_1(assess, results, np.array(column["finger"]), on_file)
    qualities = _qualities(results)
    return {
        "minutiae": {
            name: minutia_accuracy(zip(points, column["deposited_points"], strict=True))
            for name, points in found.items()
        },
        "search": {"marks": len(missed), "prints": len(on_file), "missed_at_rank_1": int(missed.sum())},
        "hits_by_score": {f"under {score}": int((~missed & (qualities < score)).sum()) for score in (1, 15, 30, 101)},
        "cores": core_accuracy(results, records),
        "levels": density_by_level(results, column["leader_points"]),
    }


def measure(model: Model, recipe: Recipe, only: str = "") -> dict[str, Any]:
    """The parts whose names begin with `only`."""

    def assess(pixels: np.ndarray, ppi: float | None = 500) -> Assessment:
        return assess_image(model, MarkImage(np.ascontiguousarray(pixels)), Scale(ppi, "user") if ppi else None)

    @cache
    def second() -> Marks:
        prints = recipe.materials("measurement").prints
        return list(pool.read_pool(recipe.pool("second-recipe-marks", 5, second_recipe.simulate_mark, prints, _MARKS)))

    def held_out() -> Marks:
        return list(
            pool.read_pool(recipe.pool("held-out-marks", 4, marks.simulate_mark, recipe.split_prints()[1], 600))
        )

    @cache
    def graders() -> Graders:
        return Graders.fitted_to(np.array([raw_measures(mark) for mark in pool.read_pool(recipe.training_pool())]))

    @cache
    def with_ridges() -> list[np.ndarray]:
        return [mark["image"] for mark in second()[:: _MARKS // _CHANGED] if assess(mark["image"]).regions]

    data, work = recipe.data, recipe.work
    parts: dict[str, Callable[[], dict[str, Any]]] = {
        "hard marks": lambda: hard_marks(assess, recipe),
        "second recipe": lambda: simulated_marks(assess, second(), graders(), work / "nfiq2-second.npy"),
        "training recipe": lambda: simulated_marks(assess, held_out(), graders(), work / "nfiq2-held-out.npy"),
        "real prints": lambda: {
            name: real_prints(assess, traced, work / f"nfiq2-{name}.npy")
            for name, traced in recipe.unseen_prints().items()
        },
        "bare textures": lambda: bare_textures(assess, find_textures(data / "surfaces", "measurement"), _BARE_TEXTURES),
        "bare surfaces": lambda: bare_surfaces(assess),
        "bare surfaces of unknown scale": lambda: bare_surfaces(assess, None),
        "invariance": lambda: invariance(assess, with_ridges()),
        "scale estimation": lambda: {"marks": len(with_ridges()), **scale_estimation(assess, with_ridges())},
        "casework mark": lambda: casework_mark(model, data),
    }
    return {"model": model.info.sha256} | {name: part() for name, part in parts.items() if name.startswith(only)}
