import hashlib
import json
import shutil

import cv2
import numpy as np
import pytest
import safetensors.numpy

import workstation
from tests.helpers import pdf_pages, sample, save, written
from trainer.lab.comparison import conclude
from trainer.lab.examiners import BlindScores
from trainer.lab.labelled import Labelled
from trainer.lab.sources import Sample
from workstation.cli.main import main
from workstation.core.settings import change_settings
from workstation.quality import library, model_file
from workstation.quality.validations import NOT_VALIDATED

LENIENT = "--min-rank-agreement", 0, "--max-error", 99


def table(path, scores):
    rows = [f"{image},Ann,{score},{number}" for number, (image, score) in enumerate(scores.items())]
    return written(path, "\n".join(["image,examiner,score,subject", *rows]))


@pytest.fixture(scope="module")
def lab(fingers, tmp_path_factory):
    """A harsh lab's folder: `model` was made from `trained.csv`, and `other.csv` names other fingers."""
    folder = shutil.copytree(fingers, tmp_path_factory.mktemp("lab") / "marks")
    found = {
        path.name: workstation.assess(path, model=library.SHIPPED_NAME).quality for path in sorted(folder.iterdir())
    }
    scores = {name: max(round((quality or 0) - 25), 1) for name, quality in found.items()}
    table(folder / "trained.csv", {name: score for name, score in scores.items() if name < "005" and found[name]})
    table(folder / "other.csv", {name: score for name, score in scores.items() if name > "005"})
    assert main(["train", f"--labels={folder / 'trained.csv'}", "--epochs=20", f"--output={folder / 'model'}"]) == 0
    return folder


def validated(fingermark, model, labels, *more):
    [record] = fingermark("validate", "--model", model, "--labels", labels, "--json", "-", *more).records
    return record


def names_in(labels):
    return [line.partition(",")[0] for line in labels.read_text().splitlines()[1:]]


def test_training_images_are_left_out_however_they_were_copied(fingermark, lab, tmp_path):
    trained, other = names_in(lab / "trained.csv"), names_in(lab / "other.csv")[:6]
    shutil.copy(lab / trained[0], tmp_path / "renamed.png")
    save(tmp_path / "resaved.tif", cv2.imread(str(lab / trained[1])), compression="tiff_lzw")
    save(tmp_path / "cut.png", cv2.imread(str(lab / trained[2]), 0)[61:300, 45:290])
    for name in other:
        shutil.copy(lab / name, tmp_path)
    copies = ["cut.png", "renamed.png", "resaved.tif"]
    labels = table(tmp_path / "labels.csv", {name: 20 + 7 * n for n, name in enumerate([*copies, *other])})
    record = validated(fingermark, lab / "model", labels)
    assert (record["used_in_training"], record["images"]) == (copies, 6)
    assert record["verdict"] == "cannot tell" and not record["validation"]["passed"]
    said = fingermark("validate", "--model", lab / "model", "--labels", lab / "trained.csv", status=1).err
    assert f"{len(trained)} of these were used to make this model" in said


def test_a_model_trained_on_from_another_knows_the_images_of_both(fingermark, lab, tmp_path):
    fingermark("models", "activate", lab / "model")
    call = "train", "--from", lab / "model", "--epochs", 1, "-o", tmp_path / "second"
    said = fingermark(*call, "--labels", lab / "trained.csv").out
    assert "Cannot tell" in said and "was used to make an earlier model" in said
    fingermark(*call, "--labels", lab / "other.csv")
    said = fingermark("validate", "--model", tmp_path / "second", "--labels", lab / "trained.csv", status=1).err
    assert "were used to make this model" in said


def test_not_validated_stands_in_reports_until_a_pass_is_attached(fingermark, lab, tmp_path):
    def report():
        fingermark("report", sample("clear-print"), "-o", tmp_path / "report.pdf")
        return " ".join(pdf_pages(tmp_path / "report.pdf"))

    assert NOT_VALIDATED in fingermark("models", "activate", lab / "model", "--reason", "Our own scale").out
    assert library.activations()[-1]["reason"] == "Our own scale"
    call = "validate", "--labels", lab / "other.csv", "--json", tmp_path / "v.json", "-o", tmp_path / "v.pdf"
    fingermark(*call, "--max-error", 0, "--attach")
    assert "Result FAIL" in pdf_pages(tmp_path / "v.pdf")[0]
    assert f"{NOT_VALIDATED} It failed a validation" in report()

    said = fingermark(*call, *LENIENT, "--lab", "North <lab>", "--operator", "Di").out
    assert said.splitlines()[1].startswith("Better than the shipped model: on 24 images")
    first_page = pdf_pages(tmp_path / "v.pdf")[0]
    for words in ("Result PASS", "North <lab>", "at most 99 points", "Operator's signature Di", "1, of which 1 failed"):
        assert words in first_page
    assert NOT_VALIDATED in report()
    fingermark("models", "attach", tmp_path / "v.json")
    assert NOT_VALIDATED not in report() and "on 24 images (Di, North <lab>)" in report()
    listed = {one["name"]: one for one in fingermark("models", "list", "--json", "-").records}
    assert listed["model"]["validated"] and not listed[library.SHIPPED_NAME]["validated"]
    assert listed["model"]["sha256"] == hashlib.sha256((lab / "model").read_bytes()).hexdigest()


@pytest.mark.parametrize("text", ["", "[]", '[{"model": {}}]', '[{"validation": {"model_sha256": "../x"}}]', "[3]"])
def test_only_a_validation_can_be_attached(fingermark, tmp_path, text):
    assert "not the JSON result" in fingermark("models", "attach", written(tmp_path / "v.json", text), status=1).err


def as_format_1(model, path):
    """The same weights as release 0.1.0 would have written them."""
    stored = model_file.read_model(model)
    fields = "name", "version", "architecture", "basis", "data", "cam_target"
    described = {"limits": "It reflects those labels.", **{name: getattr(stored.info, name) for name in fields}}
    header = {"format": 1, "model": described, "content_sha256": model_file._checksum(described, stored.weights)}
    return written(path, safetensors.numpy.save(stored.weights, {"fingermark": json.dumps(header)}))


def test_a_model_of_format_1_is_said_not_to_record_its_images(fingermark, lab, tmp_path):
    fingermark(
        "train", "--labels", lab / "trained.csv", "--from", library.FIRST_NAME, "--epochs", 1, "-o", tmp_path / "new"
    )
    old = as_format_1(tmp_path / "new", tmp_path / "old")
    assert NOT_VALIDATED in fingermark("models", "activate", old).out
    outcome = fingermark("validate", "--labels", lab / "other.csv", *LENIENT, "--attach")
    assert "does not record which images it was trained on" in outcome.err
    assert "nothing confirms that those were other marks" in outcome.err


def scored(scores, withheld=()):
    """Each mark's blind scores by examiner."""
    samples = [Sample(str(n), n, "", None, None, set(), is_withheld=n in withheld) for n in range(len(scores))]
    for one, given in zip(samples, scores, strict=True):
        one.blind_scores, one.grades = given, {name: (score, 1) for name, score in given.items()}
    return Labelled(samples)


def test_the_conclusion_is_better_or_worse_only_beyond_chance():
    rng, true = np.random.default_rng(0), np.linspace(25, 75, 40)
    labelled = scored([{"Ann": score} for score in true])
    errors = rng.normal(0, 3, 40)
    near, also_near = true + errors, true + rng.permutation(errors)

    def sentence(own, other, rows=range(40)):
        return conclude(own[rows], other[rows], "it", labelled.rows(rows), by_error_too=True)[1]

    assert sentence(near, near + 20).startswith("Better than it: on 40 images, its scores are closer")
    assert sentence(near + 20, near).startswith("Worse than it")
    assert "could be chance" in sentence(near, also_near)
    assert "at least 8 subjects" in sentence(near, near + 20, range(7))
    assert sentence(true + rng.normal(0, 9, 40), true + 20).startswith("Cannot tell")


def test_examiners_agreement_gives_the_textbook_alpha():
    rows = ["123321412   ", "1233224125 3", " 3332342251 ", "12332441251 "]  # Krippendorff's own worked example
    marks = [{name: int(row[n]) for name, row in zip("ABCD", rows, strict=True) if row[n] != " "} for n in range(12)]
    measured = BlindScores.among(scored(marks), np.full(12, 3.0)).measure()
    assert measured["shared_marks"] == 11 and measured["overall"]["alpha"]["value"] == pytest.approx(0.849, abs=0.001)


def test_examiners_agreement_and_statistics_give_no_withheld_score_away():
    labelled = scored([{"Ann": 40, "Bo": 30}, {"Ann": 60, "Bo": 54}, {"Bo": 99}], withheld=[2])
    measured = BlindScores.among(labelled, np.array([45.0, 65, 1])).measure()
    assert measured["overall"]["between_examiners"]["value"] == 8
    assert measured["each"]["Bo"]["model"] == {"marks": 2, "lean": -13, "gap": 13, "spearman": None}
    assert labelled.measurable.tolist() == [0, 1]


def test_agreement_in_a_case_is_from_blind_scores_of_marks_that_are_open_to_you(fingermark, fingers, tmp_path):
    fingermark("case", "new", case := tmp_path / "case")
    fingermark("case", "add", case, *sorted(fingers.glob("001_*")))
    for mark in range(1, 7):
        fingermark("case", "score", case, mark, 10 * mark, "--examiner", "Ann")
        fingermark("case", "score", case, mark, 10 * mark + 4, "--examiner", "Bo")
    fingermark("case", "score", case, 1, 95, "--examiner", "Bo")
    call = "validate", "--case", case, "--with-unblind", "--json", "-", "-o", tmp_path / "v.pdf"
    change_settings(examiner="Di")
    assert fingermark(*call).records[0]["examiners"] is None
    assert "Each examiner" not in " ".join(pdf_pages(tmp_path / "v.pdf"))
    [record] = fingermark(*call, "--examiner", "Ann").records
    assert record["examiners"]["each"]["Bo"]["colleagues"] == {"marks": 6, "lean": 4, "gap": 4, "spearman": 1}
