"""The active filter, and applying a filter with the model that it names."""

from functools import lru_cache
from pathlib import Path

from workstation.core.files import write_whole
from workstation.core.image import MarkImage
from workstation.core.paths import user_folder
from workstation.core.scale import Scale
from workstation.core.settings import change_settings
from workstation.pfqa.filter import Filter, Verdict, read_filter
from workstation.pfqa.measuring import measure_image
from workstation.quality import engine
from workstation.quality.library import find_by_hash

model_of = lru_cache(maxsize=8)(find_by_hash)


def kept_filter(sha256: str) -> Filter:
    return read_filter(user_folder() / "filters" / f"{sha256}.json")


def activate_filter(path: Path | None) -> None:
    """A copy is kept, so that the file can be moved. None switches filtering off."""
    sha256 = ""
    if path:
        chosen = read_filter(path)
        find_by_hash(chosen.model_name, chosen.model_sha256)
        sha256 = chosen.sha256
        write_whole(user_folder() / "filters" / f"{sha256}.json", path.read_bytes(), make_folder=True)
    change_settings(filter=sha256)


def judge(fitted: Filter, image: MarkImage, scale: Scale | None) -> Verdict:
    assessment = engine.assess(model_of(fitted.model_name, fitted.model_sha256), image, scale)
    return fitted.verdict(measure_image(image, assessment)[0])
