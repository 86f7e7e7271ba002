"""The command line. A command's module is imported when it is first named, so that `--help` is quick."""

import importlib.util
from types import ModuleType
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from workstation.cli import (  # noqa: F401
        analyses,
        batches,
        case_listings,
        cases,
        known_prints,
        learning,
        models,
        outputs,
        searching,
        triaging,
        window,
    )
else:

    def __getattr__(name: str) -> ModuleType:
        if not importlib.util.find_spec(f"{__name__}.{name}"):
            raise AttributeError(name)
        return importlib.import_module(f"{__name__}.{name}")
