import pytest

from workstation.casework.case import Case


@pytest.fixture
def ann(case_path):
    with Case(case_path, "Ann") as opened:
        yield opened


@pytest.fixture
def bo(case_path):
    with Case(case_path, "Bo") as opened:
        yield opened
