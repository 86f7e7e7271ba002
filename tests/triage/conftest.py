import json
import shutil
from pathlib import Path

import pytest

from tests.helpers import sample, written
from workstation.quality.library import shipped_model
from workstation.quality.model_file import read_model


@pytest.fixture
def chance_filter(tmp_path):
    """Its chance is the quality score as a share."""
    content = json.loads((Path(__file__).parent.parent / "stored/filter-format-2.json").read_text())
    content["model_sha256"] = read_model(shipped_model())[0].sha256
    content["hit_curve"]["rows"] = [[chance] * 3 for chance in (0, 0, 0.5, 1, 1)]
    content["terms"].pop()
    content["indicators"].pop()
    return written(tmp_path / "filter.json", json.dumps(content))


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "new").mkdir()
    shutil.copy(sample("powdered-mark"), tmp_path / "new/=powder.png")
    return tmp_path / "new"
