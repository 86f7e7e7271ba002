"""The marker segments of which JPEG and WSQ files are made."""

import re
from collections.abc import Iterator
from typing import NamedTuple

# Anything else after FF is coded data, or a marker that has no segment.
_MARKER = re.compile(rb"\xff[\xa1-\xcf\xd9-\xfe]")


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
