"""The active filter, and applying a filter with the model that it names."""

from functools import lru_cache
from pathlib import Path

from workstation.core.assessment import Assessment
from workstation.core.files import write_whole
from workstation.core.image import MarkImage
from workstation.core.paths import user_folder
from workstation.core.scale import Scale
from workstation.core.settings import change_settings, load_settings
from workstation.pfqa.filter import Filter, Verdict, read_filter
from workstation.pfqa.measuring import measure_image
from workstation.pfqa.network_outputs import network_outputs
from workstation.quality import engine
from workstation.quality.library import find_by_hash

model_of = lru_cache(maxsize=8)(find_by_hash)
_read_once = lru_cache(maxsize=8)(read_filter)  # a kept file is named by its content


def kept_filter(sha256: str) -> Filter:
    return _read_once(user_folder() / "filters" / f"{sha256}.json")


def active_filter() -> Filter | None:
    sha256 = load_settings().filter
    return kept_filter(sha256) if sha256 else None


def activate_filter(path: Path | None) -> None:
    """A copy is kept, so that the file can be moved. None switches filtering off."""
    sha256 = ""
    if path:
        chosen = read_filter(path)
        find_by_hash(chosen.model_name, chosen.model_sha256)
        sha256 = chosen.sha256
        write_whole(user_folder() / "filters" / f"{sha256}.json", path.read_bytes(), make_folder=True)
    change_settings(filter=sha256)


def judge_without_image(fitted: Filter, assessment: Assessment) -> Verdict | None:
    """None where the filter reads the pixels too, or runs another model."""
    if fitted.reads_pixels or assessment.model.sha256 != fitted.model_sha256:
        return None
    return fitted.verdict(network_outputs(assessment))


def judge(fitted: Filter, image: MarkImage, scale: Scale | None, known: Assessment | None = None) -> Verdict:
    """The network is spared if the image's `known` assessment is by the filter's own model."""
    assessment = known
    if not assessment or assessment.model.sha256 != fitted.model_sha256:
        assessment = engine.assess(model_of(fitted.model_name, fitted.model_sha256), image, scale)
    return judge_without_image(fitted, assessment) or fitted.verdict(measure_image(image, assessment)[0])
