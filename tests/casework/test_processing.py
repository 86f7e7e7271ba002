import hashlib
import json
from dataclasses import replace

import numpy as np
import pytest

from tests.casework.steps import do
from workstation.casework import edits
from workstation.casework.case import Case
from workstation.casework.stored import digest_of_inputs
from workstation.casework.stored_processing import read_adjustments, store_adjustments
from workstation.core.channel_mix import ChannelMix
from workstation.core.errors import CaseError
from workstation.core.image import MarkImage
from workstation.core.maps import Box
from workstation.processing.adjustments import Adjustments
from workstation.processing.colour_steps import Channel, Mix
from workstation.processing.local_steps import Flatten, LocalContrast
from workstation.processing.patterns import RemovePatterns
from workstation.processing.tone_steps import Invert, Levels

EVERY_STEP = {
    Channel("red", is_on=False): {"step": "channel", "channel": "red", "on": False},
    Mix(ChannelMix((0.5, -1, 0.25), 255, -2, 1)): {
        "step": "mix",
        "weights": [0.5, -1, 0.25],
        "white": 255,
        "darkest": -2,
        "lightest": 1,
        "on": True,
    },
    RemovePatterns(98, ((0.1, -0.2),)): {"step": "remove pattern", "size": 98, "peaks": [[0.1, -0.2]], "on": True},
    Flatten(59): {"step": "flatten", "size": 59, "on": True},
    LocalContrast(39, 4): {"step": "local contrast", "size": 39, "most_gain": 4, "on": True},
    Levels(0.1, 0.8, 2): {"step": "levels", "black": 0.1, "white": 0.8, "gamma": 2, "on": True},
    Invert(): {"step": "invert", "on": True},
}
FORMAT_1 = {"invert": False, "mirror": False, "rotation": 0, "channel": "all", "black": 0, "white": 1, "gamma": 1}


def digest(*steps):
    return digest_of_inputs(None, Adjustments(steps, for_network=True), None)


def test_every_step_has_its_written_form():
    adjustments = Adjustments(tuple(EVERY_STEP), True, True, 90, True)
    flags = {"for_network": True, "mirror": True, "rotation": 90, "suggested": True}
    stored = json.loads(json.dumps(store_adjustments(adjustments)))
    assert stored == {"steps": list(EVERY_STEP.values()), **flags} and read_adjustments(stored) == adjustments
    with pytest.raises(CaseError, match="later release"):
        read_adjustments({**stored, "steps": [{"step": "sharpen", "on": True}]})


@pytest.mark.parametrize(
    ("changed", "inputs", "pixels"),
    [
        (
            {"channel": "red", "black": 0.1, "white": 0.9, "gamma": 2, "invert": True},
            "5b01f2bd0ea0e4c6",
            "ccdd592ba519",
        ),
        ({"gamma": 1.2}, "086e655be69785bd", "c68a1311981b"),
        ({"invert": True, "mirror": True}, "44dfbed6a75e2208", "31a74885d4ed"),
        ({}, "8b30d5b2d1c5e501", "c88ce107baad"),
    ],
)
def test_adjustments_from_before_steps_keep_their_pixels_and_results(changed, inputs, pixels):
    """The digests were made by the code that stored that form."""
    image = MarkImage((np.arange(48 * 64 * 3).reshape(48, 64, 3) * 7919 % 251).astype(np.uint8))
    read = read_adjustments({**FORMAT_1, **changed, "for_network": True})
    for adjustments in (read, read_adjustments(store_adjustments(read))):
        assert digest_of_inputs(None, adjustments, None) == inputs
        assert hashlib.sha256(adjustments.network_input(image, Box(3, 4, 40, 30)).tobytes()).hexdigest()[:12] == pixels


def test_only_what_changes_the_networks_pixels_changes_the_digest():
    levels = Levels(0.2)
    lists = [(), (Levels(),), (levels,), (levels, levels), (levels, Invert()), (Invert(), levels), (Invert(),) * 2]
    assert len({digest(*steps) for steps in [*lists, (Flatten(50),), (Flatten(51),)]}) == len(lists) + 2
    assert digest(levels, Flatten(50, is_on=False)) == digest(levels)


def test_steps_survive_reopening_and_can_be_undone(case_path):
    adjustments = Adjustments(tuple(EVERY_STEP)[2:], for_network=True)
    with Case(case_path, "Ann") as case:
        do(case, edits.Adjust, 1, adjustments)
        case.apply(*do(case, edits.Adjust, 1, replace(adjustments, steps=())))
    with Case(case_path, "Ann") as case:
        assert case.mark(1).analysis.adjustments == adjustments


def test_the_network_suggests_nothing_to_a_blind_examiner(case_path):
    with Case(case_path, "Ann") as case, pytest.raises(CaseError, match="blind"):
        case.results.suggest(case.mark(1), None)
