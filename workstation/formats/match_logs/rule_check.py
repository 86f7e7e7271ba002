"""Checks a naming rule against a log's scores, and looks for a rule that fits them better."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Literal

import numpy as np

from workstation.formats.match_logs.comparisons import Numbering

_MOST_ROWS = 300_000
_MOST_FIELDS = 6
_FEWEST_PAIRS = 3  # of each kind, to say anything
_SIDES: tuple[Literal["left", "right"], ...] = ("left", "right")
_LEAST_LEAD, _WEAK_LEAD = 0.1, 0.25
_TAIL, _SHARE_STANDING_OUT, _FEWEST_STANDING_OUT = 0.01, 0.1, 3
_FEWEST_MATES_FOR_A_RULE = 6
_GOOD_FIT, _CLEAR_GAIN = 0.65, 0.15
_MOST_OFFERED = 3


@dataclass(frozen=True)
class Rule:
    pattern: str
    words: str
    fit: float


def _spread_out(values: np.ndarray) -> np.ndarray:
    if len(values) <= _MOST_ROWS:
        return values
    return values[np.random.default_rng(0).integers(len(values), size=_MOST_ROWS)]


@dataclass(frozen=True)
class Separation:
    """`direction` is 1 where mates score higher than other pairs, -1 where lower, and 0 where they score alike.

    With too few pairs of either kind, `is_known` is false, and `direction` is only the best guess.
    """

    direction: int
    is_known: bool
    is_weak: bool

    @property
    def is_alike(self) -> bool:
        return self.is_known and not self.direction


def separation(scores: np.ndarray, mated: np.ndarray) -> Separation:
    mates, others = _spread_out(scores[mated]), np.sort(_spread_out(scores[~mated]))
    if not len(mates) or not len(others):
        return Separation(0, is_known=False, is_weak=True)
    below, up_to = (np.searchsorted(others, mates, side) / len(others) for side in _SIDES)
    lead = float((below + up_to).mean() / 2 - 0.5)  # how much more than half of the time a mate wins
    if min(len(mates), len(others)) < _FEWEST_PAIRS:
        return Separation(int(np.sign(lead)), is_known=False, is_weak=True)
    luck = 2.5 * np.sqrt((1 / len(mates) + 1 / len(others)) / 12)
    is_weak = abs(lead) < _WEAK_LEAD
    # On poor marks most mates fail like any other pair, and only some stand out.
    high, low = int((below >= 1 - _TAIL).sum()), int((up_to <= _TAIL).sum())
    standing_out = max(_FEWEST_STANDING_OUT, len(mates) * (_SHARE_STANDING_OUT + 2 / len(others)))
    if is_weak and max(high, low) >= max(standing_out, 3 * min(high, low)):
        return Separation(1 if high > low else -1, True, is_weak)
    return Separation(int(np.sign(lead)) if abs(lead) >= np.clip(luck, _LEAST_LEAD, _WEAK_LEAD) else 0, True, is_weak)


def _fit(ordered: np.ndarray, mated: np.ndarray) -> float:
    """1 if the mates are just the pairs with the best scores, high or low, and 0 if no more so than by chance.

    A rule that lumps fingers together loses by it, and so does one that splits a finger.
    """
    mates = int(mated.sum())
    if not 0 < mates < len(mated):
        return 0.0
    shares = []
    for cut, is_high in ((ordered[-mates], True), (ordered[mates - 1], False)):
        tied = slice(np.searchsorted(ordered, cut, "left"), np.searchsorted(ordered, cut, "right"))
        better = mated[tied.stop :] if is_high else mated[: tied.start]
        shares.append((better.sum() + (mates - len(better)) * mated[tied].mean()) / mates)
    chance = mates / len(mated)
    return float((max(shares) - chance) / (1 - chance))


def _ways_to_cut(names: Sequence[str]) -> Iterator[tuple[str, str, str]]:
    """Patterns for a field, for what is between two, and for what may stand at either end."""
    marks = "".join(sorted({mark for name in names for mark in re.findall(r"[_\-/. ]", name)}, key="-_/. ".index))
    if marks:
        yield f"[^{marks}]+", "_+" if marks == "_" else f"[{marks}]+", ""
    yield r"\d+", r"\D+", r"\D*"


def _rules_on_fields(names: Sequence[str]) -> Iterator[tuple[str, str, list[np.ndarray]]]:
    """Each choice of the names' fields: its pattern, the choice in words, and each chosen field's values."""
    for field, between, end in _ways_to_cut(names):
        cut = [re.findall(field, name) for name in names]
        count = Counter(map(len, cut)).most_common(1)[0][0]
        example = next(number for number, fields in enumerate(cut) if len(fields) == count)
        values = [
            Numbering().of(
                [fields[place] if len(fields) == count else name for name, fields in zip(names, cut, strict=True)]
            )
            for place in range(count)
        ]
        varying = [place for place in range(count) if len({f[place] for f in cut if len(f) == count}) > 1]
        varying = varying[-_MOST_FIELDS:]
        for size in range(len(varying), 0, -1):
            for chosen in combinations(varying, size):
                parts = [f"({field})" if place in chosen else field for place in range(count)]
                places = " and ".join(str(place + 1) for place in chosen)
                finger = " ".join(cut[example][place] for place in chosen)
                words = f"The same part {places} ('{names[example]}' is finger '{finger}')"
                yield f"^{end}{between.join(parts)}{end}$", words, [values[place] for place in chosen]


def better_rules(
    names: Sequence[str], probe: np.ndarray, reference: np.ndarray, scores: np.ndarray, mated: np.ndarray
) -> list[Rule]:
    """Rules on the bare names that explain the scores clearly better than `mated` does, the best first."""
    rows = np.arange(len(scores))
    if len(scores) > _MOST_ROWS:
        rows = np.random.default_rng(0).integers(len(scores), size=_MOST_ROWS)
    rows = rows[np.argsort(scores[rows])]
    ordered = scores[rows]
    present_fit = _fit(ordered, mated[rows])
    if not len(rows) or present_fit >= _GOOD_FIT:
        return []
    samples, ends = np.unique([probe[rows], reference[rows]], return_inverse=True)
    first, second = ends.reshape(2, -1)
    rules: dict[bytes, Rule] = {}
    for pattern, words, fields in _rules_on_fields([names[sample] for sample in samples]):
        same = np.all([values[first] == values[second] for values in fields], axis=0)
        mates = int(same.sum())
        if mates < _FEWEST_MATES_FOR_A_RULE or len(same) - mates < _FEWEST_MATES_FOR_A_RULE:
            continue
        # Among few pairs, one of many rules will fit by luck.
        luck = 1.5 / np.sqrt(min(mates, len(same) - mates))
        if (fit := _fit(ordered, same)) > max(present_fit + _CLEAR_GAIN, luck):
            rules.setdefault(
                np.packbits(same).tobytes(), Rule(pattern, f"{words}: {mates / len(same):.1%} of pairs", fit)
            )
    best = sorted(rules.values(), key=lambda rule: -rule.fit)
    return [rule for rule in best[:_MOST_OFFERED] if rule.fit > best[0].fit - _CLEAR_GAIN]
