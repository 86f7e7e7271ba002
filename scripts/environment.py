"""Makes the checkout's virtual environment, and installs into it whenever pyproject.toml has changed."""

import hashlib
import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
_FOLDER = ROOT / ".venv"
PYTHON = str(_FOLDER / ("Scripts/python.exe" if os.name == "nt" else "bin/python"))


def prepare(extras: str = "") -> None:
    if sys.version_info < (3, 11):  # noqa: UP036 (this runs before anything is installed)
        sys.exit("Fingermark Workstation needs Python 3.11 or newer.")
    stamp, wanted = _FOLDER / f"installed{extras}", hashlib.sha256((ROOT / "pyproject.toml").read_bytes()).hexdigest()
    if stamp.exists() and stamp.read_text() == wanted:
        return
    print(f"Installing into {_FOLDER}. The first time, this takes some minutes.", file=sys.stderr)
    venv.create(_FOLDER, with_pip=True, symlinks=os.name != "nt")
    if subprocess.call([PYTHON, "-m", "pip", "install", "--editable", f"{ROOT}{extras}"], stdout=sys.stderr):
        sys.exit("The installation failed; pip's messages are above.")
    stamp.write_text(wanted)


def add_system_packages(*programs: str) -> None:
    """On Linux, what Qt lacks, and the Debian packages of any missing `programs` (given as program=package)."""
    if sys.platform != "linux":
        return
    sys.path.insert(0, str(ROOT))
    from workstation.cli.window import LINUX_LIBRARIES, X11_LIBRARIES, missing_packages

    pairs = (program.split("=") for program in programs)
    missing = missing_packages(LINUX_LIBRARIES | X11_LIBRARIES) + [
        name for tool, name in pairs if not shutil.which(tool)
    ]
    if missing and os.geteuid() == 0 and shutil.which("apt-get"):
        subprocess.call(["apt-get", "update", "-qq"], stdout=sys.stderr)
        subprocess.call(["apt-get", "install", "-y", "-qq", "fonts-dejavu-core", *missing], stdout=sys.stderr)
    elif missing:
        print(
            f"Some system packages are missing. On Debian or Ubuntu, run:\n  sudo apt-get install {' '.join(missing)}",
            file=sys.stderr,
        )
