import numpy as np
import pytest

from tests.learning.materials import traced_print, write_textures
from trainer.points import CONFIDENCE
from trainer.shipped.crops import Materials, simulate_crops
from trainer.shipped.graders import Graders, local_level_shares
from trainer.shipped.reader_training import augment
from trainer.simulation import marks, second_recipe
from trainer.simulation.faint import simulate_faint_mark
from trainer.simulation.mixed import simulate_mixed_mark
from trainer.simulation.textures import find_textures
from trainer.simulation.truth import ridge_flow


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    return traced_print(tmp_path_factory.mktemp("prints") / "1_1.npz", 5)


@pytest.fixture(scope="module")
def textures(tmp_path_factory):
    return write_textures(tmp_path_factory.mktemp("surfaces"))


def test_no_texture_has_two_uses(textures):
    uses = [find_textures(textures[0].parent, use) for use in ("training", "validation", "measurement")]
    assert uses == [[texture] for texture in textures]


def test_faint_marks_hide_some_of_their_minutiae_and_keep_their_flow(source, textures):
    rng = np.random.default_rng(0)
    faint = [simulate_faint_mark(textures, rng, source, [], (256, 224)) for _ in range(20)]
    visible = sum((mark.points[:, CONFIDENCE] >= 0.5).sum() for mark in faint)
    assert 0.3 < visible / sum(len(mark.deposited) for mark in faint) < 0.9
    assert sum(((mark.traced > 0.9) & (mark.clarity < 0.1)).sum() for mark in faint) > 500


def test_a_colour_mix_shows_ridges_as_dark(source, textures):
    rng = np.random.default_rng(0)
    assert np.median([simulate_mixed_mark(textures, rng, source, (128, 128), 1).clarity.max() for _ in range(9)]) > 0.5


@pytest.mark.parametrize("recipe", [marks, second_recipe])
def test_marks_are_seeded_and_range_from_buried_to_clear(recipe, source):
    def simulate(seed):
        return recipe.simulate_mark(np.random.default_rng(seed), source, [source], (256, 224))

    assert np.array_equal(simulate(1).image, simulate(1).image)
    clarity = [simulate(seed).clarity.mean() for seed in range(60)]
    assert min(clarity) < 0.15 and max(clarity) > 0.6


def test_a_bare_surface_teaches_no_ridges():
    mark = marks.simulate_bare_surface(np.random.default_rng(0), (96, 96))
    assert mark.image.std() > 0 and not mark.clarity.any() and not len(mark.points)


def test_augmented_targets_follow_their_image(source, textures):
    crops = simulate_crops(Materials([source], textures), (0,), 30)
    clearest = crops["coarse"][:, 1].mean((1, 2)).argmax()
    for seed in range(16):
        crop = augment(np.random.default_rng(seed), {name: column[clearest] for name, column in crops.items()})
        assert (ridge_flow(crop["image"][0].astype(np.float32)) * crop["coarse"][2:4] / 127).sum(0).mean() > 0.7


def test_graders_share_one_scale():
    minutiae = np.linspace(0, 60, 200)
    measures = np.stack([minutiae, minutiae**2, minutiae * 3 + 15, minutiae * 9 + 7], 1)
    grades = Graders.fitted_to(measures).grade(measures)
    assert np.ptp(grades, 1).max() < 2 and grades[10].mean() < 20 and grades[-1].mean() > 85
    assert local_level_shares(np.array([0.1, 0.55, 1.0])).argmax(1).tolist() == [0, 2, 4]
