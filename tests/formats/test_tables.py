import codecs

import numpy as np
import openpyxl
import pytest

from tests.formats.table_helpers import answers, asked, comparisons
from tests.helpers import written
from workstation.core.errors import UnreadableFileError
from workstation.formats.labels import read_labels
from workstation.formats.match_logs.log import MISS, LogOptions, read_match_log

CLEAN = "probe,reference,score\na_1,a_2,40.5\na_1,b_1,3\nb_1,b_2,55\nb_2,a_2,1.25\n"
EXPECTED = {("a_1", "a_2", 40.5, True), ("a_1", "b_1", 3, False), ("b_1", "b_2", 55, True), ("b_2", "a_2", 1.25, False)}
BODY = CLEAN.partition("\n")[2]


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        codecs.BOM_UTF8 + CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.replace(",", ";").replace(".", ","),
        "Match run, January\n\n" + CLEAN.upper().replace("\n", "\n,,\n"),
        CLEAN.replace(",", "\t").replace("a_1", "a_1.png"),
        BODY.replace(",", " "),
        BODY.replace(",", "  ").replace(".", ","),
        "40.5 a_1.xyt a_2.xyt\n3 a_1.xyt b_1.xyt\n55 b_1.xyt b_2.xyt\n1.25 b_2.xyt a_2.xyt\n",
        " probe | sample | score\n----+----+----\n" + BODY.replace(",", " | ") + "(4 rows)\n",
        ",a_1,a_2,b_1,b_2\na_1,100,40.5,3,\nb_1,,,100,55\nb_2,,1.25,,NA\n",
        CLEAN + "a_2,b_1,NA\na_2,b_2,\na_1,a_1,99\n",
        '"probeName","referenceName",elapsed,rCode,"rMessage",similarity\n"a_1","a_2",9,0,"",40.5\n"a_1","b_1",9,0,"",3\n'
        '"b_1","b_2",9,0,"say \\"ok\\", twice",55\n"b_2","a_2",9,0,"",1.25\n"a_2","a_1",9,1,"failed",NA\n',
    ],
)
def test_every_spelling_of_a_log_gives_the_same_comparisons(text, tmp_path):
    assert comparisons(written(tmp_path / "log", text)) == EXPECTED


def test_a_workbook_is_read_like_text(tmp_path):
    book = openpyxl.Workbook()
    for row in (["Our matcher"], [], ["Probe", "Reference", "Score"], *(row[:3] for row in EXPECTED)):
        book.active.append(row)
    book.save(path := tmp_path / "log.xlsx")
    assert comparisons(path) == EXPECTED


def test_distances_are_turned_round(tmp_path):
    path = written(tmp_path / "log", "probe,reference,score,mated\nx,y,0.1,1\nx,z,0.9,0\n")
    assert comparisons(path) == {("x", "y", -0.1, True), ("x", "z", -0.9, False)}


def test_minex_mates_are_per_finger_and_failures_are_not_zeros(tmp_path):
    lines = ["VerificationName\tEnrollmentName\tRV\tSimilarity", "a001_02.gray.tmpl\tb001_02.gray.tmpl\t0\t80"]
    lines += [
        "a001_02.gray.tmpl\tb001_03.gray.tmpl\t0\t5",
        "a001_03.gray.tmpl\tb001_03.gray.tmpl\t4\t0",
        "",
        "real\t0m1.2s",
        "user\t0m1.1s",
    ]
    assert comparisons(written(tmp_path / "match.log", "\n".join(lines))) == {
        ("a001_02", "b001_02", 80, True),
        ("a001_02", "b001_03", 5, False),
    }


def test_a_mate_missing_from_a_candidate_list_is_a_miss(tmp_path):
    header = '"identifier",max_candidates,elapsed,result,"message",decision,num_candidates,rank,'
    header += '"candidate_identifier",candidate_frgp,candidate_similarity'
    searches = ['"L1",2,9,0,"",1,2,1,"S1",2,900', '"L1",2,9,0,"",1,2,2,"S1",3,50', '"L2",2,9,0,"",1,1,1,"S2",7,60']
    searches += ['"L3",2,9,0,"",NA,NA,NA,NA,NA,NA', '"L4",2,9,1,"crashed",NA,NA,NA,NA,NA,NA']
    log = written(tmp_path / "search.log", "\n".join([header, *searches]))
    assert comparisons(log, mates=written(tmp_path / "truth", "L1,S1,2\nL2,S2,1\nL3,S3,1\nL4,S4,1\n")) == {
        *[("l1", "s1_02", 900, True), ("l1", "s1_03", 50, False), ("l2", "s2_07", 60, False)],
        *[("l2", "s2_01", MISS, True), ("l3", "s3_01", MISS, True)],
    }
    with pytest.raises(UnreadableFileError, match="per finger"):
        comparisons(log, mates=written(tmp_path / "truth", "L1,S1\n"))


def test_a_vendors_columns_are_assigned_once(tmp_path):
    path = written(tmp_path / "log", "Spur,Treffer,Punkte\n" + BODY)
    with pytest.raises(UnreadableFileError, match="Spur, Treffer, Punkte"):
        comparisons(path)
    assert (
        comparisons(path, columns={"probe": "Spur", "reference": "Treffer", "score": "Punkte"})
        == comparisons(path)
        == EXPECTED
    )


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("12\n40\n7\n", "no sample names"),
        ("", "empty"),
        (CLEAN.encode("utf-16"), "UTF-8"),
        ("probe;reference;score\na_1;a_2;1,234\na_1;b_1;17\n", "decimal or a thousand"),
        ("probe,reference,score\na_1,b_1,3\n", "No mated comparison"),
    ],
)
def test_an_unusable_log_says_why(text, cause, tmp_path):
    with pytest.raises(UnreadableFileError, match=cause):
        comparisons(written(tmp_path / "log", text))


@pytest.mark.parametrize(
    ("name", "mated", "others", "mean"),
    [
        ("openafis_fvc2002_2004_matrix.csv", 4480, 404_480, 24.536),
        ("nist_bssr1_finger_right_matrix.csv", 517, 517 * 516, 86.381),
        ("bob_scores-cmc-4col.txt", 100, 1900, None),
        ("bob_scores-cmc-5col.txt", 100, 1900, None),
        ("bob_scores-cmc-4col-open-set.txt", 7, 20, 1),
        ("pgafis_bozorth3_candidates.txt", 5, 0, 64.2),
        ("pyeer_cmc_scores.txt", 85, 85 * 256, None),
    ],
)
def test_public_logs(data, name, mated, others, mean):
    folder = data / "formats/scores"
    found = read_match_log(
        folder / name, LogOptions(folder / "pyeer_cmc_truth.txt" if "pyeer" in name else None)
    ).of_matcher(None)
    assert (found.mated.sum(), (~found.mated).sum(), found.were_distances) == (mated, others, False)
    assert mean is None or found.score[found.mated].mean() == pytest.approx(mean, abs=0.001)


@pytest.mark.parametrize(
    "text",
    [
        "image,examiner,score\na.png,Ann,72.5\na.png,Bo,60\nb.png,Ann,15\n",
        "Scores of January;;\n\nImage; Examiner; SCORE\na.png;Ann;72,5\n;;\na.png;Bo;60\nb.png;ANN ;15\nb.png;Bo;n/a\n",
        "id,image,Ann,Bo,comment\n1,a.png,72.5,60,fine\n2,b.png,15,,\n",
    ],
)
def test_long_and_wide_label_tables_agree(text, tmp_path):
    labels = read_labels(written(tmp_path / "labels.csv", text)).labels
    assert {(label.image, label.examiner, label.score) for label in labels} == {
        ("a.png", "Ann", 72.5),
        ("a.png", "Bo", 60),
        ("b.png", "Ann", 15),
    }


def test_scores_out_of_ten_stand_at_the_centre_of_their_tenth(tmp_path):
    path = written(tmp_path / "labels.csv", "image,Ann\na,1\nb,10\nc,0\nTotal,11\n")
    table = read_labels(path)
    assert np.allclose(
        [(label.score, label.sigma) for label in table.labels], [(5.5, 2.887), (95.5, 2.887)], atol=0.001
    )
    assert table.unused == {"the score is outside 1 to 10": 1, "a row of totals": 1}
    assert [label.score for label in read_labels(path, 100).labels] == [1, 10]
    with pytest.raises(UnreadableFileError, match="Ann seems to score out of 10"):
        read_labels(written(path, "image,Ann,Bo\n" + "a,7,70\n" * 10))


@pytest.mark.parametrize(
    ("name", "answer", "examiners", "scores"),
    [
        ("exhibit-column.csv", [], 2, 48),
        ("quality-column.csv", ["score-columns=Ann,Bob"], 2, 48),
        ("analyst-column.csv", [], 2, 48),
        ("merged-examiner-cells.xlsx", [], 2, 48),
        ("tens-with-a-typo.csv", [], 3, 23),
    ],
)
def test_label_tables_that_were_misread(data, name, answer, examiners, scores):
    labels = read_labels(data / "reported/tables" / name, answers=answers(*answer)).labels
    assert (len({label.examiner for label in labels}), len(labels)) == (examiners, scores)


def test_logs_that_were_misread(data):
    folder = data / "reported/tables"
    plain = comparisons(folder / "plain-log.csv")
    assert comparisons(folder / "german-thousands-log.csv", answers=answers("decimal=comma")) == plain
    assert comparisons(folder / "plain-log.csv", mates=folder / "truth-with-notes.csv") == plain
    searches = comparisons(folder / "candidates.csv", mates=folder / "truth-with-none.csv")
    assert len(searches) == 144 and sum(mated for *_, mated in searches) == 12
    (rule,) = asked(comparisons, folder / "subject-session-finger.csv").choices
    assert sum(mated for *_, mated in comparisons(folder / "subject-session-finger.csv", finger_rule=rule)) == 72
