import numpy as np
import pytest

import workstation
from tests.helpers import pixels
from workstation.matching import make_template


@pytest.fixture(scope="package")
def impressions(fingers):
    """For each generated finger, its assessments from the largest ridge area to the smallest."""
    found = [[workstation.assess(path) for path in sorted(fingers.glob(f"{n:03}_*.png"))] for n in range(1, 9)]
    return [sorted(finger, key=lambda one: -sum(one.area_mm2)) for finger in found]


@pytest.fixture(scope="package")
def strangers(impressions):
    return [make_template(finger[0]) for finger in impressions]


@pytest.fixture(scope="package")
def clear_print():
    return workstation.assess(pixels("clear-print"), 500)


@pytest.fixture(scope="package")
def known(clear_print):
    return make_template(clear_print)


@pytest.fixture(scope="package")
def blank():
    return workstation.assess(np.full((200, 200), 200, np.uint8), 500)
