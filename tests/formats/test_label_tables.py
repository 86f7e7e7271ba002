import numpy as np
import openpyxl
import pytest

from tests.formats.table_helpers import answers, asked, table
from tests.helpers import written
from workstation.core.errors import UnreadableFileError
from workstation.formats.labels import read_labels

RNG = np.random.default_rng(0)
IMAGES = [f"{100 + n // 4}_{n % 4}.png" for n in range(24)]
ANN = RNG.integers(20, 90, 24).tolist()
BOB = (ANN + RNG.integers(-8, 9, 24)).tolist()
UNRELATED = RNG.integers(11, 99, 24).tolist()
TENS = [1 + n * 7 % 10 for n in range(24)]
LONG = [(image, name, given[n]) for n, image in enumerate(IMAGES) for name, given in (("Ann", ANN), ("Bob", BOB))]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "labels.csv"


def scores(path, *given):
    return {(x.image, x.examiner, x.score) for x in read_labels(path, answers=answers(*given)).labels}


def wide(path, **columns):
    return table(path, [("image", *columns), *zip(IMAGES, *columns.values(), strict=True)])


@pytest.mark.parametrize(
    "header",
    [
        "image,Analyst,score",
        "File name,Examiner ID,Quality (1-100)",
        "Bild,Prüfer,Bewertung",
        "Latent ID,Scored by,Grade",
        "Aufnahme,Reviewer,Ergebnis",
    ],
)
def test_other_names_for_the_columns(header, path):
    assert scores(table(path, [["File:", "January"], header.split(","), *LONG])) == set(LONG)


@pytest.mark.parametrize("name", ["Exhibit", "Exhibit No.", "Item #", "Case number", "Minutiae", "NFIQ2", "Mean", ""])
def test_numbers_that_are_plainly_no_examiners_are_named_and_left_out(name, path):
    wide(path, Ann=ANN, Bob=BOB, **{name: UNRELATED})
    assert scores(path) == set(LONG)
    assert f"Columns not used: {name or 'column 4'}." in read_labels(path).notes


@pytest.mark.parametrize(
    ("name", "numbers"),
    [
        ("Quality", [1 + n % 3 for n in range(24)]),
        ("Score", UNRELATED),
        ("Clarity", ANN),
        ("SD", ANN),
        ("Beweis", range(11, 35)),
        ("Zeit", UNRELATED),
        ("Max", list(map(max, ANN, BOB))),
        ("Schwere", [100 - score for score in ANN]),
    ],
)
def test_a_doubtful_column_is_asked_about(name, numbers, path):
    question = asked(scores, wide(path, Ann=ANN, Bob=BOB, **{name: numbers}))
    assert question.several and list(question.choices) == ["Ann", "Bob", name] and f"'{name}'" in question.text
    assert scores(path, str(question.answer("Ann", "Bob"))) == set(LONG)


@pytest.mark.parametrize("names", [("Examiner 1", "Examiner No. 2"), ("Expert", "Trainee"), ("Max", "Zoë"), "12"])
def test_plain_examiners_raise_no_question(names, path):
    found = scores(wide(path, **dict(zip(names, (ANN, BOB), strict=True))))
    assert len(found) == 48 and {examiner for _, examiner, _ in found} == set(names)


def test_an_examiner_who_scored_few_marks_is_kept(path):
    found = read_labels(wide(path, Ann=ANN, Bob=["n/a"] * 20 + BOB[20:]))
    assert len(found.labels) == 28 and found.unused == {"the score is not a number": 20}


@pytest.mark.parametrize("names", [{"Ann": "Ann", "Bob": "Bob"}, {"Ann": "1", "Bob": "2"}])
@pytest.mark.parametrize("title", ["Wer", "Person"])
def test_an_unknown_column_that_tells_repeats_apart_may_be_the_examiner(names, title, path):
    rows = [(image, names[name], score) for image, name, score in LONG]
    assert list(asked(scores, table(path, [("image", title, "score"), *rows])).choices) == [title, "none"]
    assert scores(path, f"examiner={title.lower()}") == set(rows)


def test_merged_cells_hold_for_each_of_their_rows(tmp_path):
    book = openpyxl.Workbook()
    for row in [("Scores",), ("image", "examiner", "score"), *LONG]:
        book.active.append(row)
    book.active.merge_cells("A1:C1")
    for top in range(3, 51, 2):
        book.active.merge_cells(f"A{top}:A{top + 1}")
    book.create_sheet("Read me").append(["Scored in January"])
    book.save(path := tmp_path / "labels.xlsx")
    assert scores(path) == set(LONG)
    book.create_sheet("Key").append(["Ann", "Ann Example"])
    book.save(path)
    assert list(asked(scores, path).choices) == ["Sheet", "Key"]
    assert scores(path, "sheet=Sheet") == set(LONG)


def test_merged_cells_saved_as_text_are_asked_about(path):
    by_examiner = sorted(LONG, key=lambda row: row[1])
    rows = [(image, name if image == IMAGES[0] else "", score) for image, name, score in by_examiner]
    assert asked(scores, table(path, [("image", "examiner", "score"), *rows])).topic == "blanks"
    assert scores(path, "blanks=above") == set(LONG)
    assert read_labels(path, answers=answers("blanks=skip")).unused == {"no examiner is named": 46}


def test_a_header_of_two_rows(path):
    rows = [("image", "Examiner", ""), ("", "Ann", "Bob"), *zip(IMAGES, ANN, BOB, strict=True)]
    assert scores(table(path, rows)) == set(LONG)


@pytest.mark.parametrize("typos", [[77], [11], [66, 45], [770]])
def test_typos_do_not_change_the_scale_and_are_named(typos, path):
    found = read_labels(wide(path, Ann=typos + TENS[len(typos) :]))
    assert [label.score for label in found.labels] == [score * 10 - 4.5 for score in TENS[len(typos) :]]
    assert found.unused == {"the score is outside 1 to 10": len(typos)}
    assert f"{typos[0]} for 100_0.png by Ann" in found.notes[1]


@pytest.mark.parametrize(
    ("given", "answer", "first"),
    [
        ([1 + n % 5 for n in range(24)], "5", 10.5),
        ([20 - n * 7 % 20 for n in range(24)], "20", 98),
        ([score / 100 for score in ANN], "1", ANN[0]),
        ([7, 8, 77, 6, 9] + [""] * 19, "10", 65.5),
        (TENS[:17] + ANN[17:], "100", 1),
        (ANN[:12] + TENS[12:], "100", ANN[0]),
    ],
)
def test_a_doubtful_scale_is_asked_about(given, answer, first, path):
    assert answer in asked(scores, wide(path, Ann=given)).choices
    assert read_labels(path, answers=answers(f"out-of={answer}")).labels[0].score == pytest.approx(first)


def test_examiners_on_different_scales(path):
    assert "Bob seems to score out of 10" in asked(scores, wide(path, Ann=ANN, Bob=TENS)).text
    expected = {(IMAGES[1], "Ann", ANN[1]), (IMAGES[1], "Bob", 75.5)}
    assert expected < scores(path, "out-of=each")
    assert expected < scores(wide(path, Ann=ANN, **{"Bob (1-10)": TENS}))
    assert expected < scores(wide(path, Ann=[f"{score}%" for score in ANN], Bob=[f"{score}/10" for score in TENS]))


def test_an_answer_holds_only_for_its_own_table(path):
    wide(path, Ann=ANN)
    assert len(scores(path, "C:\\other\\tens.csv:out-of=10")) == 24
    assert not scores(path, "out-of=100", "labels.csv:out-of=10")
    assert "'7' is not one of the choices" in asked(scores, path, "out-of=7").text


def test_every_row_is_used_or_counted(path):
    odd = [("", "Ann", 5), ("a", "", 50), ("a", "Ann", ""), ("a", "Ann", "good"), ("a", "Ann", 101), ("Mean", "", 50)]
    found = read_labels(table(path, [("image", "examiner", "score"), *LONG, *odd, ("a", "Ann", 50, "extra")]))
    assert len(found.labels) == 48 and list(found.unused.values()) == [1] * 7


def test_spellings_of_one_examiner_agree(path):
    rows = [("image", "examiner", "score"), ("a", "J. Smith", 50), ("b", "j smith", 60), ("c", "J.Smith.", 70)]
    assert {examiner for _, examiner, _ in scores(table(path, rows))} == {"J. Smith"}


def test_one_file_name_in_several_cases_keeps_its_case(path):
    rows = [("Case", "image", "score"), ("case41", "mark2.png", 30), ("case42", "mark2.png", 80)]
    assert scores(table(path, rows)) == {("case41/mark2.png", "score", 30), ("case42/mark2.png", "score", 80)}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("image,score\na.png,72,5\nb.png,60\nc.png,15,5\n", "cut in two"),
        ("image,score,note\na.png,72,5\nb.png,60,\nc.png,15,5,faint\nd.png,25,5,faint\n", "cut in two"),
        ('image,score,note\na.png,72,"smudged\nb.png,60,\nc.png,15,\n', "quotation mark"),
    ],
)
def test_rows_are_not_lost_to_a_broken_cell(text, cause, path):
    with pytest.raises(UnreadableFileError, match=cause):
        read_labels(written(path, text))


def test_the_command_refuses_with_the_answer_that_settles_it(fingermark, fingers, path, tmp_path):
    rows = [(image.name, 30 + n * 7 % 60, 1 + n % 3) for n, image in enumerate(fingers.iterdir())]
    table(path, [("image", "Ann", "Quality"), *rows])
    call = "train", "--labels", path, "--images", fingers, "--preview", "-o", tmp_path / "model"
    assert f'--answer "{path}:score-columns=Ann"' in fingermark(*call, status=1).err
    assert "48 images" in fingermark(*call, "--answer", f"{path}:score-columns=Ann").out
    assert "TOPIC=CHOICE" in fingermark(*call, "--answer", "Ann", status=2).err
