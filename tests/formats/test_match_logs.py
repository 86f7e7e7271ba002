import numpy as np
import openpyxl
import pytest

from tests.formats.table_helpers import all_pairs, answers, asked, comparisons, table
from tests.helpers import save
from trainer.simulation.ridge_generator import generate_print
from workstation.core.errors import UnreadableFileError
from workstation.formats.match_logs.log import LogOptions, read_match_log

HEADER = ("probe", "reference", "score")
PAIRS = all_pairs()


@pytest.fixture
def path(tmp_path):
    return tmp_path / "log.csv"


def expected(pairs=PAIRS):
    return {(a, b, score, int(score) >= 1000) for a, b, score in pairs}


def spelled(path, spell, pairs=PAIRS):
    return table(path, [HEADER, *((a, b, spell(score)) for a, b, score in pairs)], ";")


def german(text):
    return text.translate(str.maketrans(",.", ".,"))


@pytest.mark.parametrize(
    "spell",
    [
        lambda score: f"{score:,.2f}",
        lambda score: german(f"{score:,.2f}"),
        lambda score: f"{score:,}".replace(",", "\u202f"),
        lambda score: f"{score:,}".replace(",", "’"),
        lambda score: f"{score:,.1f}".replace(",", " ").replace(".", ","),
        lambda score: f"{score:.3f}",
        lambda score: german(f"{score:.3f}"),
        lambda score: german(f"{score:.3E}"),
        lambda score: f"{score:.1f}" if score % 2 else german(f"{score:,.1f}"),
        lambda score: german(f"{score:,}" if score % 9 else f"{score:,.1f}"),
    ],
)
def test_numbers_that_can_be_read_one_way(spell, path):
    assert comparisons(spelled(path, spell)) == expected()


@pytest.mark.parametrize(("mark", "decimal"), [(".", "comma"), (",", "point")])
@pytest.mark.parametrize("others", [[], [("11_1_1", "x_1", "NA")], [("11_1_1", "x_1", "2{}5")]])
def test_thousands_that_could_be_decimals_are_asked_about(mark, decimal, others, path):
    rows = [(a, b, f"{score:,}".replace(",", mark)) for a, b, score in PAIRS]
    table(path, [HEADER, *rows, *((a, b, score.format(mark)) for a, b, score in others)], ";")
    assert asked(comparisons, path).topic == "decimal"
    assert comparisons(path, answers=answers(f"decimal={decimal}")) >= expected()


def test_the_whole_column_decides_however_long_it_is(path):
    rows = [("a_1", "a_2", "1.460"), *(("a_1", f"b{n}_1", 20) for n in range(5000)), ("a_1", "a_3", "1.460,5")]
    assert {score for *_, score, mated in comparisons(table(path, [HEADER, *rows], ";")) if mated} == {1460, 1460.5}


def test_three_decimals_are_plain_where_nothing_is_whole_or_the_cell_is_typed(path, tmp_path):
    rows = [("a_1", "a_2", 41.125), ("a_1", "b_1", 3.375)]
    assert comparisons(table(path, [HEADER, *rows])) == {(*rows[0], True), (*rows[1], False)}
    book = openpyxl.Workbook()
    for row in (HEADER, *rows, ("a_2", "b_1", 7)):
        book.active.append(row)
    book.save(tmp_path / "log.xlsx")
    assert (*rows[0], True) in comparisons(tmp_path / "log.xlsx")


def test_thousands_cut_at_their_comma_do_not_cost_the_mates(path):
    with pytest.raises(UnreadableFileError, match="cut in two"):
        comparisons(table(path, [HEADER, *((a, b, f"{score:,}") for a, b, score in PAIRS)]))


@pytest.mark.parametrize(
    "spelling",
    [
        "{subject}_{session}_{finger}",
        "{session}_{subject}_{finger}",
        "{session}_{finger}_{subject}",
        "{finger}_{session}_{subject}",
        "{subject}_{finger}-{session}",
        "{subject}-{finger}-{session}",
        "s{subject}f{finger}i{session}",
        "day{session}/{subject}_{finger}",
        "{subject}_{finger}_{session}_a",
    ],
)
@pytest.mark.parametrize("sign", [1, -1])
def test_a_naming_rule_that_does_not_fit_stops_the_run_and_the_right_one_is_offered(spelling, sign, path):
    pairs = all_pairs(spelling)
    question = asked(comparisons, spelled(path, lambda score: sign * score, pairs))
    rule = next(iter(question.choices))
    assert comparisons(path, answers=[question.answer(rule)]) == comparisons(path, finger_rule=rule) == expected(pairs)


def test_a_given_rule_or_marks_by_name_are_checked_too(path):
    assert "keep" not in asked(comparisons, spelled(path, str), finger_rule=r"^(\d+)_\d_(\d)").choices
    marked = [(a, b, score, int(a[:4] == b[:4])) for a, b, score in all_pairs("{subject}_{session}_{finger}")]
    assert "keep" in asked(comparisons, table(path, [(*HEADER, "mated"), *marked])).choices
    assert sum(mated for *_, mated in comparisons(path, answers=answers("finger-rule=keep"))) == 36


def test_mates_that_score_like_the_rest_stop_the_run_though_no_rule_fits(path):
    with pytest.raises(UnreadableFileError, match=r"score alike.*--finger-rule"):
        comparisons(spelled(path, lambda score: score % 7))


@pytest.mark.parametrize("seed", range(5))
def test_poor_marks_whose_mates_mostly_fail_raise_no_question(seed, path):
    rng, pairs = np.random.default_rng(seed), all_pairs(seed=seed)
    failing = iter(np.arange(36) % 3 > 0)
    rows = [(a, b, int(rng.integers(0, 200)) if score >= 1000 and next(failing) else score) for a, b, score in pairs]
    found = read_match_log(table(path, [HEADER, *rows])).of_matcher(None)
    assert found.mated.sum() == 36 and not found.were_distances


def test_a_columns_name_that_contradicts_its_scores_is_asked_about(path):
    distances = [(a, b, -score) for a, b, score in PAIRS]
    assert comparisons(table(path, [("probe", "reference", "distance"), *distances])) == expected()
    assert asked(comparisons, table(path, [("probe", "reference", "similarity"), *distances])).topic == "scores"
    assert comparisons(path, distances=True) == comparisons(path, answers=answers("scores=distances")) == expected()


def test_two_columns_of_scores_and_two_matchers_are_asked_about(path):
    table(path, [(*HEADER, "Similarity"), *((a, b, 1, score) for a, b, score in PAIRS)])
    assert list(asked(comparisons, path).choices) == ["score", "Similarity"]
    assert comparisons(path, answers=answers("score=similarity")) == expected()
    table(path, [(*HEADER, "Algorithm"), *((*row, name) for row in PAIRS for name in "AB")])
    assert list(asked(comparisons, path).choices) == ["A", "B"]
    assert comparisons(path, answers=answers("matcher=B")) == expected()


def test_names_with_underscores_are_no_numbers(path):
    assert comparisons(table(path, [(score, a, b) for a, b, score in PAIRS], " ")) == expected()


def test_a_rank_is_not_taken_for_bobs_score(path):
    with pytest.raises(UnreadableFileError, match="Add a header"):
        comparisons(table(path, [(*row, 1 + n % 5) for n, row in enumerate(PAIRS)], " "))


def test_probes_in_merged_cells(path):
    rows = [("" if n and PAIRS[n - 1][0] == a else a, b, score) for n, (a, b, score) in enumerate(PAIRS)]
    assert asked(comparisons, table(path, [HEADER, *rows])).topic == "blanks"
    assert comparisons(path, answers=answers("blanks=above")) == expected()


def test_every_row_is_used_or_counted(path):
    odd = [("11_1_1", "11_1_1", 9), ("11_1_1", "", 9), ("11_1_1", "none", 0), ("11_1_1", "11_1_2", "error")]
    log = read_match_log(table(path, [HEADER, *PAIRS, *odd, ("Total", "", 9), ("end of run",)]), LogOptions())
    assert len(log.of_matcher(None).score) == len(PAIRS) and list(log.unused.values()) == [1] * 6


def test_match_writes_no_log_under_a_naming_rule_that_does_not_fit(fingermark, path, tmp_path):
    (folder := tmp_path / "prints").mkdir()
    for finger in range(4):
        image = generate_print(np.random.default_rng(finger))["image"]
        for session in range(3):
            save(folder / f"{session}_{finger}.png", image[100 + 8 * session : 380, 80:340])
    assert "finger-rule=" in fingermark("match", folder, "-o", path, status=1).err and not path.exists()
    fingermark("match", folder, "-o", path, "--answer", "finger-rule=_(.)$")
    assert {(a[-1] == b[-1], mated) for a, b, _, mated in comparisons(path)} == {(True, True), (False, False)}
