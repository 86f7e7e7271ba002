import pytest

from tests.formats.table_helpers import answers, asked, comparisons, table
from tests.helpers import written
from workstation.core.errors import UnreadableFileError
from workstation.formats.match_logs.log import MISS, LogOptions, read_match_log

RIGHT = {("l1", "r1", 90), ("l2", "r2", 90), ("l3", "r9", MISS)}


@pytest.fixture
def log(tmp_path):
    rows = [(f"D:\\marks\\L{p}.png", f"R{r}", 90 if p == r < 3 else 5) for p in (1, 2, 3, 4) for r in (1, 2, 3)]
    return table(tmp_path / "log.csv", [("probe", "reference", "score"), *rows])


def mates(log, text, *given):
    found = comparisons(log, mates=written(log.with_name("truth.csv"), text), answers=answers(*given))
    return {(probe.rpartition("/")[2], reference, score) for probe, reference, score, mated in found if mated}


@pytest.mark.parametrize(
    "text",
    [
        "L1 R1\nL2 R2\nL3 R9\n",
        "probe,mate,note\nL1,R1,\nL2,R2,verified\nL3,R9,R3\n",
        "L1,R1,checked twice\nL2,R2\nL3,R9,see file,Ann\n",
        "# from the case files\nL1 R1 # sure\nL2 R2\nL3 R9 not enrolled yet\n",
        "Ground truth 2026;;\n\nNr;True source;Latent\n1;R1;L1.tif\n2;r2.png (verified);l2\n3;R9;marks/L3\n",
        "Spur;Treffer\nL1;R1\nL2;R2\nL3;R9\n",
        "R1,L1\nR2,L2\nR9,L3\n",
        "probe,top candidate,mate\nL1,R1,R1\nL2,R2,R2\nL3,R3,R9\n",
        "probe,reference,mated\nL1,R1,yes\nL1,R2,no\nL2,R2,yes\nL3,R9,yes\n",
    ],
)
def test_every_layout_of_a_truth_file_gives_the_same_mates(text, log):
    assert mates(log, text) == RIGHT


@pytest.mark.parametrize(
    "word",
    [
        *("", "none", "NONE", "n/a", "#N/A", "NULL", "NaN", "-", "—", "?", "0", "-1", "no", "no mate", "NO_HIT"),
        *("unknown", "not in database", "non-mated", "(none)", "not identified", "kein Treffer"),
    ],
)
def test_no_mate_is_not_a_miss(word, log):
    assert mates(log, f"probe,mate\nL1,R1\nL2,R2\nL3,R9\nL4,{word}\nL7,R1\n") == RIGHT
    assert read_match_log(log, LogOptions(log.with_name("truth.csv"))).unused == {
        "a row of truth.csv: it names no mate": 1,
        "a row of truth.csv: its probe is not in the log": 1,
    }


def test_a_mate_that_is_named_like_no_reference_is_asked_about(log):
    text = "L1,R1\nL2,R2\nL3,R9\nL4,pending\n"
    assert "'pending'" in asked(mates, log, text).text
    assert mates(log, text, "unknown-mates=none") == RIGHT
    assert mates(log, text, "unknown-mates=missed") == RIGHT | {("l4", "pending", MISS)}


def test_several_mates_in_a_row(log):
    both = {("l1", "r1", 90), ("l1", "r3", 5), ("l2", "r2", 90)}
    assert mates(log, "probe,mate 1,mate 2\nL1,R1,R3\nL2,R2,\n") == mates(log, 'L1,"R1, R3"\nL2,R2\n') == both
    assert asked(mates, log, "L1,R1,R3\nL2,R2,\n").topic == "mate-columns"
    assert mates(log, "L1,R1,R3\nL2,R2,\n", "mate-columns=column 2,column 3") == both


def test_an_unknown_column_of_yes_and_no_is_asked_about(log):
    text = "probe,mate,confirmed\nL1,R1,yes\nL2,R2,no\n"
    assert "'confirmed'" in asked(mates, log, text).text
    assert [len(mates(log, text, f"mated={word}")) for word in ("yes", "no")] == [1, 2]


def test_a_pair_that_the_log_lists_the_other_way_round_is_no_miss(tmp_path):
    log = written(tmp_path / "log.csv", "a b 90\na c 5\nb c 4\nc a 5\n")
    assert mates(log, "b a\n") == {("a", "b", 90)}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("M1,R1\nM2,R2\n", "none of the log's probes"),
        ("L1,finger-1\nL2,finger-2\n", "none of the log's references"),
        ("L1,case41/R1\nL2,case42/R1\n", "could both be"),
    ],
)
def test_a_truth_file_that_does_not_fit_its_log_says_why(text, cause, log):
    with pytest.raises(UnreadableFileError, match=cause):
        mates(log, text)
