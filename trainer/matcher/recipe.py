"""Every step from assessed prints and marks to the matcher's weights."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from tqdm import tqdm

from trainer.matcher.descriptor_fitting import Mated, fit_descriptor
from trainer.matcher.samples import Sample
from trainer.matcher.score_fitting import Lineup, compact, fit_score
from trainer.matcher.variation import Stretch, disturbed, fragment
from trainer.points import CONFIDENCE
from trainer.simulation.fields import Random, pick
from workstation.core.minutia import Minutia
from workstation.core.ridges import Ridges
from workstation.matching.comparison import FINE, PROMISING, ROUGH, Stage, examine, stage_scores
from workstation.matching.evidence import Evidence
from workstation.matching.sides import Probe
from workstation.matching.template import Template, most_useful, template_of, with_examiner_minutiae
from workstation.matching.weights import Weights

_CONVINCING_TRUST = 5.5  # summed over the pairs of an alignment
_HARDEST, _OTHERS = 4, 3  # the prints of other fingers that are kept for a mark


class Impression(NamedTuple):
    sample: Sample
    ridges: Ridges


class Gallery:
    def __init__(self, impressions: Sequence[Impression], weights: Weights) -> None:
        made = [(one.sample, template_of(one.ridges, weights)) for one in impressions]
        self._members = [(sample, template) for sample, template in made if not template.shortfall]
        self._by_finger = defaultdict(list)
        for sample, template in self._members:
            self._by_finger[sample.finger].append((sample, template))

    def mates(self, mark: Sample) -> list[Template]:
        """Never the impression that the mark was made from."""
        return [template for sample, template in self._by_finger[mark.finger] if sample.source != mark.source]

    def strangers(self, rng: Random, mark: Sample, count: int) -> list[Template]:
        drawn = (self._members[number] for number in rng.integers(len(self._members), size=count))
        return [template for sample, template in drawn if sample.finger != mark.finger]


def impressions(samples: Sequence[Sample]) -> list[Impression]:
    return [Impression(one, most_useful(one.ridges)) for one in samples if one.ridges and len(one.ridges.minutiae)]


def _as_an_examiner_would(rng: Random, mark: Impression) -> Ridges:
    """The visible minutiae, though seldom all, and placed by hand."""
    visible = mark.sample.visible
    chosen = visible[visible[:, CONFIDENCE] * rng.uniform(0.6, 1.5) > rng.random(len(visible))]
    shaken = chosen[:, :3] + rng.normal(0, (2, 2, 6), (len(chosen), 3))
    return with_examiner_minutiae(mark.ridges, [Minutia(x, y, angle, "other") for x, y, angle in shaken.tolist()])


@dataclass
class Recipe:
    """`size` multiplies the number of examples and of steps."""

    prints: list[Impression]
    marks: list[Impression]
    rng: Random
    size: float = 1

    def _count(self, full: int) -> int:
        return max(round(full * self.size), 20)

    def _self_pairs(self) -> Iterator[Mated]:
        """Each print with itself, which is enough for a first descriptor."""
        for _, ridges in self.prints[: self._count(500)]:
            shaken, kept = disturbed(self.rng, ridges)
            if len(kept):
                yield Mated(shaken, ridges, np.arange(len(kept)), kept)

    def _found_pairs(self, weights: Weights) -> Iterator[Mated]:
        """The minutiae that the matcher so far pairs between two impressions of a finger, where it is convincing."""
        gallery = Gallery(self.prints, weights)
        for sample, ridges in tqdm(self.prints + self.marks, "Pairing minutiae", mininterval=10):
            for mate in gallery.mates(sample)[:1]:
                partners, trust = examine(Probe(template_of(ridges, weights)), [mate], FINE)[0].pairs
                best = trust.sum((1, 2)).argmax()
                if trust[best].sum() >= _CONVINCING_TRUST:
                    own = np.flatnonzero(trust[best, 0] > 0.4)
                    yield Mated(ridges, mate.ridges, own, partners[best, 0, own])

    def descriptor(self) -> Weights:
        first = fit_descriptor(self.rng, self._self_pairs(), self._count(250))
        return fit_descriptor(self.rng, list(self._found_pairs(first)) * 2, self._count(2500))

    def varied_mark(self) -> Impression:
        rng = self.rng
        is_print = rng.random() < 0.3
        sample, ridges = mark = pick(rng, self.prints if is_print else self.marks)
        if not is_print and rng.random() < 0.12:
            ridges = _as_an_examiner_would(rng, mark)
        elif rng.random() < (0.6 if is_print else 0.2):
            ridges = fragment(rng, ridges)[0]
        if rng.random() < 0.4:
            ridges = Stretch(rng, rng.uniform(0, 6), rng.lognormal(0, 0.04))(ridges)
        return Impression(sample, ridges)

    def _lineup(self, probe: Probe, mate: Template, others: list[Template], stage: Stage, weights: Weights) -> Lineup:
        """Keeps the hardest of `others`, and a few to stand for the rest."""
        if stage is ROUGH:
            hardness = examine(probe, [mate, *others], ROUGH)[0].pairs.trust.sum((0, 2))
            reaches_stage = np.ones(len(hardness), bool)
        else:
            hardness = stage_scores(probe, [mate, *others], ROUGH, weights)
            reaches_stage = hardness >= PROMISING - 3
        ranked = [number for number in np.argsort(-hardness) if number and reaches_stage[number]]
        hardest, rest = ranked[:_HARDEST], ranked[_HARDEST:]
        drawn = self.rng.permutation(rest)[:_OTHERS].tolist()
        shares = np.array(
            [len(others) * reaches_stage[0], *(1 for _ in hardest), *(len(rest) / len(drawn) for _ in drawn)]
        )
        evidence = examine(probe, [mate, *(others[number - 1] for number in hardest + drawn)], stage)[1]
        return Lineup(Evidence(*map(compact, evidence)), (shares / len(others)).astype(np.float32))

    def lineups(self, stage: Stage, weights: Weights, count: int, strangers: int) -> Iterator[Lineup]:
        """Some are against marks, which stand for poor prints too."""
        prints, marks = Gallery(self.prints, weights), Gallery(self.marks, weights)
        for _ in tqdm(range(self._count(count)), f"Comparing for the {stage.name} score", mininterval=10):
            sample, ridges = self.varied_mark()
            gallery = marks if self.rng.random() < 0.15 else prints
            template, mates = template_of(ridges, weights), gallery.mates(sample)
            if mates and not template.shortfall:
                others = gallery.strangers(self.rng, sample, strangers)
                yield self._lineup(Probe(template), pick(self.rng, mates), others, stage, weights)

    def fit(self) -> Weights:
        weights = self.descriptor()
        for stage, count, strangers, steps in ((ROUGH, 2000, 24, 800), (FINE, 4500, 100, 1500)):
            lineups = list(self.lineups(stage, weights, count, strangers))
            weights |= fit_score(self.rng, lineups, stage.name, self._count(steps))
        return weights
