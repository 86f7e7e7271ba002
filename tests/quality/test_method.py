import numpy as np
import pytest
import torch
from scipy import stats

from tests.helpers import pixels
from workstation.core.distribution import SCORES, summarise, target_distribution
from workstation.quality.attribution import captum_cams, grad_cams, group_by_level
from workstation.quality.head import kl_loss
from workstation.quality.model import load_model
from workstation.quality.resnet import PaperNetwork, on_white_square
from workstation.quality.selftest import difference_from_captum

TARGETS = ["logit", "probability", "log_probability"]


def test_equation_4_is_the_mean_of_discrete_normals():
    expected = (stats.norm.pdf(SCORES, 30, 1) + stats.norm.pdf(SCORES, 60, 4)) / 2
    assert np.allclose(target_distribution([30, 60, np.nan], [1, 4, 1]), expected, atol=1e-8)
    assert target_distribution([100, 50])[90:].sum() == pytest.approx(0.5)


def test_the_summary_of_a_known_distribution():
    distribution = np.zeros(100)
    distribution[[9, 19, 49, 89]] = 0.04, 0.26, 0.66, 0.04
    summary = summarise(distribution)
    assert (summary.mean, summary.median, summary.interval) == (pytest.approx(42.2), 50, (20, 50))
    assert summary.sd == pytest.approx(stats.rv_discrete(values=(SCORES, distribution)).std())


def test_the_loss_is_the_kl_divergence():
    targets = target_distribution([[20, 25], [70, 90]], 3)
    logits = torch.randn(2, 100, dtype=torch.float64, generator=torch.manual_seed(0))
    expected = stats.entropy(targets, logits.softmax(1).numpy(), axis=1).mean()
    assert kl_loss(logits, torch.from_numpy(targets)).item() == pytest.approx(expected)


@pytest.mark.parametrize("target", TARGETS)
def test_closed_form_equals_captum_for_the_native_network(target):
    from dataclasses import replace

    model = load_model()
    model = replace(model, info=replace(model.info, cam_target=target))
    assert difference_from_captum(model, pixels("powdered-mark")[150:262, 60:220]) < 1e-4


@pytest.mark.parametrize("target", TARGETS)
def test_closed_form_equals_captum_for_resnet(target):
    torch.manual_seed(0)
    network, image = PaperNetwork().eval(), torch.rand(1, 1, 64, 96)
    with torch.no_grad():
        _, cams = grad_cams(network.head, network.feature_map(image)[0].flatten(1).T, 1 / 6, target)
    expected = captum_cams(network, network.target_layer, (image,), target)
    assert expected.max() > 0 and (cams - expected).abs().max() < 1e-4 * expected.max()


def test_maps_are_grouped_in_twenties():
    assert group_by_level(torch.arange(100.0)).tolist() == [190, 590, 990, 1390, 1790]


def test_the_papers_input_is_centred_on_a_white_square():
    square, place = on_white_square(np.zeros((100, 200), np.uint8))
    assert (square.shape, place) == ((512, 512), (0, -50, 200, 200))
    assert (square[:127] == 255).all() and (square[129:383] == 0).all()
