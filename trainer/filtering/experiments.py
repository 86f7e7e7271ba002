"""`python -m trainer.filtering.experiments DATA WORK`: the paper's experiment, and the same on other sets.

Each filter is fitted on the first half of every finger's impressions, and keeps 80% of the second half.
"""

import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from trainer.filtering.figures import oracle
from trainer.filtering.fitting import DEFAULT_KEEP, Lesson, Method, fit_filter
from trainer.filtering.ledger import balanced_rate, best_share, resampled
from trainer.filtering.study import RIVALS, Study, find_probes, join, measure_images
from trainer.matching import match_folder
from trainer.watcher import Watcher
from workstation.formats.match_logs.log import read_match_log
from workstation.quality.library import shipped_model

METHODS = {
    "Paper, QS_I": Method("paper", "qs_i", DEFAULT_KEEP),
    "Paper, QS_PI": Method("paper", "qs_pi", DEFAULT_KEEP),
    "Fused": Method(),
}


def degrade(source: Path, folder: Path) -> Path:
    """The paper's FVCD: every print twice, the copy shifted and turned, each under a circular blur of radius 2 to 5.

    Impression n becomes 2n - 1 and 2n, so that a copy lies in the same half as its original.
    """
    rng = np.random.default_rng(0)
    folder.mkdir(parents=True, exist_ok=True)
    for path in sorted(source.glob("*.png")):
        image = cv2.imread(str(path), cv2.IMREAD_GRAYSCALE)
        finger, _, impression = path.stem.rpartition("_")
        for copy in (0, 1):
            move = cv2.getRotationMatrix2D((image.shape[1] / 2, image.shape[0] / 2), rng.uniform(-15, 15) * copy, 1)
            move[:, 2] += rng.uniform(-20, 20, 2) * copy
            disc = np.clip(rng.uniform(2, 5) + 0.5 - np.hypot(*np.mgrid[-6:7, -6:7]), 0, 1)
            blurred = cv2.filter2D(
                cv2.warpAffine(image, move, image.shape[::-1], borderValue=255), -1, disc / disc.sum()
            )
            Image.fromarray(blurred).save(folder / f"{finger}_{2 * int(impression) - 1 + copy}.png", dpi=(500, 500))
    return folder


def studies(data: Path, work: Path) -> Iterator[tuple[str, Study, np.ndarray]]:
    """Each with the mask of its fitting half."""
    prints, degraded = data / "prints", degrade(data / "prints/fvc2002_db1_b", work / "degraded")
    sets = {
        "DB1_B blurred": (degraded, work / "degraded.csv"),
        "DB3_B": (prints / "fvc2002_db3_b", work / "db3.csv"),
        "U.are.U": (prints / "neurotech_uareu", work / "uareu.csv"),
        "OpenAFIS log": (prints, data / "formats/scores/openafis_fvc2002_2004_matrix.csv"),
    }
    for name, (images, log_path) in sets.items():
        if not log_path.exists():
            match_folder(images, log_path, None, "", Watcher(), "bozorth3")
        log = read_match_log(log_path)
        probes = find_probes(log, None, images, Counter())
        paths, measures, _ = measure_images(
            sorted(probes), shipped_model(), None, True, work / f"{log_path.stem}.npz", Watcher()
        )
        study = join(log, None, probes, paths, measures, None)
        impressions = np.array([int(path.stem.rpartition("_")[2]) for path in paths])
        yield name, study, impressions <= impressions.max() / 2
        if images == degraded:
            yield "DB1_B blurred, copies across the halves", study, impressions % 2 == 1


def rates(study: Study, fitting: np.ndarray) -> dict[str, np.ndarray]:
    """For each method, the balanced rate on the kept part of the other half, and then its bootstrap draws."""
    ledger = study.ledger.among(~fitting)
    scores = {name: study.measures[key] for name, key in RIVALS.items()}
    for name, method in METHODS.items():
        scores[name] = fit_filter(Lesson.of(study, fitting, method), method).scores(study.measures)
    scores["Oracle"] = oracle(ledger)
    kept = np.zeros((len(fitting), len(scores) + 1), bool)
    kept[~fitting] = np.hstack(
        [
            best_share(fitting[~fitting] * 0.0, [1]),
            *(best_share(values[~fitting], [DEFAULT_KEEP]) for values in scores.values()),
        ]
    )
    return dict(
        zip(("No filter", *scores), balanced_rate(resampled(ledger.outcomes(kept), study.groups)).T * 100, strict=True)
    )


def main(data: Path, work: Path) -> None:
    found = {name: rates(study, fitting) for name, study, fitting in studies(data, work)}
    fair = [figures for name, figures in found.items() if "across" not in name]
    mean = {method: np.mean([figures[method] for figures in fair], 0) for method in fair[0]}
    print(
        f"| Method | {' | '.join(found)} | Mean of the fair sets | Gain (95% interval) |\n{'|---' * (len(found) + 3)}|"
    )
    for method, draws in mean.items():
        gain = draws - mean["No filter"]
        cells = [f"{figures[method][0]:.1f}" for figures in (*found.values(), mean)]
        print(
            f"| {method} | {' | '.join(cells)} | {gain[0]:.1f} ({np.nanpercentile(gain, 2.5):.1f} to"
            f" {np.nanpercentile(gain, 97.5):.1f}) |"
        )


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:3]))
