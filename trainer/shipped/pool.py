"""Whole simulated marks, each stored with its truth and with what the outside tools made of it."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import numpy as np

from trainer import parallel, peers
from trainer.points import CONFIDENCE
from trainer.simulation.fields import Random, Shape, pick
from trainer.simulation.prints import Print, load_print
from trainer.simulation.truth import Mark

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


def simulate_pool(simulate: Simulate, prints: Sequence[Path], seed: Sequence[int], count: int) -> parallel.Arrays:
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
            "true_points": _padded(mark.points),
        }
        for extractor in EXTRACTORS:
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
