import numpy as np
import pytest

from trainer.shipped.crops import simulate_crops
from trainer.shipped.graders import Graders, local_level_shares
from trainer.shipped.reader_training import augment
from trainer.shipped.samples import generated_print
from trainer.simulation import marks, second_recipe
from trainer.simulation.truth import ridge_flow


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    return generated_print(tmp_path_factory.mktemp("prints"), 5)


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


def test_augmented_targets_follow_their_image(source):
    crops = simulate_crops([source], (0,), 30)
    clearest = crops["coarse"][:, 1].mean((1, 2)).argmax()
    for seed in range(16):
        crop = augment(np.random.default_rng(seed), {name: column[clearest] for name, column in crops.items()})
        assert (ridge_flow(crop["image"][0].astype(np.float32)) * crop["coarse"][2:] / 127).sum(0).mean() > 0.7


def test_graders_share_one_scale():
    minutiae = np.linspace(0, 60, 200)
    measures = np.stack([minutiae, minutiae**2, minutiae * 3 + 15, minutiae * 9 + 7], 1)
    grades = Graders.fitted_to(measures).grade(measures)
    assert np.ptp(grades, 1).max() < 2 and grades[10].mean() < 20 and grades[-1].mean() > 85
    assert local_level_shares(np.array([0.1, 0.55, 1.0])).argmax(1).tolist() == [0, 2, 4]
