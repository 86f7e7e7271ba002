"""What a TIFF file's tags say of its pages."""

import io
from typing import Any

from workstation.formats import resolution


def opened(data: bytes) -> Any:
    import tifffile

    return tifffile.TiffFile(io.BytesIO(data))


def family_of(page: Any) -> list[Any]:
    """A page, and the images that hang from it."""
    return [page, *(other.aspage() for other in page.pages or ())]


def is_cut_off(page: Any) -> bool:
    ends = map(sum, zip(page.dataoffsets, page.databytecounts, strict=False))
    return max(ends, default=0) > page.parent.filehandle.size


def resolution_of(data: bytes, page: Any) -> resolution.Resolution:
    def stored(name: str) -> bytes:
        tag = page.tags.get(name)
        return data[tag.valueoffset : tag.valueoffset + tag.valuebytecount] if tag else b""

    tags = {tag.code: tag.value for tag in page.tags if "Resolution" in tag.name}
    if calibrated := resolution.from_description(page.parent.pages.first.description, tags):
        return resolution.Resolution(calibrated)
    copies = resolution.from_photoshop(stored("ImageResources")), resolution.from_xmp(stored("XMP"))
    return resolution.choose({"header": resolution.from_tags(tags)}, *copies)
