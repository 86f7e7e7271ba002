"""Settles which of a log's pairs are mated: by a truth file, by the log's own marks or by the samples' names."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from workstation.core.errors import UnreadableFileError
from workstation.core.questions import Answers, Question, QuestionError
from workstation.formats.match_logs.comparisons import UNKNOWN, Columns, Numbering
from workstation.formats.match_logs.mates import fingers_by_rule
from workstation.formats.match_logs.rule_check import Rule, better_rules, separation
from workstation.formats.match_logs.tidying import TidyLog
from workstation.formats.match_logs.truth import read_truth
from workstation.formats.match_logs.words import means_nothing

_KEEP = "keep"
_ENOUGH_TO_DOUBT_MARKS = 20  # mates
_ALIKE = "But mates and other pairs score alike."


@dataclass(frozen=True)
class Mates:
    """`expected` has the pairs (N x 2) that every search should have found. `source` says where they come from."""

    expected: np.ndarray
    source: str


def pair_numbers(probe: np.ndarray, reference: np.ndarray) -> np.ndarray:
    return probe.astype(np.int64) << 32 | reference


def distinct(samples: np.ndarray) -> np.ndarray:
    return np.flatnonzero(np.bincount(samples))


def compared_with_itself(columns: Columns) -> np.ndarray:
    """No row is, where equal names are the only mates: those are two captures under one name."""
    itself = columns["probe"] == columns["reference"]
    return itself & ((columns["mated"] > 0) & ~itself).any()


def _from_truth(log: TidyLog, path: Path, with_position: bool) -> Mates:
    probe, reference, names = log.columns["probe"], log.columns["reference"], list(log.numbers)
    probes = {names[sample] for sample in distinct(probe)}
    references = {names[sample] for sample in distinct(reference) if not means_nothing(names[sample])}
    if len(probes & references) > len(references) / 2:  # one set, whose pairs may be listed either way round
        probes = references = probes | references
    truth = read_truth(path, probes, references, with_position, log.answers.given)
    log.unused.update({f"a row of {path.name}: {reason}": rows for reason, rows in truth.unused.items()})
    log.notes.extend(truth.notes)
    expected = log.numbers.of([name for pair in sorted(truth.pairs) for name in pair]).reshape(-1, 2)
    both_ways = np.concatenate([pair_numbers(*expected.T), pair_numbers(*expected.T[::-1])])
    log.columns["mated"] = np.isin(pair_numbers(probe, reference), both_ways).view(np.int8)
    return Mates(expected, f"Mates are those of {path.name}.")


def _by_rule(log: TidyLog, rule: str) -> Mates:
    probe, reference = log.columns["probe"], log.columns["reference"]
    named, source = fingers_by_rule(list(log.numbers), rule)
    finger = Numbering().of(named)
    mated = finger[probe] == finger[reference]
    log.columns["mated"] = mated.view(np.int8)
    # A probe that met none of its finger's references, though the log has some, missed them.
    met = distinct(probe[mated & (probe != reference)])
    probes, references = distinct(probe), distinct(reference)
    enrolled = {finger[sample]: sample for sample in references.tolist()}
    lonely = [] if np.isin(references, probes).mean() > 0.5 else np.setdiff1d(probes, met).tolist()
    expected = [(sample, enrolled[finger[sample]]) for sample in lonely if finger[sample] in enrolled]
    return Mates(np.array(expected, int).reshape(-1, 2), source)


def _marks_follow_names(log: TidyLog) -> bool:
    """As they do in a log from the `match` command."""
    finger = Numbering().of(fingers_by_rule(list(log.numbers))[0])
    return np.array_equal(finger[log.columns["probe"]] == finger[log.columns["reference"]], log.columns["mated"])


def _judge(log: TidyLog, always_seek_rules: bool) -> tuple[bool, list[Rule]]:
    """Whether the mates score like other pairs with every matcher, and rules that fit the scores better."""
    verdicts: list[bool] = []
    rules: list[Rule] = []
    for matcher in log.matchers.values():
        columns = log.columns_of(matcher)
        rows = np.isfinite(columns["score"]) & (columns["mated"] != UNKNOWN) & ~compared_with_itself(columns)
        if not rows.all():
            columns = {role: column[rows] for role, column in columns.items()}
        mated = columns["mated"] > 0
        found = separation(columns["score"], mated)
        verdicts.append(found.is_alike)
        if not rules and (always_seek_rules or found.is_weak):
            rules = better_rules(list(log.numbers), columns["probe"], columns["reference"], columns["score"], mated)
    return all(verdicts), rules


def _ask_for_rule(log: TidyLog, doubt: str, rules: list[Rule], may_keep: bool) -> QuestionError:
    choices = {rule.pattern: rule.words for rule in rules}
    if may_keep:
        choices[_KEEP] = "Keep the mates as they are"
    text = f"{doubt} Which samples are of one finger?"
    return QuestionError(Question("finger-rule", text, choices, table=str(log.answers.table)))


def check_marks(log: TidyLog, source: str, are_by_name: bool) -> None:
    """Marks can always be kept, since they may be right for a poor matcher, or be replaced by a truth file."""
    if log.answers.get("finger-rule") == _KEEP or not (log.columns["mated"] > 0).any():
        return
    are_alike, rules = _judge(log, always_seek_rules=are_by_name)
    if are_alike and (rules or are_by_name):
        raise _ask_for_rule(log, f"{source} {_ALIKE}", rules, may_keep=True)
    if rules and are_by_name:
        raise _ask_for_rule(log, f"{source} Another naming rule fits the scores clearly better.", rules, may_keep=True)


def _check_rule(log: TidyLog, source: str, was_chosen: bool) -> None:
    are_alike, rules = _judge(log, always_seek_rules=not was_chosen)
    if are_alike and not rules:
        raise UnreadableFileError(
            f"{log.answers.table}: {source} {_ALIKE} So this naming rule does not tell which samples are of one"
            " finger. Give another (--finger-rule) or a truth file (--mates)."
        )
    if are_alike:
        raise _ask_for_rule(log, f"{source} {_ALIKE} So this naming rule does not fit.", rules, may_keep=False)
    if rules and not log.columns["mated"].any():
        raise _ask_for_rule(log, f"{source} No mated comparison was found.", rules, may_keep=False)
    if rules and not log.answers.get("finger-rule"):
        raise _ask_for_rule(log, f"{source} Another naming rule fits the scores clearly better.", rules, may_keep=True)


def answered_rule(answers: Answers) -> str:
    """Empty unless a question about the naming rule was answered with another rule."""
    answer = answers.get("finger-rule") or _KEEP
    return "" if answer == _KEEP else answer


def settle_mates(log: TidyLog, truth_file: Path | None, rule: str, with_position: bool) -> Mates:
    """Fills in the column `mated`."""
    if truth_file:
        return _from_truth(log, truth_file, with_position)
    rule = answered_rule(log.answers) or rule
    if "mated" in log.columns and not rule:
        mates = Mates(np.zeros((0, 2), int), "Mates are those that the log marks.")
        is_ample = int(np.count_nonzero(log.columns["mated"] > 0)) >= _ENOUGH_TO_DOUBT_MARKS
        check_marks(log, mates.source, are_by_name=is_ample and _marks_follow_names(log))
        return mates
    if with_position and not rule:
        raise UnreadableFileError("This candidate list does not say which candidates are mates. Give a truth file.")
    mates = _by_rule(log, rule)
    _check_rule(log, mates.source, was_chosen=bool(rule))
    return mates
