"""Compares this installation with the shipped model's expected results, and its maps with Captum's."""

import json
import platform
from typing import Any

import numpy as np
import torch

from workstation import __version__
from workstation.core.findings import Findings, Table
from workstation.core.image import MarkImage
from workstation.core.paths import resource
from workstation.core.progress import now
from workstation.formats.images import ImageFile
from workstation.quality.assess import assess_image
from workstation.quality.attribution import captum_cams, grad_cams
from workstation.quality.devices import describe_device
from workstation.quality.library import shipped_model
from workstation.quality.model import Model, load_model
from workstation.quality.native import CELL_WEIGHT, NativeNetwork, cell_features
from workstation.quality.ridge_field import network_input

_EXPECTED = resource("models", "expected-results.json")
_TOLERANCES = {"quality": 0.5, "sd": 0.5, "minutiae": 2, "regions": 0, "ridge area (mm²)": 3, "mean level": 0.05}
_CAM_TOLERANCE = 1e-3


def _results(model: Model) -> dict[str, dict[str, float]]:
    results = {}
    for path in sorted(resource("samples").glob("*.png")):
        found = assess_image(model, ImageFile.open(path).image())
        summary, area = found.summary, np.array(found.area_mm2)
        score = (summary.mean, summary.sd) if summary else (0, 0)
        values = *score, len(found.minutiae), len(found.regions), area.sum(), area @ np.arange(1, 6) / (area.sum() or 1)
        results[path.name] = {name: round(float(value), 3) for name, value in zip(_TOLERANCES, values, strict=True)}
    return results


def write_expected_results() -> None:
    model = load_model(shipped_model(), "cpu")
    _EXPECTED.write_text(json.dumps({"model_sha256": model.info.sha256, "samples": _results(model)}, indent=1) + "\n")


def difference_from_captum(model: Model, grey: np.ndarray) -> float:
    """The largest difference over all 100 maps, as a share of their peak."""
    network, image = model.network, network_input(grey).to(model.device)
    assert isinstance(network, NativeNetwork)
    with torch.no_grad():
        reading = network.reader(image)
        area = (reading.ridge_logit > 0).float()
        cells = (network.evidence(cell_features(reading)) * area[:, 0, ..., None]).flatten(0, 2)
        _, closed_form = grad_cams(network.head, cells, CELL_WEIGHT, model.info.cam_target)
    expected = captum_cams(network, network.target_layer, (image.requires_grad_(), area), model.info.cam_target)
    return float((closed_form - expected).abs().max() / expected.max())


def selftest(device: str | None) -> tuple[bool, Findings]:
    model = load_model(shipped_model(), device)
    expected: dict[str, Any] = json.loads(_EXPECTED.read_bytes())
    found = _results(model)
    blank = assess_image(model, MarkImage(np.full((256, 256), 200, np.uint8))).status
    checks = [
        (
            "Model SHA-256",
            expected["model_sha256"][:16],
            model.info.sha256[:16],
            expected["model_sha256"] == model.info.sha256,
        ),
        ("A blank image", "no_ridge_detail", blank, blank == "no_ridge_detail"),
    ]
    for sample, figures in expected["samples"].items():
        for name, value in figures.items():
            own = found.get(sample, {}).get(name, np.nan)
            checks.append(
                (
                    f"{sample}: {name}",
                    f"{value:g} ± {_TOLERANCES[name]:g}",
                    f"{own:g}",
                    abs(own - value) <= _TOLERANCES[name],
                )
            )
    difference = difference_from_captum(
        model, ImageFile.open(resource("samples", "clear-print.png")).image().pixels[160:352, 160:352]
    )
    checks.append(
        (
            "100 maps against Captum's Grad-CAM",
            f"under {_CAM_TOLERANCE:g}",
            f"{difference:.1e}",
            difference < _CAM_TOLERANCE,
        )
    )
    passed = all(check[3] for check in checks)
    notes = [
        (
            f"Fingermark Workstation {__version__}, torch {torch.__version__}, {platform.platform()},"
            f" {describe_device(model.device)}, {now()}."
        ),
        f"Model {model.info.name} {model.info.version}, SHA-256 {model.info.sha256}.",
    ]
    rows = [[*check[:3], "pass" if check[3] else "FAIL"] for check in checks]
    return passed, Findings(
        f"Self-test {'passed' if passed else 'FAILED'}",
        notes,
        [Table("Checks", ["Check", "Expected", "Found", "Result"], rows)],
    )
