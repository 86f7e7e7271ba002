"""An image inside a biometric record, which gives its size, coding and resolution."""

from dataclasses import dataclass, field
from typing import Literal

import imagecodecs
import numpy as np

from workstation.core.errors import UnreadableFileError
from workstation.core.image import check_size
from workstation.formats.an2k.records import Record
from workstation.formats.resolution import Ppi

# "file" is an image file of any kind. In "ink" and "fax" each pixel is one bit, which is set where it is black.
Coding = Literal["file", "samples", "ink", "fax"]
LATENT_IMPRESSION_TYPES = range(4, 8)
# The fingers that each slap shows, by the position codes of ANSI/NIST-ITL.
FINGERS_OF_SLAP = {11: {1}, 12: {6}, 13: {2, 3, 4, 5}, 14: {7, 8, 9, 10}, 15: {1, 6}}


@dataclass(frozen=True)
class Impression:
    """What a record says of its image. `position` is ANSI/NIST's: 1 to 10 a finger, 11 to 15 a slap, 0 unknown."""

    position: int = 0
    is_latent: bool = False


@dataclass(frozen=True)
class EmbeddedImage:
    """`problem` says why it cannot be read. A resolution that `is_assumed` yields to the image file's own."""

    data: bytes = b""
    coding: Coding = "file"
    size: tuple[int, int] = (0, 0)
    bits: int = 8
    ppi: Ppi | None = None
    is_assumed: bool = False
    minutia_records: list[Record] = field(default_factory=list)
    impression: Impression = Impression()
    problem: str = ""

    def bare_pixels(self) -> np.ndarray:
        """Of an image that is not a file of its own."""
        width, height = self.size
        check_size(width, height)
        if self.coding == "fax":
            try:
                return np.where(imagecodecs.ccittfax4_decode(self.data, height, width), np.uint8(0), np.uint8(255))
            except (RuntimeError, ValueError) as error:
                raise UnreadableFileError("The fax-coded image is damaged or cut off.") from error
        if not 1 <= self.bits <= 16 and self.bits not in (24, 48):
            raise UnreadableFileError(f"Uncompressed images of {self.bits} bits a pixel are not supported.")
        samples = self._samples(width, height)
        if self.bits < 8:
            samples = np.minimum(samples, 2**self.bits - 1) * np.uint8(255 // (2**self.bits - 1))
        return ~samples if self.coding == "ink" else samples

    def _samples(self, width: int, height: int) -> np.ndarray:
        """The length tells whether they fill whole bytes, or are packed by the row or throughout."""
        shape = (height, width, 3) if self.bits >= 24 else (height, width)
        sample = np.dtype(np.uint8 if self.bits <= 8 or self.bits == 24 else np.uint16)
        needed = int(np.prod(shape)) * sample.itemsize
        if len(self.data) == needed:
            return np.frombuffer(self.data, sample.newbyteorder(">")).reshape(shape).astype(sample)
        if self.bits % 8:
            for run, runs in ((width, height), (width * height, 1)):
                if len(self.data) == (run * self.bits + 7) // 8 * runs:
                    return imagecodecs.packints_decode(self.data, sample, self.bits, runlen=run).reshape(shape)
        raise UnreadableFileError(
            f"The image should have {needed} bytes for {width} × {height} pixels, but has {len(self.data)}."
        )


@dataclass(frozen=True)
class EmbeddedImages:
    """`remark` says what else the file holds, which is not read."""

    images: list[EmbeddedImage]
    remark: str = ""
