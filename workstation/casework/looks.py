"""The quick looks taken on this account, so that a later score of the same pixels does not count as blind.

Only the pixels' hash, the box, the account and the time are kept: no name, picture or result.
"""

import hashlib
import logging
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import numpy as np

from workstation.casework.audit import system_account
from workstation.core.errors import WorkstationError
from workstation.core.image import to_grey
from workstation.core.maps import Box
from workstation.core.paths import user_folder
from workstation.core.progress import now

# Waiting for the disk after each look would hold up a folder of thousands.
_SCHEMA = """
PRAGMA synchronous = OFF;
CREATE TABLE IF NOT EXISTS looks (
    pixels TEXT, account TEXT, x INTEGER, y INTEGER, width INTEGER, height INTEGER, time TEXT,
    PRIMARY KEY (pixels, account, x, y, width, height)
) WITHOUT ROWID;
"""


def hash_of_pixels(pixels: np.ndarray) -> str:
    """The same for every lossless copy of an image, whatever its format, name or tags."""
    grey = np.ascontiguousarray(to_grey(pixels))
    digest = hashlib.sha256(repr(grey.shape).encode())
    digest.update(grey.data)
    return digest.hexdigest()


def _file() -> Path:
    return user_folder() / "quick-looks.sqlite"


@contextmanager
def _opened() -> Iterator[sqlite3.Connection]:
    user_folder().mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(_file(), timeout=30)) as connection, connection:
        connection.executescript(_SCHEMA)
        yield connection


def remember(pixels_sha256: str, box: Box) -> None:
    try:
        with _opened() as connection:
            row = pixels_sha256, system_account(), *box, now()
            connection.execute("INSERT OR IGNORE INTO looks VALUES (?, ?, ?, ?, ?, ?, ?)", row)
    except (OSError, sqlite3.Error):
        logging.getLogger(__name__).warning("This look cannot be noted in %s, so no case will know of it.", _file())


def first_look(pixels_sha256: str, box: Box) -> tuple[Box, str] | None:
    """The box and time of this account's first look at any part of `box`."""
    if not _file().exists():
        return None
    try:
        with _opened() as connection:
            query = "SELECT x, y, width, height, time FROM looks WHERE pixels = ? AND account = ? ORDER BY time"
            looks = [(Box(*seen), time) for *seen, time in connection.execute(query, (pixels_sha256, system_account()))]
    except (OSError, sqlite3.Error) as error:
        raise WorkstationError(f"The quick looks in {_file()} cannot be read. Mend or delete that file.") from error
    return next((look for look in looks if look[0].overlaps(box)), None)
