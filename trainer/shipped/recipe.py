"""Every step from clean prints to the shipped model. Each step's result is kept in the work folder."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import torch
from tqdm import tqdm

from trainer import parallel
from trainer.shipped import pool
from trainer.shipped.crops import simulate_crops, simulate_deceptive_surfaces
from trainer.shipped.describing import (
    describe_imitations,
    describe_shard,
    described_imitations,
    described_marks,
    fit_graders,
)
from trainer.shipped.head_training import train_head
from trainer.shipped.reader_training import train_reader
from trainer.simulation.marks import simulate_mark
from trainer.simulation.prints import trace_prints
from workstation.core.model_info import ModelInfo
from workstation.quality.library import SHIPPED_NAME
from workstation.quality.model_file import write_model
from workstation.quality.native import NativeNetwork
from workstation.quality.ridge_reader import RidgeReader

_CROP_SHARD = 1000
_HELD_OUT_SUBJECT = 20  # every twentieth
INFO = ModelInfo(
    name=SHIPPED_NAME,
    version="1.0",
    architecture="native",
    basis="How useful a mark is for matching, as learned from simulated marks. It is not an examiner's opinion.",
    limits="Trained on simulated marks with automatic labels. It has not been validated on casework.",
    data="Marks simulated from NIST's public-domain MINEX III validation prints, scored by four automatic graders.",
    cam_target="logit",
)


@dataclass(frozen=True)
class Recipe:
    prints: Path
    work: Path
    seed: int = 0
    crops: int = 120_000
    first_steps: int = 48_000
    second_steps: int = 50_000
    marks: int = 5000
    head_steps: int = 6000

    def split_prints(self) -> tuple[list[Path], list[Path]]:
        """Training and validation prints, which share no subject."""
        traced = trace_prints(sorted(self.prints.glob("*.png")), self.work / "prints")
        subjects = sorted({path.stem.partition("-")[0] for path in traced})
        held_out = set(subjects[::_HELD_OUT_SUBJECT])
        validation = [path for path in traced if path.stem.partition("-")[0] in held_out]
        return [path for path in traced if path not in validation], validation

    def shards(self, name: str, stream: int, make: Callable[..., parallel.Arrays], count: int, size: int) -> list[Path]:
        """`make` takes a seed and a count. Each `stream` has random numbers of its own."""
        pieces = {
            self.work / name / f"{number}.npz": partial(make, (self.seed, stream, number), min(count, size))
            for number in range(max(count // size, 1))
        }
        return parallel.build_missing(pieces, f"Simulating {name}")

    def pool(self, name: str, stream: int, simulate: pool.Simulate, prints: Sequence[Path], count: int) -> list[Path]:
        return self.shards(name, stream, partial(pool.simulate_pool, simulate, prints), count, pool.SHARD)

    def held_out_crops(self) -> list[Path]:
        make = partial(simulate_crops, self.split_prints()[1])
        return self.shards("held-out-crops", 2, make, min(self.crops, 800), _CROP_SHARD)

    def first_reader(self) -> RidgeReader:
        crops = self.shards("crops", 1, partial(simulate_crops, self.split_prints()[0]), self.crops, _CROP_SHARD)
        torch.manual_seed(self.seed)
        checkpoint = self.work / "first-reader.pt"
        return train_reader(RidgeReader(), crops, self.held_out_crops(), self.first_steps, 2e-3, self.seed, checkpoint)

    def second_reader(self, first: RidgeReader) -> RidgeReader:
        """Goes on with new crops, in which the surfaces that deceived `first` take the place of most bare ones."""
        ordinary = partial(simulate_crops, self.split_prints()[0], bare_share=0.06)
        deceptive = partial(simulate_deceptive_surfaces, first)
        crops = [
            *self.shards("more-crops", 6, ordinary, self.crops, _CROP_SHARD),
            *self.shards("deceptive-surfaces", 7, deceptive, self.crops // 20, _CROP_SHARD // 4),
        ]
        checkpoint = self.work / "second-reader.pt"
        return train_reader(first, crops, self.held_out_crops(), self.second_steps, 1.3e-3, self.seed + 1, checkpoint)

    def training_pool(self) -> list[Path]:
        return self.pool("marks", 3, simulate_mark, self.split_prints()[0], self.marks)

    def build(self, output: Path, reader: RidgeReader | None = None) -> None:
        reader = reader or self.second_reader(self.first_reader())
        torch.manual_seed(self.seed)
        network = NativeNetwork()
        network.reader.load_state_dict(reader.state_dict())
        reader.fold_normalisation()
        stage = f"after-{self.first_steps}-and-{self.second_steps}-steps"
        pieces = {
            self.work / f"described-{stage}" / shard.name: partial(describe_shard, reader, shard)
            for shard in self.training_pool()
        }
        described = parallel.build_missing(pieces, "Reading marks")
        imitations = self.shards(f"imitations-{stage}", 8, partial(describe_imitations, reader), 2 * self.marks, 500)
        marks = [*described_marks(described, fit_graders(described)), *described_imitations(imitations)]
        with tqdm(desc="Training the head", total=self.head_steps, mininterval=20) as bar:

            def report(_step: int, losses: dict[str, float]) -> None:
                bar.set_postfix(losses, refresh=False)
                bar.update()

            train_head(network, marks, self.head_steps, self.seed, INFO.cam_target, report)
        write_model(output, network, INFO)
