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
        ("our-lab", False),
    ]
    fingermark("models", "activate", "our-lab")
    assert workstation.assess(sample("clear-print")).model.name == "../our lab"
    fingermark("models", "export", "our-lab", "-o", tmp_path / "copy")
    assert (tmp_path / "copy").read_bytes() == other_model.read_bytes()
    assert "active" in fingermark("models", "remove", "our-lab", status=1).err
    fingermark("models", "activate", library.previous_name())
    fingermark("models", "remove", "our-lab")
    fingermark("models", "remove", "fingermark-native", status=1)
    assert list(library.installed_models()) == ["fingermark-native"]


def test_a_damaged_or_newer_model_is_refused(fingermark, other_model, tmp_path):
    whole = other_model.read_bytes()
    flipped = whole[:-9] + bytes([whole[-9] ^ 1]) + whole[-8:]
    for content, cause in (
        (flipped, "damaged"),
        (whole[:9000], "damaged"),
        (whole.replace(b'format\\": 1', b'format\\": 2'), "newer"),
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
    result, native = workstation.assess(sample("clear-print"), model="pafqa"), workstation.assess(sample("clear-print"))
    assert result.quality == pytest.approx(expected, abs=0.01)
    assert ((result.levels > 0) == (native.levels > 0)).all() and len(result.minutiae) == len(native.minutiae)


def test_imagenet_weights_are_taken_from_a_local_file(tmp_path):
    source, network = resnet34(), PaperNetwork()
    torch.save(source.state_dict(), tmp_path / "imagenet.pth")
    start_from_imagenet(network, str(tmp_path / "imagenet.pth"))
    assert torch.equal(network.encoder.conv1.weight, source.conv1.weight.sum(1, keepdim=True))
    assert torch.equal(network.encoder.layer4[2].conv2.weight, source.layer4[2].conv2.weight)
