"""`fingermark open`."""

import ctypes
import os
import sys
from argparse import Namespace

from workstation.core.errors import WorkstationError

# Qt aborts the process if one of these is missing, so they are looked for first. Each has its Debian package.
LINUX_LIBRARIES = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libfontconfig.so.1": "libfontconfig1",
    "libdbus-1.so.3": "libdbus-1-3",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libxkbcommon.so.0": "libxkbcommon0",
}
X11_LIBRARIES = {
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
}


def missing_packages(libraries: dict[str, str]) -> list[str]:
    missing = []
    for library, package in libraries.items():
        try:
            ctypes.CDLL(library)
        except OSError:
            missing.append(package)
    return missing


def _check_linux() -> None:
    platform = os.environ.get("QT_QPA_PLATFORM", "")
    on_x11 = platform == "xcb" or not (platform or os.environ.get("WAYLAND_DISPLAY"))
    if missing := missing_packages(LINUX_LIBRARIES | (X11_LIBRARIES if on_x11 else {})):
        raise WorkstationError(
            "Qt needs libraries that this system lacks. On Debian or Ubuntu,"
            f" run:\n  sudo apt-get install {' '.join(missing)}"
        )
    if on_x11 and not os.environ.get("DISPLAY"):
        raise WorkstationError("There is no display to open the window on. See 'fingermark --help' for the commands.")


def open_window(options: Namespace) -> int:
    if sys.platform == "linux":
        _check_linux()
    from workstation.gui.application import run

    return run(options.paths)
