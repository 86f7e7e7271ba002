"""Builds one folder with a windowed and a console program. It is CUDA or CPU according to the torch installed."""

import sys
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path

import torch
from packaging.requirements import Requirement
from PyInstaller.building.api import COLLECT, EXE, PYZ
from PyInstaller.building.build_main import Analysis
from PyInstaller.building.osx import BUNDLE
from PyInstaller.config import CONF
from PyInstaller.utils.hooks import collect_data_files, collect_dynamic_libs, collect_submodules

ROOT = Path(CONF["specpath"])
sys.path.insert(0, str(ROOT))

from workstation import __version__  # noqa: E402

TITLE = "Fingermark Workstation"
FOLDER = f"fingermark-{__version__}-{'cuda' if torch.version.cuda else 'cpu'}"
ICON = str(ROOT / "resources" / "icon.png")
EXCLUDED = ["PyQt5", "PyQt6", "PySide2", "readline", "tkinter", "keras", "pyfing", "pandas", "triton", "mypy", "pytest"]
# Their libraries are not imported, so PyInstaller misses them. NIST's tools are built in only if they are installed.
LOADED_BY_PATH = [name for name in ("nbis", "torchvision") if find_spec(name)]
IMPORTED_BY_NAME = ("workstation.cli", "anyascii", "imagecodecs", "rawpy")
LIBRARY_PATTERNS = ["*.so", "*.pyd", "*.dll", "*.dylib"]
GPL_ONLY = ("virtualkeyboard", "libreadline")


def licence_files(name: str, seen: set[str]) -> list[tuple[str, str]]:
    """Of a distribution and of all that it needs."""
    try:
        distribution = metadata.distribution(name)
    except metadata.PackageNotFoundError:
        return []
    if distribution.name in seen:
        return []
    seen.add(distribution.name)
    found = [
        (str(file.locate()), f"licences/{distribution.name}/{file.parent.name}")
        for file in distribution.files or ()
        if any(word in file.name.upper() for word in ("LICEN", "COPYING", "NOTICE", "METADATA")) and ".py" not in file.name
        if Path(file.locate()).is_file()
    ]
    for need in map(Requirement, distribution.requires or ()):
        if not need.marker or need.marker.evaluate({"extra": "nist" if name == "fingermark-workstation" else ""}):
            found += licence_files(need.name, seen)
    return found


def windows_version():
    if sys.platform != "win32":
        return None
    from PyInstaller.utils.win32 import versioninfo as info

    numbers = (*map(int, __version__.split(".")), 0)
    names = {"ProductName": TITLE, "FileDescription": TITLE, "ProductVersion": __version__, "FileVersion": __version__}
    table = info.StringTable("040904B0", [info.StringStruct(*pair) for pair in names.items()])
    parts = [info.StringFileInfo([table]), info.VarFileInfo([info.VarStruct("Translation", [1033, 1200])])]
    return info.VSVersionInfo(info.FixedFileInfo(numbers, numbers), parts)


analysis = Analysis(
    [str(ROOT / "workstation" / "__main__.py")],
    pathex=[str(ROOT)],
    binaries=[library for name in LOADED_BY_PATH for library in collect_dynamic_libs(name, None, LIBRARY_PATTERNS)],
    datas=[
        (str(ROOT / "resources"), "workstation/resources"),
        *collect_data_files("anyascii"),
        *licence_files("fingermark-workstation", set()),
    ],
    hiddenimports=[*(module for name in IMPORTED_BY_NAME for module in collect_submodules(name)), "_wsq", "_pi_heif"],
    excludes=EXCLUDED,
    hooksconfig={"matplotlib": {"backends": "Agg"}},
)
archive = PYZ(analysis.pure)
programs = [
    EXE(archive, analysis.scripts, exclude_binaries=True, name=name, console=console, icon=ICON, version=windows_version())
    for name, console in (("fingermark", True), ("fingermark-workstation", False))
]
contents = [entry for entry in analysis.binaries + analysis.datas if not any(word in entry[0].lower() for word in GPL_ONLY)]
folder = COLLECT(*programs, contents, name=FOLDER)
if sys.platform == "darwin":
    launcher = {"CFBundleExecutable": "fingermark-workstation", "LSBackgroundOnly": False}
    BUNDLE(folder, name=f"{TITLE}.app", icon=ICON, version=__version__, info_plist=launcher)
