"""The commands, each as a whole process, as a user runs it."""

import itertools
import json
import shutil
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from skimage.feature import graycomatrix, graycoprops

from benchmarks.timing import Inputs, Row, Usage, beside, command, nfiq2_on_folder, once, python, seconds
from workstation.core.threads import core_count
from workstation.pfqa import texture


def start(inputs: Inputs) -> Iterator[Row]:
    yield beside("Command: --help", seconds(lambda: command("--help"), 3))
    own = seconds(lambda: command("assess", inputs.marks(1)), 3)
    theirs = seconds(lambda: python("import torch"), 3)
    yield beside("Command: start to first result", own, "importing torch alone", theirs)


def folder(inputs: Inputs) -> Iterator[Row]:
    def assess(count: int) -> Usage:
        return command("assess", inputs.marks(count), "--json", inputs.folder / "results.json")

    yield "Command: a folder of 100 marks", str(assess(100)), ""
    own, theirs = assess(1000), nfiq2_on_folder(inputs.marks(1000))
    work, _, ratio = beside(f"Command: a folder of 1,000 marks, {core_count()} cores", own.seconds, "NFIQ 2", theirs)
    yield work, str(own), ratio
    if inputs.times > 1:
        yield f"Command: a folder of {1000 * inputs.times:,} marks", str(assess(1000 * inputs.times)), ""


def card(inputs: Inputs) -> Iterator[Row]:
    usage = command("assess", inputs.card, "--json", output := inputs.folder / "card.json")
    yield (
        f"Command: 100 megapixels of 16 bits ({len(json.loads(output.read_text())[0]['regions'])} of 12 marks found)",
        str(usage),
        "",
    )


def report(inputs: Inputs) -> Iterator[Row]:
    count, case = 100 * inputs.times, inputs.folder / "report.fmcase"
    command("case", "new", case, "--not-blind")
    yield f"Command: add {count} marks to a case", str(command("case", "add", case, inputs.marks(count))), ""
    for state in ("not yet assessed", "stored"):
        yield (
            f"Command: report on {count} marks, {state}",
            str(command("report", case, "-o", inputs.folder / "report.pdf")),
            "",
        )
    yield (
        f"Command: export {count} marks as CSV",
        str(command("export", case, "--format", "csv", "-o", inputs.folder / "scores.csv")),
        "",
    )
    yield "Command: verify that case", str(command("case", "verify", case)), ""


def _write_log(path: Path, probes: int, references: int) -> Path:
    rng = np.random.default_rng(0)
    with path.open("w") as file:
        file.write("probe,reference,score\n")
        for probe in range(probes):
            others = (probe + 1 + np.arange(references)) % probes
            scores = rng.gamma(2, 3, references) + 30 * rng.random() * (others // 5 == probe // 5)
            file.writelines(
                f"{probe // 5}_{probe},{other // 5}_{other},{score:.4f}\n"
                for other, score in zip(others.tolist(), scores.tolist(), strict=True)
            )
    return path


def learning(inputs: Inputs) -> Iterator[Row]:
    count, labels = 200 * inputs.times, inputs.folder / "labels.csv"
    rows = (f"{number % 10}_{number},{90 - number * 37 % 180 // 3}\n" for number in range(count))
    labels.write_text("image,score\n" + "".join(rows))
    shared = "--labels", labels, "--images", inputs.marks(count)
    yield (
        f"Command: adapt the model to {count} marks",
        str(command("train", *shared, "-o", inputs.folder / "model")),
        "",
    )
    yield f"Command: validate on {count} marks", str(command("validate", *shared)), ""
    script = (
        "import pathlib, sys, workstation.formats.match_logs.log as log; log.read_match_log(pathlib.Path(sys.argv[1]))"
    )
    yield (
        "API: read a log of ten million rows and 100,000 samples",
        str(python(script, _write_log(inputs.folder / "long.csv", 100_000, 100))),
        "",
    )


def _block_by_block(lines: np.ndarray) -> None:
    """The eight statistics that scikit-image has, of our nineteen."""
    for top, left in itertools.product(*(range(0, side - texture.BLOCK + 1, texture.STEP) for side in lines.shape)):
        matrices = graycomatrix(
            lines[top : top + texture.BLOCK, left : left + texture.BLOCK],
            [1, 2, 3, 4],
            np.arange(4) * np.pi / 4,
            2,
            True,
            True,
        )
        for name in ("ASM", "contrast", "correlation", "homogeneity", "dissimilarity", "mean", "variance", "entropy"):
            graycoprops(matrices, name)


def filtering(inputs: Inputs) -> Iterator[Row]:
    grey = inputs.mark(0)
    theirs = once(lambda: _block_by_block(texture.skeleton(grey.astype(np.float32)).astype(np.uint8)))
    yield beside(
        "API: 304 attributes, 512 × 512", seconds(lambda: texture.texture_quality(grey)), "scikit-image", theirs
    )
    count, images = 500 * inputs.times, inputs.folder / "filtered"
    images.mkdir()
    for number, path in enumerate(sorted(inputs.marks(count).iterdir())):
        shutil.copy(path, images / f"{number // 5}_{number}.png")
    usage = command(
        "pfqa",
        "fit",
        "--log",
        _write_log(inputs.folder / "log.csv", count, 250),
        "--images",
        images,
        "-o",
        inputs.folder / "filter",
    )
    yield f"Command: fit a filter to {count} images and {count * 250:,} pairs", str(usage), ""
    yield f"Command: apply it to {count} images", str(command("pfqa", "apply", inputs.folder / "filter", images)), ""
