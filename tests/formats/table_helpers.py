from itertools import combinations

import numpy as np
import pytest

from tests.helpers import written
from workstation.core.questions import Answer, QuestionError
from workstation.formats.match_logs.log import LogOptions, read_match_log
from workstation.formats.sample_names import bare_name


def table(path, rows, separator=","):
    return written(path, "".join(separator.join(map(str, row)) + "\n" for row in rows))


def answers(*texts):
    return list(map(Answer.parse, texts))


def asked(read, *arguments, **options):
    with pytest.raises(QuestionError) as raised:
        read(*arguments, **options)
    return raised.value.question


def comparisons(path, **options):
    log = read_match_log(path, LogOptions(**options))
    found, names = log.of_matcher(None), list(map(bare_name, log.names))
    return {
        (names[p], names[r], s, m)
        for p, r, s, m in zip(found.probe, found.reference, found.score, found.mated, strict=True)
    }


def all_pairs(spelling="{subject}_{finger}_{session}", seed=0):
    """Four subjects, three fingers and three sessions: 36 mated pairs, which score from 1000, and 594 others."""
    rng = np.random.default_rng(seed)
    samples = [
        (subject, finger, session) for subject in (11, 12, 13, 14) for finger in (1, 2, 3) for session in (1, 2, 3)
    ]
    names = {one: spelling.format(subject=one[0], finger=one[1], session=one[2]) for one in samples}
    return [
        (names[a], names[b], int(rng.integers(1000, 3000) if a[:2] == b[:2] else rng.integers(1, 300)))
        for a, b in combinations(samples, 2)
    ]
