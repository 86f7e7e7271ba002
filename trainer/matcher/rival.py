"""MINDTCT and Bozorth3 on the same comparisons. They are slow, and depend on no model, so their scores are kept."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np

from trainer import parallel, peers
from trainer.matcher.samples import packed, read_records

_WHOLE_ROW_EVERY = 6
_PRINTS_AT_ONCE = 20


def _extract(shard: Path) -> parallel.Arrays:
    return packed([{"points": peers.mindtct(record["image"])} for record in read_records([shard])])


def _minutiae(shards: Sequence[Path]) -> list[np.ndarray]:
    pieces = {shard.parent / "mindtct" / shard.name: partial(_extract, shard) for shard in shards}
    return [record["points"] for record in read_records(parallel.build_missing(pieces, "MINDTCT"))]


def _search(
    mark: np.ndarray, prints: Sequence[np.ndarray], mate: int, wanted: np.ndarray, whole: bool
) -> parallel.Arrays:
    scores = np.full(len(prints), np.nan)
    scores[mate] = peers.bozorth3(mark, prints[mate])
    others = np.flatnonzero(wanted)
    for first in range(0, len(others), _PRINTS_AT_ONCE):
        part = others[first : first + _PRINTS_AT_ONCE]
        scores[part] = peers.bozorth3_many(mark, [prints[number] for number in part.tolist()])
        if not whole and scores[part].max() >= scores[mate]:
            break
    return {"scores": scores}


def search_scores(
    marks: Sequence[Path], gallery: Sequence[Path], mates: np.ndarray, strangers: np.ndarray
) -> np.ndarray:
    """Marks x prints. Most rows stop once the mate is beaten, and are NaN from there; `whole_rows` never do."""
    prints = _minutiae(gallery)
    whole = whole_rows(len(mates))
    pieces = {
        marks[0].parent / "bozorth3" / f"{row}.npz": partial(
            _search, mark, prints, mates[row], strangers[row], whole[row]
        )
        for row, mark in enumerate(_minutiae(marks))
    }
    return np.array([parallel.load(path)["scores"] for path in parallel.build_missing(pieces, "Bozorth3")])


def whole_rows(count: int) -> np.ndarray:
    return np.arange(count) % _WHOLE_ROW_EVERY == 0


def _compare(prints: Sequence[np.ndarray], pairs: np.ndarray) -> parallel.Arrays:
    return {"scores": np.array([peers.bozorth3(prints[first], prints[second]) for first, second in pairs.tolist()])}


def pair_scores(shards: Sequence[Path], pairs: np.ndarray) -> np.ndarray:
    pieces = {shards[0].parent / "bozorth3" / "pairs.npz": partial(_compare, _minutiae(shards), pairs)}
    return parallel.load(parallel.build_missing(pieces, "Bozorth3")[0])["scores"]


def one_search(mark: np.ndarray, mate: np.ndarray, gallery: Sequence[Path]) -> np.ndarray:
    """From two images: the score of the mate, and then those of the gallery."""
    return np.array(peers.bozorth3_many(peers.mindtct(mark), [peers.mindtct(mate), *_minutiae(gallery)]))
