"""Every step from model 1.0 and clean prints to the shipped model. Each step's result is kept in the work folder."""

import copy
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import torch
from tqdm import tqdm

from trainer import parallel
from trainer.shipped import pool
from trainer.shipped.calibration import calibrate_minutiae
from trainer.shipped.crops import Materials, simulate_crops, simulate_deceptive_surfaces
from trainer.shipped.describing import (
    describe_imitations,
    describe_shard,
    described_imitations,
    described_marks,
    fit_graders,
)
from trainer.shipped.head_training import train_head
from trainer.shipped.reader_training import train_reader
from trainer.simulation.faint import simulate_faint_mark
from trainer.simulation.marks import simulate_mark
from trainer.simulation.prints import trace_prints
from trainer.simulation.textures import Use, find_textures
from workstation.core.model_info import ModelInfo, ReaderDesign
from workstation.quality.library import SHIPPED_NAME, first_model
from workstation.quality.model import load_network
from workstation.quality.model_file import write_model
from workstation.quality.native import NativeNetwork
from workstation.quality.ridge_reader import RidgeReader

UNSEEN_SETS = ("fvc2002_db1_b", "fvc2002_db2_b", "fvc2002_db3_b", "neurotech_uareu")
DESIGN = ReaderDesign(wide_blocks=1, infers_flow=True, least_certainty=40.0)
_READER_RATE = 7e-4
_CROP_SHARD = 1000
_HELD_OUT_SUBJECT = 20  # every twentieth
INFO = ModelInfo(
    name=SHIPPED_NAME,
    version="2.0",
    architecture="native",
    basis="How useful a mark is for matching, as learned from simulated marks. It is not an examiner's opinion.",
    limits="Trained on simulated marks with automatic labels. It has not been validated on casework.",
    data=(
        "Marks simulated from NIST's public-domain MINEX III validation prints and CC0 photographs of surfaces,"
        " scored by four automatic graders."
    ),
    cam_target="logit",
)


def _first_network() -> NativeNetwork:
    network = load_network(first_model())[1]
    assert isinstance(network, NativeNetwork)
    return network


def widened(first: RidgeReader) -> RidgeReader:
    """It reads exactly as `first` does, until it is trained."""
    wide = RidgeReader(DESIGN)
    wide.detail, wide.joint, wide.outputs = first.detail, first.joint, first.outputs
    for layer in (0, 1, 2, -2):  # the new blocks lie between these
        wide.context[layer] = first.context[layer]
    return wide


@dataclass(frozen=True)
class Recipe:
    data: Path
    work: Path
    seed: int = 0
    crops: int = 30_000
    first_steps: int = 4000
    second_steps: int = 10_000
    marks: int = 3000
    head_steps: int = 3000

    def split_prints(self) -> tuple[list[Path], list[Path]]:
        """Training and validation prints, which share no subject."""
        traced = trace_prints(sorted((self.data / "prints" / "nist_minex3").glob("*.png")), self.work / "prints")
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

    def pool(
        self,
        name: str,
        stream: int,
        simulate: pool.Simulate,
        prints: Sequence[Path],
        count: int,
        extractors: Sequence[str] = pool.EXTRACTORS,
    ) -> list[Path]:
        return self.shards(name, stream, partial(pool.simulate_pool, simulate, prints, extractors), count, pool.SHARD)

    def materials(self, use: Use) -> Materials:
        """The prints kept for measurement are other people's, from other scanners."""
        textures = find_textures(self.data / "surfaces", use)
        if use == "measurement":
            return Materials([path for traced in self.unseen_prints().values() for path in traced], textures)
        training, validation = self.split_prints()
        return Materials(training if use == "training" else validation, textures)

    def unseen_prints(self) -> dict[str, list[Path]]:
        return {
            name: trace_prints(sorted((self.data / "prints" / name).glob("*.png")), self.work / "unseen" / name)
            for name in UNSEEN_SETS
        }

    def _crops(self, name: str, stream: int, use: Use, count: int) -> list[Path]:
        return self.shards(name, stream, partial(simulate_crops, self.materials(use)), count, _CROP_SHARD)

    def _training_crops(self) -> list[Path]:
        return self._crops("crops", 1, "training", self.crops)

    def _held_out_crops(self) -> list[Path]:
        return self._crops("held-out-crops", 2, "validation", min(self.crops, 480))

    def first_reader(self) -> RidgeReader:
        torch.manual_seed(self.seed)
        reader, rates = widened(_first_network().reader), (_READER_RATE, _READER_RATE)
        crops, checkpoint = self._training_crops(), self.work / "first-reader.pt"
        return train_reader(reader, crops, self._held_out_crops(), self.first_steps, rates, self.seed, checkpoint)

    def second_reader(self, first: RidgeReader) -> RidgeReader:
        """Goes on, with the surfaces that deceived `first` added, until the learning rate is zero."""
        deceptive = partial(simulate_deceptive_surfaces, first, self.materials("training"))
        surfaces = self.shards("deceptive-surfaces", 7, deceptive, self.crops // 20, _CROP_SHARD // 4)
        crops = self._training_crops() + surfaces
        rates, checkpoint = (_READER_RATE, 0), self.work / "second-reader.pt"
        return train_reader(first, crops, self._held_out_crops(), self.second_steps, rates, self.seed + 1, checkpoint)

    def training_pool(self) -> list[Path]:
        materials, faint_count = self.materials("training"), self.marks // 3
        faint, prints = partial(simulate_faint_mark, materials.textures), materials.prints
        return [
            *self.pool("marks", 3, simulate_mark, prints, self.marks - faint_count, ["mindtct"]),
            *self.pool("faint-marks", 9, faint, prints, faint_count, ["mindtct"]),
        ]

    def build(self, output: Path) -> None:
        network = _first_network()
        network.reader = self.second_reader(self.first_reader())
        calibrate_minutiae(network.reader, self.materials("validation"), (self.seed, 11), self.marks // 10)
        reader = copy.deepcopy(network.reader)
        reader.fold_normalisation()
        stage = f"after-{self.first_steps}-and-{self.second_steps}-steps"
        pieces = {
            self.work / f"described-{stage}" / shard.parent.name / shard.name: partial(describe_shard, reader, shard)
            for shard in self.training_pool()
        }
        described = parallel.build_missing(pieces, "Reading marks")
        imitate = partial(describe_imitations, reader, self.materials("training"))
        imitations = self.shards(f"imitations-{stage}", 8, imitate, self.marks, 500)
        marks = [*described_marks(described, fit_graders(described)), *described_imitations(imitations)]
        with tqdm(desc="Training the head", total=self.head_steps, mininterval=20) as bar:

            def report(_step: int, losses: dict[str, float]) -> None:
                bar.set_postfix(losses, refresh=False)
                bar.update()

            train_head(network, marks, self.head_steps, self.seed, INFO.cam_target, report)
        write_model(output, network, INFO)
