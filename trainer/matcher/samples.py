"""Prints and simulated marks, and what a model reads in them. Both are kept in the work folder."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from trainer import parallel
from trainer.points import as_points
from trainer.simulation.fields import Random, pick
from trainer.simulation.truth import Mark
from workstation.core.image import MarkImage, resized
from workstation.core.ridges import Ridges
from workstation.core.scale import STANDARD_PPI, Scale
from workstation.formats.images import ImageFile
from workstation.quality.assess import assess_image
from workstation.quality.model import load_model

Simulate = Callable[[Random, Path], Mark]
_SHARD = 100


@dataclass(frozen=True, eq=False)
class Sample:
    """`source` names the print that it is, or was made from: `<set>/<finger>_<impression>`.

    `visible` holds a simulated mark's true minutiae. `ridges` is None, and `quality` 0, where the model found none.
    """

    source: str
    quality: float
    ridges: Ridges | None
    visible: np.ndarray

    @property
    def finger(self) -> str:
        return self.source.rpartition("_")[0]


def packed(records: Sequence[parallel.Arrays]) -> parallel.Arrays:
    return {f"{number}.{name}": values for number, record in enumerate(records) for name, values in record.items()}


def read_records(shards: Sequence[Path]) -> Iterator[parallel.Arrays]:
    for shard in shards:
        records: dict[str, parallel.Arrays] = {}
        for key, values in parallel.load(shard).items():
            number, name = key.split(".")
            records.setdefault(number, {})[name] = values
        yield from records.values()


def _record(source: Path, image: np.ndarray, visible: np.ndarray) -> parallel.Arrays:
    return {"source": np.array(f"{source.parent.name}/{source.stem}"), "image": image, "visible": visible}


def _at_standard_resolution(file: Path) -> np.ndarray:
    image = ImageFile.open(file).image()
    return resized(image.pixels, STANDARD_PPI / round(image.tagged_ppi or STANDARD_PPI))


def _read_prints(files: Sequence[Path]) -> parallel.Arrays:
    return packed([_record(file, _at_standard_resolution(file), as_points([])) for file in files])


def _simulate(simulate: Simulate, sources: Sequence[Path], seed: Sequence[int]) -> parallel.Arrays:
    rng = np.random.default_rng(seed)
    marks = [(source, simulate(rng, source)) for source in sources]
    return packed([_record(source, mark.image, mark.points) for source, mark in marks])


def print_images(folder: Path, files: Sequence[Path]) -> list[Path]:
    pieces = {
        folder / f"{first}.npz": partial(_read_prints, files[first : first + _SHARD])
        for first in range(0, len(files), _SHARD)
    }
    return parallel.build_missing(pieces, f"Gathering {folder.name}")


def mark_images(folder: Path, simulate: Simulate, traced: Sequence[Path], count: int, seed: int) -> list[Path]:
    rng = np.random.default_rng(seed)
    sources = sorted(pick(rng, traced) for _ in range(count))
    pieces = {
        folder / f"{first}.npz": partial(_simulate, simulate, sources[first : first + _SHARD], (seed, first))
        for first in range(0, count, _SHARD)
    }
    return parallel.build_missing(pieces, f"Simulating {folder.name}")


def _assess(model: Path, shard: Path) -> parallel.Arrays:
    records = list(read_records([shard]))
    for record in records:
        result = assess_image(load_model(model, "cpu"), MarkImage(record.pop("image")), Scale(STANDARD_PPI, "user"))
        record["quality"] = np.array(result.quality or 0)
        if result.ridges:
            record |= {name: np.array(values) for name, values in vars(result.ridges).items()}
    return packed(records)


def _sample(record: parallel.Arrays) -> Sample:
    ridges = None
    if "cells" in record:
        ridges = Ridges(tuple(record["origin"]), tuple(record["zoom"]), record["cells"], record["minutiae"])
    return Sample(str(record["source"]), float(record["quality"]), ridges, record["visible"])


def assessed(shards: Sequence[Path], model: Path) -> list[Sample]:
    name = f"read-by-{load_model(model, 'cpu').info.sha256[:12]}"
    pieces = {shard.parent / name / shard.name: partial(_assess, model, shard) for shard in shards}
    return list(map(_sample, read_records(parallel.build_missing(pieces, f"Assessing {shards[0].parent.name}"))))
