"""Whole simulated marks, each stored with its truth and with what extractors and matchers made of it."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from pathlib import Path

import numpy as np

from trainer import parallel, peers
from trainer.points import CONFIDENCE
from trainer.simulation.fields import Random, Shape, pick
from trainer.simulation.prints import Print, load_print
from trainer.simulation.truth import Mark
from workstation.core.image import MarkImage
from workstation.core.scale import STANDARD_PPI, Scale
from workstation.matching import Template, make_template, score_prints
from workstation.quality.assess import assess_image
from workstation.quality.library import first_model
from workstation.quality.model import load_model

Simulate = Callable[[Random, Path, Sequence[Path], Shape], Mark]
SHARD = 100
EXTRACTORS = ("mindtct", "leader")
_SHAPES = ((448, 384), (384, 384), (512, 416), (416, 448), (352, 320))
_MOST_POINTS = 200


def mates_of(source: Path, prints: Sequence[Path]) -> list[Print]:
    """The finger's other impressions, starting with the next one."""
    finger = source.stem.rpartition("_")[0]
    same = [path for path in prints if path.parent == source.parent and path.stem.rpartition("_")[0] == finger]
    place = same.index(source)
    return [load_print(path) for path in same[place + 1 :] + same[:place]]


def mated_scores(points: np.ndarray, extractor: str, mates: Sequence[Print]) -> np.ndarray:
    """Bozorth3's score against the first mate, and its mean over all of them."""
    scores = peers.bozorth3_many(points, [getattr(mate, extractor) for mate in mates])
    return np.array([scores[0], np.mean(scores)] if scores else [np.nan] * 2)


def _padded(points: np.ndarray) -> np.ndarray:
    best = points[np.argsort(-points[:, CONFIDENCE], kind="stable")[:_MOST_POINTS]]
    return np.pad(best, ((0, _MOST_POINTS - len(best)), (0, 0)), constant_values=np.nan)


def _template(image: np.ndarray) -> Template:
    """Read by model 1.0, so that the grades do not depend on the model that learns from them."""
    model = load_model(first_model(), "cpu")
    return make_template(assess_image(model, MarkImage(image), Scale(STANDARD_PPI, "user")))


@cache
def _print_template(source: Path) -> Template:
    return _template(load_print(source).image)


def simulate_pool(
    simulate: Simulate, prints: Sequence[Path], extractors: Sequence[str], seed: Sequence[int], count: int
) -> parallel.Arrays:
    rng = np.random.default_rng(seed)
    shape = pick(rng, _SHAPES)
    records = []
    for _ in range(count):
        source = pick(rng, prints)
        clean, mates = load_print(source), mates_of(source, prints)
        mark = simulate(rng, source, prints, shape)
        record = {
            "finger": np.array(f"{source.parent.name}/{clean.finger}"),
            "image": mark.image,
            "clarity": mark.clarity.astype(np.float32),
            "flow": mark.flow.astype(np.float32),
            "traced": mark.traced,
            "true_points": _padded(mark.points),
            "deposited_points": _padded(mark.deposited),
            "native_own": score_prints(_template(mark.image), [_print_template(source)])[0],
        }
        for extractor in extractors:
            found = getattr(peers, extractor)(mark.image)
            record[f"{extractor}_points"] = _padded(found)
            record[f"{extractor}_mated"] = mated_scores(found, extractor, mates)
            record[f"{extractor}_own"] = np.array(peers.bozorth3(found, getattr(clean, extractor)), float)
        records.append(record)
    return {name: np.stack([record[name] for record in records]) for name in records[0]}


def read_pool(shards: Sequence[Path]) -> Iterator[parallel.Arrays]:
    for shard in map(parallel.load, shards):
        for row in range(len(shard["image"])):
            record = {name: column[row] for name, column in shard.items()}
            for name in [name for name in record if name.endswith("_points")]:
                record[name] = record[name][~np.isnan(record[name][:, 0])]
            yield record
