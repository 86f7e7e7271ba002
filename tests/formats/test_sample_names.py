import pytest

from tests.formats.table_helpers import answers, asked
from workstation.core.questions import Answers
from workstation.formats.sample_names import AMBIGUOUS, ELSEWHERE, NOT_FOUND, ImageIndex


@pytest.fixture
def find(tmp_path):
    def found(files, folder, *names, given=()):
        for name in files:
            (tmp_path / name).parent.mkdir(exist_ok=True, parents=True)
            (tmp_path / name).touch()
        paths = ImageIndex(tmp_path / folder).find_all(names, Answers(tmp_path / "table", answers(*given))).values()
        return [path if isinstance(path, str) else path.relative_to(tmp_path).as_posix() for path in paths]

    return found


def test_names_find_their_images(find):
    files = "db1_b/101_1.png", "db2_b/101_1.png", "Mark.TIF", "Mu\u0308ller.png"
    names = "mark", "C:\\scans\\mark.tif", "DB2_B-101_1", "D:\\old\\DB1_B\\101_1.PNG", "Müller", "101_1", "other"
    assert find(files, "", *names) == [files[2], files[2], files[1], files[0], files[3], AMBIGUOUS, NOT_FOUND]


@pytest.mark.parametrize("folder", ["", "case41"])
@pytest.mark.parametrize(
    "name", ["case42/mark2.png", "C:\\lab\\Case 42\\mark2.png", "../case42/mark2", "case42/a/mark2"]
)
def test_another_cases_image_is_never_taken(folder, name, find):
    assert find(["case41/mark2.png"], folder, name, given=["folders=ignore"]) == [ELSEWHERE]


@pytest.mark.parametrize("folder", ["", "case41", "case41/photos"])
def test_nor_where_the_cases_differ_further_up(folder, find):
    assert find(["case41/photos/mark2.png"], folder, "case42/photos/mark2.png") == [ELSEWHERE]


@pytest.mark.parametrize("folder", ["", "jones"])
def test_nor_where_the_table_knows_both_folders(folder, find):
    files = "jones/mark1.png", "jones/mark2.png"
    assert find(files, folder, "jones/mark1.png", "smith/mark2.png") == [files[0], ELSEWHERE]


def test_nor_where_two_folders_claim_one_image_or_the_named_folder_lacks_it(find):
    assert find(["flat/mark2.png"], "flat", "case41/mark2.png", "case42/mark2.png") == [ELSEWHERE] * 2
    assert find(["flat/smith/mark1.png"], "flat", "smith/mark2.png") == [ELSEWHERE]


def test_images_that_may_have_been_moved_are_asked_about(find):
    files = ["marks/a.png"]
    assert asked(find, files, "", "D:\\export\\a.png").topic == "folders"
    assert find(files, "", "D:\\export\\a.png", given=["folders=ignore"]) == files
    assert find(files, "", "D:\\export\\a.png", given=["folders=keep"]) == [ELSEWHERE]
    assert find(files, "marks", "D:\\export\\a.png") == files
    assert asked(find, ["export/b.png"], "marks", "D:\\export\\a.png").topic == "folders"
