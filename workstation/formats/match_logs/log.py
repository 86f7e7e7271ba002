"""A match log, ready to use: similarities, with mates known."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from workstation.core.errors import UnreadableFileError, UsageError
from workstation.core.questions import Answer, Answers
from workstation.formats.match_logs.comparisons import MISS, NO_CANDIDATE, UNKNOWN, Columns, read_comparisons
from workstation.formats.match_logs.layout import find_layout
from workstation.formats.match_logs.pairing import (
    check_marks,
    compared_with_itself,
    distinct,
    pair_numbers,
    settle_mates,
)
from workstation.formats.match_logs.rule_check import separation
from workstation.formats.match_logs.tidying import TidyLog, tidy
from workstation.formats.tables import open_table


@dataclass(frozen=True)
class LogOptions:
    """`columns` gives a vendor's name for each role. `distances` is worked out from the scores if None."""

    mates: Path | None = None
    finger_rule: str = ""
    columns: Mapping[str, str] = field(default_factory=dict)
    distances: bool | None = None
    answers: Sequence[Answer] = ()


@dataclass(frozen=True, eq=False)
class Comparisons:
    """One matcher's. `probe` and `reference` number the samples. Higher is more alike; a missed mate is `MISS`."""

    probe: np.ndarray
    reference: np.ndarray
    score: np.ndarray
    mated: np.ndarray
    were_distances: bool = False

    def where(self, rows: np.ndarray) -> "Comparisons":
        return replace(self, **{name: getattr(self, name)[rows] for name in ("probe", "reference", "score", "mated")})

    def turned_round(self) -> "Comparisons":
        """Distances as similarities."""
        return replace(self, score=-self.score, were_distances=True)

    def with_misses(self, pairs: np.ndarray) -> "Comparisons":
        if not len(pairs):
            return self
        return Comparisons(
            np.concatenate([self.probe, pairs[:, 0]], dtype=np.int32),
            np.concatenate([self.reference, pairs[:, 1]], dtype=np.int32),
            np.concatenate([self.score, np.full(len(pairs), MISS)]),
            np.concatenate([self.mated, np.ones(len(pairs), bool)]),
            self.were_distances,
        )

    def describe(self) -> str:
        kind = "distances" if self.were_distances else "similarities"
        words = f"{self.mated.sum():,} mated and {(~self.mated).sum():,} other comparisons, read as {kind}."
        if misses := (self.score == MISS).sum():
            words += f" {misses:,} mates are missing from their lists and count as misses."
        return words

    def from_both_sides(self) -> "Comparisons":
        """Where probes and references are one set, a pair that is listed once says something about both."""
        if np.isin(np.unique(self.reference), self.probe).mean() <= 0.5:
            return self
        listed = pair_numbers(self.probe, self.reference)
        turned = self.where(~np.isin(pair_numbers(self.reference, self.probe), listed))
        return Comparisons(
            np.concatenate([self.probe, turned.reference]),
            np.concatenate([self.reference, turned.probe]),
            np.concatenate([self.score, turned.score]),
            np.concatenate([self.mated, turned.mated]),
            self.were_distances,
        )


@dataclass(frozen=True, eq=False)
class MatchLog:
    """`fingers` has a number for each of `names`, the same for samples that mates connect."""

    names: list[str]
    fingers: np.ndarray
    matchers: dict[str, Comparisons]
    unused: Counter[str]
    notes: list[str]
    answers: Answers

    def of_matcher(self, name: str | None) -> Comparisons:
        chosen = [matcher for matcher in self.matchers if not name or matcher.casefold() == name.casefold()]
        if not name and len(chosen) > 1:
            text = "The log has several matchers. Which one is meant?"
            return self.matchers[self.answers.choose("matcher", text, {matcher: matcher for matcher in chosen})]
        if len(chosen) != 1:
            raise UsageError(f"Name one of the log's matchers: {', '.join(self.matchers)}.")
        return self.matchers[chosen[0]]


def _scored(columns: Columns, unused: Counter[str]) -> Comparisons:
    reasons = {
        "the search gave no candidate": columns["score"] == MISS,
        "the comparison failed": np.isnan(columns["score"]),
        "'mated' is neither 1 nor 0": columns["mated"] == UNKNOWN,
        "a sample compared with itself": compared_with_itself(columns),
    }
    dropped = np.zeros(len(columns["score"]), bool)
    for reason, rows in reasons.items():
        unused[reason] += int((rows & ~dropped).sum())
        dropped |= rows
    listed = Comparisons(columns["probe"], columns["reference"], columns["score"], columns["mated"] > 0)
    return listed.where(~dropped) if dropped.any() else listed


def _missed(columns: Columns, expected: np.ndarray) -> np.ndarray:
    """The expected pairs that a search which did not fail has left out."""
    searched = np.isin(expected[:, 0], distinct(columns["probe"][~np.isnan(columns["score"])]))
    probe, reference = (columns[role][columns["mated"] > 0] for role in ("probe", "reference"))
    compared = np.concatenate([pair_numbers(probe, reference), pair_numbers(reference, probe)])
    return expected[searched & ~np.isin(pair_numbers(*expected.T), compared)]


def _are_distances(direction: int, stated: bool | None, by_name: bool | None, answers: Answers) -> bool:
    if not answers.get("scores"):
        if stated is not None:
            return stated
        if not direction:
            return bool(by_name)
        if by_name in (None, direction < 0):
            return direction < 0
    text = "The name of the score's column and the scores of the mates disagree. What are the scores?"
    choices = {"similarities": "Similarities: higher is more alike", "distances": "Distances: lower is more alike"}
    return answers.choose("scores", text, choices) == "distances"


def _assembled(log: TidyLog, matchers: dict[str, Comparisons], notes: list[str]) -> MatchLog:
    size = len(log.numbers)
    ends = np.concatenate([[found.probe[found.mated], found.reference[found.mated]] for found in matchers.values()], 1)
    links = coo_array((np.ones(ends.shape[1], bool), tuple(ends)), (size, size))
    names = [log.spelled.get(number, bare) if bare != NO_CANDIDATE else "" for bare, number in log.numbers.items()]
    return MatchLog(names, connected_components(links, directed=False)[1], matchers, +log.unused, notes, log.answers)


def check_own_log(path: Path, rule_in_words: str, answers: Answers) -> None:
    """Asks about the naming rule by which `match` has just marked a log's mates, if the scores speak against it."""
    with open_table(path) as rows:
        log = tidy(read_comparisons(rows, find_layout(rows, {})), answers)
    check_marks(log, rule_in_words, are_by_name=True)


def read_match_log(path: Path, options: LogOptions | None = None) -> MatchLog:
    options = options or LogOptions()
    with open_table(path, options.answers) as rows:
        layout = find_layout(rows, options.columns)
        log = tidy(read_comparisons(rows, layout), rows.answers)
    mates = settle_mates(log, options.mates, options.finger_rule, "position" in layout.columns)
    notes, matchers = [mates.source, *log.notes], {}
    for name, number in log.matchers.items():
        columns = log.columns_of(number)
        scored = _scored(columns, log.unused)
        found = separation(scored.score, scored.mated)
        if _are_distances(found.direction, options.distances, layout.says_distance, log.answers):
            scored = scored.turned_round()
        usable = scored.with_misses(_missed(columns, mates.expected))
        notes.append(f"{name}: {usable.describe()}")
        if found.is_alike:
            notes.append(f"Warning: with {name}, mates and other pairs score alike. Check which pairs are mated.")
        if scored.mated.any():
            matchers[name] = usable
        else:
            log.unused[f"{name} has no mated comparison"] += len(scored.score)
    if not matchers:
        raise UnreadableFileError(
            f"{path}: No mated comparison was found. {mates.source} Give a truth file or another naming rule."
        )
    return _assembled(log, matchers, notes)
