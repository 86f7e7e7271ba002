"""Gathers the images that many threads want read into batches, which a GPU takes far sooner than one by one."""

import logging
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field

import numpy as np
import torch
from torch import Tensor

from workstation.quality.devices import is_out_of_memory

Outputs = dict[str, np.ndarray]
_MOST_PIXELS = 32 * 512 * 512


@dataclass(frozen=True, eq=False)
class _Request:
    image: Tensor
    answer: Future[Outputs] = field(default_factory=Future)


class Batches:
    """A batch is whatever has gathered while the last one ran, so that a lone image never waits.

    Only images of one size go together, since padding one to fit would change its score.
    """

    def __init__(self, read_all: Callable[[Tensor], Outputs]) -> None:
        """`read_all` gives outputs with one row for each image."""
        self._read_all = read_all
        self._waiting: deque[_Request] = deque()
        self._device_thread = ThreadPoolExecutor(1)
        self._most_pixels = _MOST_PIXELS

    def read(self, image: Tensor) -> Outputs:
        self._waiting.append(request := _Request(image))
        self._device_thread.submit(self._answer_all)
        return request.answer.result()

    def _next_batch(self) -> list[_Request]:
        first = self._waiting[0].image
        alike = [request for request in self._waiting.copy() if request.image.shape == first.shape]
        return alike[: max(self._most_pixels // first.numel(), 1)]

    def _answer_all(self) -> None:
        while self._waiting:
            batch = self._next_batch()
            try:
                outputs = self._read_all(torch.cat([request.image for request in batch]))
            except Exception as error:
                if len(batch) > 1 and is_out_of_memory(error):
                    self._most_pixels = len(batch) // 2 * batch[0].image.numel()
                    logging.getLogger(__name__).warning(
                        "The GPU ran out of memory, so batches were cut from %d images to %d.",
                        len(batch),
                        len(batch) // 2,
                    )
                    continue
                for request in batch:
                    request.answer.set_exception(error)
            else:
                for row, request in enumerate(batch):
                    request.answer.set_result({name: stacked[row] for name, stacked in outputs.items()})
            for request in batch:
                self._waiting.remove(request)
