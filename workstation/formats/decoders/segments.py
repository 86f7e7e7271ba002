"""The marker segments of which JPEG and WSQ files are made."""

import re
from collections.abc import Iterator
from typing import NamedTuple

# In coded data FF is followed by 00 or a restart marker.
_MARKER = re.compile(rb"\xff[^\x00\xff\xd0-\xd7]")


class Segment(NamedTuple):
    marker: int
    start: int
    body: bytes


def segments(data: bytes, last: int) -> Iterator[Segment]:
    """Up to and including the first with the marker `last`."""
    position = 2
    while found := _MARKER.search(data, position):
        marker = found[0][1]
        position = found.end() + int.from_bytes(data[found.end() : found.end() + 2])
        yield Segment(marker, found.start(), data[found.end() + 2 : position])
        if marker == last:
            return
