"""Where the program's own files, and the user's, are kept."""

import os
from pathlib import Path

import platformdirs

_PACKAGE = Path(__file__).parent.parent


def resource(*parts: str) -> Path:
    """Installing moves resources/ into the package; in a checkout it stands beside it."""
    installed = _PACKAGE / "resources"
    return (installed if installed.is_dir() else _PACKAGE.parent / "resources").joinpath(*parts)


def user_folder() -> Path:
    return Path(os.environ.get("FINGERMARK_HOME") or platformdirs.user_data_dir("fingermark-workstation", False))
