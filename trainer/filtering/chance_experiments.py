"""`python -m trainer.filtering.chance_experiments DATA`: the chance of a hit, and the fused score, on unseen fingers.

The marks are blurred, noisy patches of real prints. Two real matchers search for them, and so do made-up ones.
"""

import sys
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
from scipy.stats import norm, rankdata

from trainer.evaluation.wording import with_interval
from trainer.filtering.fitting import Method
from trainer.filtering.fusing import Measures, rows_of
from trainer.filtering.held_out import cross_fit
from trainer.filtering.hits import Record, mean_gap
from trainer.filtering.ledger import Ledger
from trainer.filtering.searches import Searches
from trainer.filtering.study import Study
from trainer.matching import MATCHERS
from trainer.watcher import Watcher
from workstation.core.image import MarkImage
from workstation.core.scale import STANDARD_PPI, Scale
from workstation.formats.match_logs.log import Comparisons
from workstation.pfqa.measuring import measure_image
from workstation.quality import engine
from workstation.quality.library import shipped_model

SETS = ("fvc2002_db1_b", "fvc2002_db3_b", "neurotech_uareu")
SMALL_LOG_FINGERS = 12
# A made-up matcher's log odds of a hit: the weight of each measure's normal score.
TASTES = {
    "the score alone": {"quality": 2.0},
    "ridge area": {"quality": 0.7, "ridge area": 1.5},
    "light images": {"quality": 1.2, "brightness": 1.0},
    "one texture attribute": {"quality": 1.0, "6_7": 1.2},
}


def _as_mark(grey: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    centre = np.array(grey.shape[::-1]) / 2 + rng.uniform(-50, 50, 2)
    outline = (tuple(centre), tuple(rng.uniform(110, 300, 2)), rng.uniform(0, 180))
    touched = cv2.GaussianBlur(cv2.ellipse(np.zeros(grey.shape, np.float32), outline, 1, -1), (0, 0), 6)
    ink = cv2.GaussianBlur(255 - grey.astype(np.float32), (0, 0), rng.uniform(0.3, 2.6)) * rng.uniform(0.3, 1)
    noise = cv2.GaussianBlur(rng.normal(0, rng.uniform(5, 50), grey.shape), (0, 0), 1)
    return (rng.uniform(190, 245) - ink * touched + noise).clip(0, 255).astype(np.uint8)


def _read(grey: np.ndarray) -> tuple[dict[str, float], dict[str, object]]:
    image = MarkImage(grey)
    assessment = engine.assess(shipped_model(), image, Scale(STANDARD_PPI, "user"))
    return measure_image(image, assessment)[0], {name: one.extract(image, assessment) for name, one in MATCHERS.items()}


def _searched(data: Path) -> tuple[Measures, np.ndarray, dict[str, np.ndarray]]:
    """Each finger's first impression is enrolled. Returns the marks' measures, fingers and scores by matcher."""
    rng, marks, fingers = np.random.default_rng(0), [], []
    gallery: list[dict[str, object]] = []
    for enrolled in (path for name in SETS for path in sorted((data / "prints" / name).glob("*_1.png"))):
        first, *others = (
            cv2.imread(str(path), cv2.IMREAD_GRAYSCALE)
            for path in sorted(enrolled.parent.glob(f"{enrolled.stem[:-1]}?.png"))
        )
        marks += [_read(_as_mark(other, rng)) for other in others]
        fingers += [len(gallery)] * len(others)
        gallery.append(_read(first)[1])
    scores = {
        name: np.array([one.score(mark[name], [known[name] for known in gallery]) for _, mark in marks], float)
        for name, one in MATCHERS.items()
    }
    return {name: np.array([mark[name] for mark, _ in marks]) for name in marks[0][0]}, np.array(fingers), scores


def _logs(measures: Measures, fingers: np.ndarray, scores: dict[str, np.ndarray]) -> Iterator[tuple[str, np.ndarray]]:
    """For each matcher, every mark's lead: a hit is one above zero."""
    for name, matrix in scores.items():
        is_mate = fingers[:, None] == np.arange(matrix.shape[1])
        yield f"{name}, rank 1", matrix[is_mate] - matrix.max(1, where=~is_mate, initial=-np.inf) - 1e-9
    for name, taste in TASTES.items():
        odds = sum(weight * norm.ppf(rankdata(measures[key]) / (len(fingers) + 1)) for key, weight in taste.items())
        yield f"Made up: likes {name}", odds + np.random.default_rng(1).logistic(size=len(fingers))


def _row(name: str, measures: Measures, fingers: np.ndarray, leads: np.ndarray) -> str:
    count, probes = len(leads), np.arange(len(leads))
    pairs = Comparisons(probes, probes + count, leads, np.ones(count, bool))
    searches = Searches.of(pairs, count, 0, None)
    study = Study([Path()] * count, fingers, measures, Ledger.of(pairs, 0, count), 0, searches, None, 0)
    held_out = cross_fit(study, Method(), Watcher())
    assert held_out
    record = Record.of(study, held_out)
    found = record.figures()
    cells = (
        f"{count}",
        f"{np.mean(leads > 0):.0%}",
        f"{found['plain ordering']['value']:.1%}",
        with_interval(found["gain"], "+.1%"),
        f"{mean_gap(record.reliability(record.chance)):.1f}",
        f"{found['brier']['value']:.3f} / {found['plain brier']['value']:.3f}",
    )
    return f"| {name} | {' | '.join(cells)} |"


def main(data: Path) -> None:
    measures, fingers, scores = _searched(data)
    print(f"| Matcher | Searches | Hits | Score's AUC | Filter's gain | Gap | Brier: ours / logistic |\n{'|---' * 7}|")
    few = np.isin(fingers, np.random.default_rng(0).permutation(fingers.max() + 1)[:SMALL_LOG_FINGERS])
    for name, leads in _logs(measures, fingers, scores):
        print(_row(name, measures, fingers, leads))
        if name.endswith("rank 1"):
            print(_row(name, rows_of(measures, few), fingers[few], leads[few]))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
