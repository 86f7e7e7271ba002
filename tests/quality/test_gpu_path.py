"""A GPU's way of working, run on the CPU."""

import threading
from dataclasses import replace

import numpy as np
import pytest
import torch

from tests.helpers import pixels
from workstation.core.image import MarkImage
from workstation.core.threads import in_parallel
from workstation.quality.assess import assess_image
from workstation.quality.batching import Batches
from workstation.quality.devices import best_device
from workstation.quality.model import load_model
from workstation.quality.tile_reader import TileReader


def read_at_once(read_all, images):
    """The device stays busy with the first image until all the others are waiting."""
    busy, all_waiting = threading.Event(), threading.Event()

    def device(batch):
        busy.set()
        while not all_waiting.wait(0.001):
            if len(batches._waiting) == len(images):
                all_waiting.set()
        return read_all(batch)

    def read(number):
        if number:
            busy.wait()
        try:
            return batches.read(images[number])["sum"]
        except RuntimeError as error:
            return str(error)

    batches = Batches(device)
    return list(in_parallel(read, range(len(images)), len(images)))


def filled(value, side=16):
    return torch.full((1, 1, side, side), float(value))


def test_images_of_one_size_share_a_batch_and_each_gets_its_own_answer():
    shapes = []

    def read_all(batch):
        shapes.append((len(batch), batch.shape[2]))
        return {"sum": batch.sum((1, 2, 3)).numpy()}

    images = [filled(number, 32 if number % 2 else 16) for number in range(7)]
    assert read_at_once(read_all, images) == [image.sum() for image in images]
    assert shapes[0] == (1, 16) and sorted(shapes[1:]) == [(3, 16), (3, 32)]


def test_out_of_memory_the_batch_shrinks_and_it_says_so(caplog):
    sizes = []

    def read_all(batch):
        sizes.append(len(batch))
        if len(batch) > 3:
            raise torch.OutOfMemoryError("CUDA out of memory.")
        return {"sum": batch.sum((1, 2, 3)).numpy()}

    assert read_at_once(read_all, [filled(number) for number in range(9)]) == [256 * number for number in range(9)]
    assert sizes == [1, 8, 4, 2, 2, 2, 2]
    assert "cut from 4 images to 2" in caplog.text


def test_a_failed_batch_does_not_stop_the_others():
    def read_all(batch):
        if batch.shape[2] == 32:
            raise RuntimeError("broken")
        return {"sum": batch.sum((1, 2, 3)).numpy()}

    assert read_at_once(read_all, [filled(1), filled(1, 32), filled(2), filled(2, 32)]) == [
        256,
        "broken",
        512,
        "broken",
    ]


def test_batched_and_single_assessments_agree():
    model, sizes = load_model(device="cpu"), []
    batched = replace(model, reader=TileReader(model.network.reader, in_batches=True))
    marks = [pixels(name)[64:448, 64:448] for name in ("clear-print", "powdered-mark", "faint-fragment")]
    images = [MarkImage(np.rot90(mark, turns).copy(), 500) for mark in marks for turns in range(4)]
    with model.network.reader.register_forward_pre_hook(lambda _, inputs: sizes.append(len(inputs[0]))):
        together = list(in_parallel(lambda image: assess_image(batched, image), images, len(images)))
    assert max(sizes) > 1
    for image, result in zip(images, together, strict=True):
        single = assess_image(model, image)
        assert result.quality == pytest.approx(single.quality, abs=0.01)
        assert (result.levels != single.levels).mean() < 1e-4


def test_where_one_image_is_too_much_it_carries_on_with_the_cpu_and_says_so():
    def full(_images):
        raise torch.OutOfMemoryError("CUDA out of memory.")

    result = assess_image(replace(load_model(), reader=Batches(full).read), MarkImage(pixels("clear-print"), 500))
    assert result.quality > 85 and "on the CPU" in result.to_record()["message"]


def test_the_self_test_passes_with_its_tensors_on_a_gpu(gpu, fingermark):
    assert isinstance(load_model().network.head.output.weight, gpu.OnGpu)
    assert "Self-test passed" in fingermark("selftest").out


def test_a_gpu_that_cannot_compute_is_passed_over(monkeypatch, caplog):
    def too_old(*_sizes, device):
        raise RuntimeError(f"{device} error: no kernel image is available for execution on the device")

    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch, "ones", too_old)
    assert best_device.__wrapped__().type == "cpu" and "no kernel image" in caplog.text
