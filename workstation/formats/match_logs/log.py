"""A match log, ready to use: similarities, with mates known."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from workstation.core.errors import UnreadableFileError, UsageError
from workstation.formats.match_logs.comparisons import NO_CANDIDATE, UNKNOWN, Columns, Numbering, read_comparisons
from workstation.formats.match_logs.layout import find_layout
from workstation.formats.match_logs.mates import fingers_by_rule, read_mates
from workstation.formats.sample_names import bare_name
from workstation.formats.tables import open_table

MISS = -np.inf


@dataclass(frozen=True)
class LogOptions:
    """`columns` gives a vendor's name for each role. `distances` is worked out from the scores if None."""

    mates: Path | None = None
    finger_rule: str = ""
    columns: Mapping[str, str] = field(default_factory=dict)
    distances: bool | None = None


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
        turned = self.where(~np.isin(_pairs(self.reference, self.probe), _pairs(self.probe, self.reference)))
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

    def of_matcher(self, name: str | None) -> Comparisons:
        chosen = [matcher for matcher in self.matchers if not name or matcher.casefold() == name.casefold()]
        if len(chosen) != 1:
            raise UsageError(f"Name one of the log's matchers: {', '.join(self.matchers)}.")
        return self.matchers[chosen[0]]


def _pairs(probe: np.ndarray, reference: np.ndarray) -> np.ndarray:
    return probe.astype(np.int64) << 32 | reference


def _settle_mates(
    columns: Columns, numbers: Numbering, options: LogOptions, with_position: bool
) -> tuple[np.ndarray, str]:
    """Fills in `mated`.

    Returns the mated pairs (N x 2) that every search should have found, and where mates came from.
    """
    probe, reference = columns["probe"], columns["reference"]
    if options.mates:
        listed = [pair for pair in sorted(read_mates(options.mates, with_position)) if pair[0] in numbers]
        expected = numbers.of([name for pair in listed for name in pair]).reshape(-1, 2)
        both_ways = np.concatenate([_pairs(*expected.T), _pairs(*expected.T[::-1])])
        columns["mated"] = np.isin(_pairs(probe, reference), both_ways).view(np.int8)
        return expected, f"Mates are those of {options.mates.name}."
    if "mated" in columns and not options.finger_rule:
        return np.zeros((0, 2), int), "Mates are those that the log marks."
    if with_position and not options.finger_rule:
        raise UnreadableFileError("This candidate list does not say which candidates are mates. Give a truth file.")
    named, note = fingers_by_rule(list(numbers), options.finger_rule)
    finger = Numbering().of(named)
    columns["mated"] = (finger[probe] == finger[reference]).view(np.int8)
    # A probe that met none of its finger's references, though the log has some, missed them.
    met = np.unique(probe[(columns["mated"] > 0) & (probe != reference)])
    enrolled = {finger[sample]: sample for sample in np.unique(reference).tolist()}
    lonely = [] if np.isin(np.unique(reference), probe).mean() > 0.5 else np.setdiff1d(probe, met).tolist()
    expected_pairs = [(sample, enrolled[finger[sample]]) for sample in lonely if finger[sample] in enrolled]
    return np.array(expected_pairs, int).reshape(-1, 2), note


def _usable(
    listed: Comparisons, expected: np.ndarray, distances: bool | None, by_name: bool, unused: Counter[str]
) -> Comparisons:
    searched = np.isin(expected[:, 0], listed.probe[~np.isnan(listed.score)])
    found = listed.where(listed.mated > 0)
    missed = expected[searched & ~np.isin(_pairs(*expected.T), _pairs(found.probe, found.reference))]
    itself = listed.probe == listed.reference
    reasons = {
        "the comparison failed": np.isnan(listed.score),
        "'mated' is neither 1 nor 0": listed.mated == UNKNOWN,
        # Where equal names are the only mates, they are two captures under one name.
        "a sample compared with itself": itself & ((listed.mated > 0) & ~itself).any(),
    }
    dropped = listed.score == MISS
    for reason, rows in reasons.items():
        unused[reason] += int((rows & ~dropped).sum())
        dropped |= rows
    kept = listed.where(~dropped)
    mated = kept.mated > 0
    if distances is None:
        has_both = 0 < mated.sum() < len(mated)
        distances = np.sign(kept.score[mated] - np.median(kept.score[~mated])).sum() < 0 if has_both else by_name
    return Comparisons(
        np.concatenate([kept.probe, missed[:, 0]], dtype=np.int32),
        np.concatenate([kept.reference, missed[:, 1]], dtype=np.int32),
        np.concatenate([-kept.score if distances else kept.score, np.full(len(missed), MISS)]),
        np.concatenate([mated, np.ones(len(missed), bool)]),
        bool(distances),
    )


def read_match_log(path: Path, options: LogOptions | None = None) -> MatchLog:
    options = options or LogOptions()
    with open_table(path) as rows:
        layout = find_layout(rows, options.columns)
        raw = read_comparisons(rows, layout)
    numbers, matcher_numbers, columns = Numbering(), Numbering(), raw.columns
    same_sample = numbers.of(list(map(bare_name, raw.names)))
    spelled = dict(zip(same_sample.tolist(), map(str.strip, raw.names), strict=True))
    for role in ("probe", "reference"):
        columns[role] = same_sample[columns[role]]
    columns["matcher"] = matcher_numbers.of([name.strip() or "matcher" for name in raw.matchers])[columns["matcher"]]
    expected, note = _settle_mates(columns, numbers, options, "position" in layout.columns)
    notes, matchers = [note], {}
    unnamed = np.isin(columns["probe"], numbers.get("", -1)) | np.isin(columns["reference"], numbers.get("", -1))
    raw.unused["a sample has no name"] += int(unnamed.sum())
    everything = Comparisons(columns["probe"], columns["reference"], columns["score"], columns["mated"])
    for name, number in matcher_numbers.items():
        listed = everything.where((columns["matcher"] == number) & ~unnamed)
        usable = _usable(listed, expected, options.distances, layout.says_distance, raw.unused)
        if usable.mated.any():
            matchers[name] = usable
        notes.append(f"{name}: {usable.describe()}")
    if not matchers:
        raise UnreadableFileError(
            f"{path}: No mated comparison was found. {note} Give a truth file or another naming rule."
        )
    ends = np.concatenate([[found.probe[found.mated], found.reference[found.mated]] for found in matchers.values()], 1)
    links = coo_array((np.ones(ends.shape[1], bool), tuple(ends)), (len(numbers), len(numbers)))
    names = [spelled.get(number, bare) if bare != NO_CANDIDATE else "" for bare, number in numbers.items()]
    return MatchLog(names, connected_components(links, directed=False)[1], matchers, +raw.unused, notes)
