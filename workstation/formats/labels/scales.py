"""The scale on which each examiner of a label table scored."""

import re
from collections.abc import Mapping

import numpy as np

from workstation.core.distribution import from_tenths
from workstation.core.questions import Answers
from workstation.formats.numbers import to_number

_FRACTION = re.compile(r"(.+?) ?(?:/|of|out of) ?(5|10|20|100)")
_SCALES = {"1": "0 to 1", "5": "1 to 5", "10": "1 to 10", "20": "1 to 20", "100": "1 to 100"}
_ENOUGH_TO_TELL = 10
_MOST_TYPOS = 0.1  # as a share of the scores
_DOUBTFUL_SHARE = 0.6  # of scores up to 10, in a table that has higher ones
_OWN_SCALE_SHARE = 0.8
_UNLIKELY = 0.01


def read_score(cell: str) -> tuple[float, int | None]:
    """The score or NaN, and its scale if the cell states one, as '7/10' and '85%' do."""
    if fraction := _FRACTION.fullmatch(cell):
        return to_number(fraction[1]), int(fraction[2])
    return to_number(cell), 100 if cell.endswith("%") else None


def scale_words(out_of: int) -> str:
    return _SCALES[str(out_of)]


def is_on_scale(score: float, out_of: int) -> bool:
    return 0 <= score <= 1 if out_of == 1 else 1 <= score <= out_of


def to_hundred(score: float, sigma: float | None, out_of: int) -> tuple[float, float | None]:
    """A step of a coarse scale stands at the centre of its share, with the sigma of an even spread over it."""
    stretch = 100 / out_of
    given_sigma = sigma * stretch if sigma else None
    if out_of in (1, 100):
        return max(score * stretch, 1), given_sigma
    tenth, tenth_sigma = from_tenths((score - 0.5) * 10 / out_of + 0.5)
    return tenth, given_sigma or tenth_sigma * 10 / out_of


def _choices(*scales: int) -> dict[str, str]:
    return {str(out_of): f"The scores run from {scale_words(out_of)}" for out_of in scales}


def _on_a_smaller_scale(scores: Mapping[str, np.ndarray]) -> list[str]:
    """Examiners who keep to 10 more than chance explains, while others do not."""
    low = {name: int((given <= 10).sum()) for name, given in scores.items()}
    suspects = [name for name, given in scores.items() if low[name] >= _OWN_SCALE_SHARE * len(given)]
    others = [name for name in scores if name not in suspects]
    if not others:
        return []
    usual = sum(low[name] for name in others) / sum(len(scores[name]) for name in others)
    if usual >= _DOUBTFUL_SHARE:
        return []
    return [name for name in suspects if max(usual, 0.05) ** low[name] * len(scores) < _UNLIKELY]


def _common_scale(scores: np.ndarray, answers: Answers) -> int:
    def ask(text: str, *scales: int) -> int:
        return int(answers.choose("out-of", f"{text} What is the scale?", _choices(*scales)))

    def keeps_to(top: int) -> bool:
        return len(scores) >= _ENOUGH_TO_TELL and (scores > top).mean() <= _MOST_TYPOS

    high = scores[scores > 10]
    if (scores <= 1).mean() > 0.5 and ((scores > 0) & (scores < 1)).any():
        return ask("Most scores are between 0 and 1.", 1, 10, 100)
    if keeps_to(10) and not ((scores > 5) & (scores <= 10)).any():
        return ask("No score is between 6 and 10, so they may be out of 5.", 5, 10, 100)
    # Typos such as 77 for 7 lie anywhere. Scores just past 10 rather suggest a longer scale.
    if not len(high) or (keeps_to(10) and (len(high) == 1 or np.median(high) > 20)):
        return 10
    if keeps_to(20):
        return ask("Hardly any score passes 20.", 10, 20, 100)
    low = scores[scores <= 10]
    # Truly poor marks crowd the bottom of the scale, and go on past 10.
    stops_at_ten = len(low) >= _ENOUGH_TO_TELL and np.median(low) >= 5 and (high <= 20).sum() < len(low) / 10
    if stops_at_ten or (len(low) >= 3 and len(low) >= _DOUBTFUL_SHARE * len(scores)):
        examples = ", ".join(f"{score:g}" for score in high[:3])
        return ask(f"{len(low):,} scores are from 1 to 10, but {len(high):,} are higher ({examples}).", 10, 100)
    return 100


def find_scales(scores: Mapping[str, np.ndarray], out_of: int | None, answers: Answers) -> dict[str, int | None]:
    """Each examiner's scale. None leaves that examiner out."""
    answer = answers.get("out-of")
    if answer and answer not in ("each", "without"):
        out_of = int(answers.choose("out-of", "What is the scale?", _choices(*map(int, _SCALES))))
    if out_of or not scores:
        return dict.fromkeys(scores, out_of)
    if smaller := _on_a_smaller_scale(scores):
        who = " and ".join(smaller)
        choices = {
            "each": f"{who} from 1 to 10, the others from 1 to 100",
            "10": "All from 1 to 10",
            "100": "All from 1 to 100",
            "without": f"Leave out {who}",
        }
        text = f"{smaller[0]} seems to score out of 10, but others out of 100. How are the scores to be read?"
        # An answer of 10 or 100 has been applied above.
        own_scale = 10 if answers.choose("out-of", text, choices) == "each" else None
        return {name: own_scale if name in smaller else 100 for name in scores}
    return dict.fromkeys(scores, _common_scale(np.concatenate(list(scores.values())), answers))
