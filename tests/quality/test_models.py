import pickle
from dataclasses import replace

import pytest
import torch
from torch import nn
from torchvision.models import resnet34

import workstation
from tests.helpers import pixels, sample, written
from workstation.core.distribution import SCORES
from workstation.quality import library
from workstation.quality.foreign_weights import start_from_imagenet
from workstation.quality.model import load_network
from workstation.quality.model_file import write_model
from workstation.quality.resnet import PaperNetwork


@pytest.fixture
def other_model(tmp_path):
    info, network = load_network(library.shipped_model())
    write_model(path := tmp_path / "other", network, replace(info, name="../our lab"))
    return path


def test_import_activate_go_back_and_remove(fingermark, other_model, tmp_path):
    fingermark("models", "import", other_model)
    assert [(m["name"], m["active"]) for m in fingermark("models", "list", "--json", "-").records] == [
        ("fingermark-native", True),
        ("fingermark-native-1.0", False),
        ("our-lab", False),
    ]
    fingermark("models", "activate", "our-lab")
    assert workstation.assess(sample("clear-print")).model.name == "../our lab"
    fingermark("models", "export", "our-lab", "-o", tmp_path / "copy")
    assert (tmp_path / "copy").read_bytes() == other_model.read_bytes()
    assert "active" in fingermark("models", "remove", "our-lab", status=1).err
    fingermark("models", "activate", library.previous_name())
    fingermark("models", "remove", "our-lab")
    for name in library.SHIPPED_NAMES:
        assert "shipped" in fingermark("models", "remove", name, status=1).err
    assert tuple(library.installed_models()) == library.SHIPPED_NAMES


@pytest.mark.parametrize(
    ("name", "quality", "minutiae", "area"), [("clear-print", 95.67, 85, 361.2), ("powdered-mark", 87.08, 49, 235.4)]
)
def test_model_1_is_found_by_its_hash_and_gives_what_it_gave_when_released(name, quality, minutiae, area):
    path = library.find_by_hash("", "b256df0bb9d8eba254a4441f6486958b46a211d9889fac086ed0b5f60c141ae9")
    result = workstation.assess(sample(name), model=path)
    found = result.quality, len(result.minutiae), sum(result.area_mm2)
    assert found == pytest.approx((quality, minutiae, area), abs=0.2)


def test_a_damaged_or_newer_model_is_refused(fingermark, other_model, tmp_path):
    whole = other_model.read_bytes()
    flipped = whole[:-9] + bytes([whole[-9] ^ 1]) + whole[-8:]
    for content, cause in (
        (flipped, "damaged"),
        (whole[:9000], "damaged"),
        (whole.replace(b'format\\": 2', b'format\\": 3'), "newer"),
    ):
        assert cause in fingermark("models", "import", written(tmp_path / "bad", content), status=1).err


def test_loading_a_file_runs_no_code(fingermark, tmp_path):
    class Trap:
        def __reduce__(self):
            return (tmp_path / "sprung").touch, ()

    torch.save({"model_state_dict": Trap()}, tmp_path / "a.pt")
    for path in (tmp_path / "a.pt", written(tmp_path / "b.pt", pickle.dumps(Trap(), 2))):
        fingermark("models", "import", path, status=1)
    assert not (tmp_path / "sprung").exists()


def test_a_checkpoint_in_the_authors_layout_gives_their_networks_score(fingermark, tmp_path):
    torch.manual_seed(0)
    encoder = resnet34()
    encoder.conv1 = nn.Conv2d(1, 64, 7, 2, 3, bias=False)
    encoder.fc = nn.Sequential(nn.Linear(512, 256), nn.LeakyReLU(), nn.Linear(256, 256), nn.LeakyReLU())
    output = nn.ModuleDict({"out_layer": nn.Sequential(nn.Linear(256, 100), nn.LogSoftmax(1))})
    theirs = nn.ModuleDict({"encoder": encoder, "output": output}).eval()
    torch.save({"epoch": 3, "model_state_dict": theirs.state_dict()}, tmp_path / "pafqa.pt")
    fingermark("models", "import", tmp_path / "pafqa.pt")
    with torch.no_grad():
        expected = (
            output.out_layer(encoder(torch.from_numpy(pixels("clear-print"))[None, None] / 255)).exp()[0].numpy()
            @ SCORES
        )
    result, native = (workstation.assess(sample("clear-print"), model=name) for name in ("pafqa", library.FIRST_NAME))
    assert result.quality == pytest.approx(expected, abs=0.01)
    assert ((result.levels > 0) == (native.levels > 0)).all() and len(result.minutiae) == len(native.minutiae)


def test_imagenet_weights_are_taken_from_a_local_file(tmp_path):
    source, network = resnet34(), PaperNetwork()
    torch.save(source.state_dict(), tmp_path / "imagenet.pth")
    start_from_imagenet(network, str(tmp_path / "imagenet.pth"))
    assert torch.equal(network.encoder.conv1.weight, source.conv1.weight.sum(1, keepdim=True))
    assert torch.equal(network.encoder.layer4[2].conv2.weight, source.layer4[2].conv2.weight)
