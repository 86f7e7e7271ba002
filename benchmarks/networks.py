"""One assessment beside NFIQ 2, the maps beside Captum, and the GPU beside the CPU."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import cast

import numpy as np
import torch

import workstation
from benchmarks.timing import Inputs, Row, beside, nfiq2_on_each, once, seconds
from workstation.core.image import MarkImage
from workstation.core.scale import Scale
from workstation.quality.assess import assess_image
from workstation.quality.attribution import captum_cams
from workstation.quality.batching import Outputs
from workstation.quality.devices import best_device, describe_device, on_all_cores
from workstation.quality.model import Model, load_model, ready_to_run
from workstation.quality.native import NativeNetwork
from workstation.quality.resnet import PaperNetwork
from workstation.quality.ridge_field import network_input
from workstation.quality.scoring import paper_cams
from workstation.quality.selftest import selftest
from workstation.quality.tile_reader import TileReader

_SCALE = Scale(500, "user")


def assessment(inputs: Inputs) -> Iterator[Row]:
    images, threads = [inputs.mark(number) for number in range(12)], torch.get_num_threads()
    theirs = nfiq2_on_each(images)
    for count in sorted({1, threads}):
        torch.set_num_threads(count)
        own = seconds(lambda: [workstation.assess(image, 500, device="cpu") for image in images], 5) / len(images)
        yield beside(f"API: whole assessment, 512 × 512, {count} thread{'s' * (count > 1)}", own, "NFIQ 2", theirs)
    for image in (images[0][160:352, 160:352].copy(), np.block([images[:3], images[3:6], images[6:9]])):
        own = seconds(partial(workstation.assess, image, 500, device="cpu"), 5)
        work = "API: whole assessment, {} × {}".format(*image.shape)
        yield beside(work, own, "NFIQ 2", nfiq2_on_each([image]))
    yield beside(
        "API: 100 megapixels of 16 bits, from a file", once(partial(workstation.assess, inputs.card, device="cpu"))
    )


def _as_resnet(model: Model) -> tuple[Model, PaperNetwork]:
    """With random weights, which take as long as trained ones. Also returns the network as Captum would get it."""
    plain = PaperNetwork().eval().to(model.device)
    return replace(model, network=ready_to_run(PaperNetwork().eval(), model.device)), plain


def maps(inputs: Inputs) -> Iterator[Row]:
    model, grey = load_model(device="cpu"), inputs.mark(0)
    assert isinstance(model.network, NativeNetwork)
    own = seconds(partial(assess_image, model, MarkImage(grey), _SCALE))
    arguments = network_input(grey).requires_grad_(), torch.ones(1, 1, 64, 64)
    theirs = once(partial(captum_cams, model.network, model.network.target_layer, arguments, "logit"))
    yield beside("Native network: whole assessment with 100 Grad-CAMs", own, "Captum's loop", theirs)
    paper, plain = _as_resnet(model)
    theirs = once(partial(captum_cams, plain, plain.target_layer, (torch.from_numpy(grey)[None, None] / 255,), "logit"))
    with torch.inference_mode():
        yield beside(
            "ResNet-34: score and 100 Grad-CAMs", seconds(partial(paper_cams, paper, grey)), "Captum's loop", theirs
        )
    own = seconds(partial(assess_image, paper, MarkImage(grey), _SCALE))
    yield beside("ResNet-34: whole assessment, with ridge area and minutiae", own, "Captum's loop", theirs)


def _without_the_reader(image: MarkImage) -> float:
    """What stays on the CPU however fast a GPU is, with the small last layers."""
    model, read = load_model(device="cpu"), dict[torch.Size, Outputs]()

    def remembered(tile: torch.Tensor) -> Outputs:
        if tile.shape not in read:
            read[tile.shape] = model.reader(tile)
        return dict(read[tile.shape])

    return seconds(partial(assess_image, replace(model, reader=cast(TileReader, remembered)), image, _SCALE), 50)


def gpu(inputs: Inputs) -> Iterator[Row]:
    yield beside("CPU: an assessment less the network's body", _without_the_reader(MarkImage(inputs.mark(0))))
    if best_device().type == "cpu":
        yield "GPU", "none on this machine", ""
        return
    from captum.attr import LayerGradCam

    model, on_cpu = load_model(), load_model(device="cpu")
    images = [MarkImage(inputs.mark(number)) for number in range(200)]
    assess = partial(assess_image, model, scale=_SCALE)
    yield f"{describe_device(model.device)}: self-test", "pass" if selftest(None)[0] else "FAIL", ""
    ways = {
        "on the CPU": (assess_image(on_cpu, image, _SCALE) for image in images),
        "singly": map(assess, images),
        "in batches": on_all_cores(assess, images),
    }
    scores = {way: np.array([result.quality or 0 for result in results]) for way, results in ways.items()}
    for way in ("on the CPU", "in batches"):
        gap = np.abs(scores[way] - scores["singly"]).max()
        yield f"GPU: scores within 0.5 of those {way}", f"{'pass' if gap <= 0.5 else 'FAIL'} ({gap:.3f})", ""
    yield beside("GPU: whole assessment, 512 × 512", seconds(partial(assess, images[0]), 50))
    yield (
        "GPU: marks a second, in batches",
        f"{len(images) / seconds(lambda: list(on_all_cores(assess, images)), 3):.0f}",
        "",
    )
    paper, plain = _as_resnet(model)
    batch = (torch.from_numpy(images[0].pixels).to(model.device) / 255).expand(100, 1, -1, -1)
    theirs = seconds(lambda: LayerGradCam(plain, plain.target_layer).attribute(batch, list(range(100))).cpu(), 3)
    with torch.inference_mode():
        yield beside(
            "GPU: ResNet-34 with 100 Grad-CAMs",
            seconds(partial(paper_cams, paper, images[0].pixels)),
            "Captum, batched",
            theirs,
        )
