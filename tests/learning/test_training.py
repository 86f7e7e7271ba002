import json
import re

import numpy as np
import pytest
import torch

import workstation
from tests.helpers import pdf_pages, sample, written
from trainer.lab import training
from trainer.lab.fitting import fit
from trainer.lab.labelled import Labelled
from trainer.lab.sources import Gathering, Sources
from trainer.watcher import Watcher
from workstation.core.settings import change_settings
from workstation.quality import library


@pytest.fixture(scope="module")
def harsh(fingers):
    """A lab that scores 20 points under the shipped model."""
    found = {path: workstation.assess(path, model=library.SHIPPED_NAME).quality for path in sorted(fingers.iterdir())}
    return {path: max(round(quality - 20), 1) for path, quality in found.items() if quality}


@pytest.fixture
def labels(harsh, tmp_path):
    rows = [f"{path.name},Ann,{score}" for path, score in harsh.items() if not path.name.startswith("008")]
    return written(
        tmp_path / "labels.csv", "\n".join(["image,examiner,score", *rows, "gone.png,Ann,50", "001_1.png,Bo,high"])
    )


def test_adapting_follows_a_harsh_lab_and_leaves_the_rest_alone(fingermark, labels, fingers, harsh, tmp_path):
    said = fingermark("train", "--labels", labels, "--images", fingers, "-o", model := tmp_path / "harsh").out
    assert all(
        words in said for words in ("no image has that name", "not a number", "7 subjects", "Marks that moved most")
    )
    errors = [
        abs(workstation.assess(path, model=model).quality - score)
        for path, score in harsh.items()
        if path.name.startswith("008")
    ]
    assert np.mean(errors) < 5
    before = workstation.assess(sample("powdered-mark"))
    after = workstation.assess(sample("powdered-mark"), model=model)
    assert np.array_equal(before.levels, after.levels) and before.minutiae == after.minutiae
    assert workstation.assess(np.zeros((99, 99)), model=model).quality is None
    assert library.active_name() == library.SHIPPED_NAME and not list(tmp_path.glob("*.checkpoints"))


def test_a_crashed_run_resumes_to_the_same_model(labels, fingers, tmp_path):
    class Crashing(Watcher):
        def epoch(self, number, *_):
            if number == 3:
                raise KeyboardInterrupt

    class Counting(Watcher):
        first_step = None

        def progress(self, title, done, _total):
            self.first_step = self.first_step or (title == "Training" and done)

    whole, broken = (
        training.TrainingJob(Sources([labels], images=fingers), tmp_path / name, epochs=6, name="same") for name in "ab"
    )
    training.train(whole, Watcher())
    with pytest.raises(KeyboardInterrupt):
        training.train(broken, Crashing())
    assert not broken.output.exists()
    training.train(broken, counting := Counting())
    assert counting.first_step > 3 and broken.output.read_bytes() == whole.output.read_bytes()


def test_full_training_and_the_papers_table_2(fingermark, labels, fingers, tmp_path):
    shared = "train", "--labels", labels, "--images", fingers, "-o", tmp_path / "model"
    said = fingermark(*shared, "--epochs", 3, "--cross-validate", 3).out
    assert "3-fold cross-validation" in said and "\nMOS " in said and "\nProbabilistic " in said
    fingermark(*shared, "--full", "--epochs", 1)
    before = workstation.assess(sample("powdered-mark"))
    after = workstation.assess(sample("powdered-mark"), model=tmp_path / "model")
    assert after.quality < before.quality and ((before.levels > 0) == (after.levels > 0)).mean() > 0.95


def test_the_papers_network_trains(fingermark, labels, fingers, tmp_path, monkeypatch):
    for module in ("workstation.quality.resnet", "trainer.lab.learners"):
        monkeypatch.setattr(f"{module}.SIDE", 64)  # for speed
    fingermark(
        "train", "--labels", labels, "--images", fingers, "--arch", "resnet34", "--epochs", 1, "-o", tmp_path / "model"
    )
    model = workstation.assess(sample("clear-print"), model=tmp_path / "model").model
    assert model.architecture == "resnet34" and "random weights" in model.data


@pytest.mark.parametrize("way", [("--cross-validate", 2), ("--full",), ("--arch", "resnet34")])
def test_training_keeps_its_tensors_on_the_gpu(gpu, way, fingermark, labels, fingers, tmp_path, monkeypatch):
    for module in ("workstation.quality.resnet", "trainer.lab.learners"):
        monkeypatch.setattr(f"{module}.SIDE", 64)
    monkeypatch.setattr(torch, "save", lambda *_: None)  # the stand-in's tensors cannot be stored
    fingermark("train", "--labels", labels, "--images", fingers, *way, "--epochs", 1, "-o", model := tmp_path / "model")
    on_gpu, on_cpu = (workstation.assess(sample("powdered-mark"), model=model, device=name) for name in (None, "cpu"))
    assert on_gpu.quality == pytest.approx(on_cpu.quality, abs=0.01)


def test_out_of_gpu_memory_training_goes_on_with_the_cpu(gpu, fingermark, labels, fingers, tmp_path, monkeypatch):
    def fit_or_run_out(run, *arguments):
        if run.device == gpu.DEVICE:
            raise torch.OutOfMemoryError("CUDA out of memory.")
        return fit(run, *arguments)

    monkeypatch.setattr(training, "fit", fit_or_run_out)
    said = fingermark("train", "--labels", labels, "--images", fingers, "--epochs", 1, "-o", tmp_path / "model").err
    assert (
        "began again on the CPU" in said and workstation.assess(sample("clear-print"), model=tmp_path / "model").quality
    )


def test_too_few_labels_are_refused(fingermark, fingers, tmp_path):
    few = written(tmp_path / "few.csv", "image,Ann\n001_1,50\n002_1,70\n")
    assert (
        "Too few labels: 2 usable"
        in fingermark("train", "--labels", few, "--images", fingers, "-o", tmp_path / "m", status=1).err
    )
    fingermark("train", "-o", tmp_path / "m", status=2)


def test_sources_join_as_graders_and_cases_give_blind_scores(fingermark, labels, fingers, match_log, case_path):
    for mark, score in ((1, 90), (1, 40)):
        fingermark("case", "score", case_path, mark, score, "--examiner", "Cy")
    fingermark("case", "reveal", case_path, 2, "--examiner", "Cy")
    fingermark("case", "score", case_path, 2, 10, "--examiner", "Cy")
    with Gathering(Sources([labels], [match_log], [case_path], fingers)) as gathering:
        labelled = Labelled(gathering.samples)
    assert labelled.graders == ["Ann", "Cy", "native (log.csv)"]
    assert [s.grades for s in labelled.samples if "Cy" in s.grades] == [{"Cy": (90, 1)}]
    assert gathering.unused["case: the score was not blind"] == 1 and len(set(labelled.groups)) == 9


def test_no_score_is_shown_of_a_mark_that_is_still_blind_to_this_examiner(fingermark, fingers, tmp_path):
    fingermark("case", "new", case := tmp_path / "case")
    fingermark("case", "add", case, *sorted(fingers.glob("00[1-5]_*")))
    for mark in range(1, 31):
        fingermark("case", "score", case, mark, 3 * mark, "--examiner", "Cy")
    call = "train", "--case", case, "-o", tmp_path / "model"
    change_settings(examiner="Di")
    assert re.search(r"Cy +30 +withheld\s*\n", fingermark(*call, "--preview").out)
    assert ".png" not in fingermark(*call, "--epochs", 1).out
    fingermark("case", "reveal", case, 7, "--examiner", "Di")
    assert re.search(r"Cy +30 +21.0 +0.0 +21.0 +21.0", fingermark(*call, "--preview").out)
    assert ".png" in fingermark(*call, "--epochs", 1, "--examiner", "cy").out.partition("Marks that moved most")[2]


def test_our_matcher_tells_mates_from_others(match_log):
    rows = np.genfromtxt(match_log, delimiter=",", names=True)
    assert (len(rows), rows["mated"].sum()) == (48 * 47 / 2, 8 * 15)
    assert rows["score"][rows["mated"] == 1].mean() > rows["score"][rows["mated"] == 0].max()


def test_validation_on_a_log_as_json_and_pdf(fingermark, fingers, match_log, tmp_path):
    fingermark(
        "validate", "--log", match_log, "--images", fingers, "--json", tmp_path / "v.json", "-o", tmp_path / "v.pdf"
    )
    [record] = json.loads((tmp_path / "v.json").read_text())
    methods = record["matchers"]["native"]["methods"]
    assert record["images"] == 48 and list(methods) == ["Model", "NFIQ 2", "Minutia count"]
    assert 0.2 < methods["Model"]["spearman"]["low"] < methods["Model"]["spearman"]["high"]
    text = " ".join(pdf_pages(tmp_path / "v.pdf"))
    assert "Error versus discard" in text and "Hits lost" in text and record["model"]["sha256"] in text
