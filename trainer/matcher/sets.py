"""The images that the matcher is fitted to, and those, of other fingers and surfaces, that it is measured on."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from trainer.matcher.samples import mark_images, print_images
from trainer.shipped.recipe import UNSEEN_SETS
from trainer.simulation import marks, second_recipe
from trainer.simulation.faint import simulate_faint_mark
from trainer.simulation.fields import Random, log_uniform, pick
from trainer.simulation.prints import trace_prints
from trainer.simulation.textures import find_textures
from trainer.simulation.truth import Mark
from workstation.core.image import resized

_MINEX = "nist_minex3"
_SHAPES = ((384, 352), (320, 320), (256, 256), (416, 384))
_MEASURED_SHAPE = (416, 384)


def _fitting_mark(textures: Sequence[Path], rng: Random, source: Path) -> Mark:
    simulate = partial(simulate_faint_mark, textures) if rng.random() < 0.6 else marks.simulate_mark
    zoom = log_uniform(rng, 0.78, 1.27) if rng.random() < 0.35 else 1
    # Overlapped by another finger, it would be that one's mate too.
    return simulate(rng, source, [source], pick(rng, _SHAPES), zoom, rng.random() < 0.6)


def _faint_mark(textures: Sequence[Path], rng: Random, source: Path) -> Mark:
    return simulate_faint_mark(textures, rng, source, [], _MEASURED_SHAPE)


def _ordinary_mark(zoom: float, rng: Random, source: Path) -> Mark:
    mark = second_recipe.simulate_mark(rng, source, [], _MEASURED_SHAPE)
    return replace(mark, image=resized(mark.image, zoom))


@dataclass(frozen=True)
class Sets:
    """`work` may be the folder of `trainer.shipped`, whose traced prints are then used again.

    Each set is a list of files of images. `size` multiplies the number of marks.
    """

    data: Path
    work: Path
    size: float = 1

    @property
    def folder(self) -> Path:
        return self.work / ("matcher" if self.size == 1 else f"matcher-{self.size}")

    def _count(self, full: int) -> int:
        return max(round(full * self.size), 8)

    def _files(self, name: str, impression: str = "*") -> list[Path]:
        return sorted((self.data / "prints" / name).glob(f"*_{impression}.png"))

    def fitting_prints(self) -> list[Path]:
        return print_images(self.folder / "prints", self._files(_MINEX))

    def fitting_marks(self) -> list[Path]:
        simulate = partial(_fitting_mark, find_textures(self.data / "surfaces", "training"))
        traced = trace_prints(self._files(_MINEX), self.work / "prints")
        return mark_images(self.folder / "marks", simulate, traced, self._count(3000), 1)

    def real_prints(self) -> dict[str, list[Path]]:
        return {name: print_images(self.folder / name, self._files(name)) for name in UNSEEN_SETS}

    def measured_marks(self) -> dict[str, list[Path]]:
        """From each finger's third impression. The ordinary ones are the same at each scale."""
        sources = [
            path for name in UNSEEN_SETS for path in trace_prints(self._files(name, "3"), self.work / "unseen" / name)
        ]
        kinds = {
            "faint": (partial(_faint_mark, find_textures(self.data / "surfaces", "measurement")), 300, 2),
            "ordinary": (partial(_ordinary_mark, 1), 200, 3),
            "ordinary-too-small": (partial(_ordinary_mark, 0.8), 200, 3),
            "ordinary-too-large": (partial(_ordinary_mark, 1.2), 200, 3),
        }
        return {
            name: mark_images(self.folder / name, simulate, sources, self._count(count), seed)
            for name, (simulate, count, seed) in kinds.items()
        }

    def gallery(self) -> list[Path]:
        """The first two impressions of each unseen finger, and one of each MINEX finger to make up the number."""
        unseen = [path for name in UNSEEN_SETS for path in self._files(name, "[12]")]
        return print_images(self.folder / "gallery", unseen + self._files(_MINEX, "1"))
