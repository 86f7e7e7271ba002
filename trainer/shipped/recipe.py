"""Every step from clean prints to the shipped model. Each step's result is kept in the work folder."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from trainer import parallel
from trainer.shipped.crops import simulate_crops
from trainer.shipped.reader_training import train_reader
from trainer.simulation.prints import trace_prints
from workstation.quality.ridge_reader import RidgeReader

_SHARD = 1000
_HELD_OUT_SUBJECT = 20  # every twentieth


@dataclass(frozen=True)
class Recipe:
    prints: Path
    work: Path
    seed: int = 0
    crops: int = 120_000
    reader_steps: int = 60_000

    def split_prints(self) -> tuple[list[Path], list[Path]]:
        """Training and validation prints, which share no subject."""
        traced = trace_prints(sorted(self.prints.glob("*.png")), self.work / "prints")
        subjects = sorted({path.stem.partition("-")[0] for path in traced})
        held_out = set(subjects[::_HELD_OUT_SUBJECT])
        validation = [path for path in traced if path.stem.partition("-")[0] in held_out]
        return [path for path in traced if path not in validation], validation

    def shards(
        self, name: str, stream: int, make: Callable[..., parallel.Arrays], prints: Sequence[Path], count: int
    ) -> list[Path]:
        pieces = {
            self.work / name / f"{number}.npz": partial(make, prints, (self.seed, stream, number), min(count, _SHARD))
            for number in range(max(count // _SHARD, 1))
        }
        return parallel.build_missing(pieces, f"Simulating {name}")

    def reader(self) -> RidgeReader:
        training, validation = self.split_prints()
        return train_reader(
            self.shards("crops", 1, simulate_crops, training, self.crops),
            self.shards("held-out-crops", 2, simulate_crops, validation, min(self.crops, 800)),
            self.reader_steps,
            self.seed,
            self.work / "reader.pt",
        )
