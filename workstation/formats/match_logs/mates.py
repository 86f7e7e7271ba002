"""Which samples are of the same finger: from a truth file, or by a rule on their names."""

import re
from collections.abc import Sequence
from pathlib import Path

from workstation.core.errors import UnreadableFileError, UsageError
from workstation.formats.match_logs.comparisons import finger_of_subject
from workstation.formats.sample_names import bare_name
from workstation.formats.tables import open_table

_MINEX = r"[a-z](\d{3}_\d{2})$"
_BEFORE_LAST_UNDERSCORE = r"^(.+)_[^_/]*$"


def fingers_by_rule(names: Sequence[str], rule: str = "") -> tuple[list[str], str]:
    """Each bare name's finger, and the rule in words. A name that the rule does not fit is a finger of its own."""
    if rule:
        words = f"the same match of the pattern {rule}"
    elif all(re.search(_MINEX, name) for name in names):
        rule, words = _MINEX, "the same subject and finger position, as in MINEX"
    elif sum(bool(re.search(_BEFORE_LAST_UNDERSCORE, name)) for name in names) > len(names) / 2:
        rule, words = _BEFORE_LAST_UNDERSCORE, "the same name up to the last underscore"
    else:
        rule, words = "(.+)", "the same name"
    try:
        pattern = re.compile(rule, re.IGNORECASE)
    except re.error as error:
        raise UsageError(f"The naming rule '{rule}' is not a regular expression: {error}.") from error
    matches = list(map(pattern.search, names))
    fingers = [" ".join(m.groups("")) or m[0] if m else f"\0{name}" for m, name in zip(matches, names, strict=True)]
    example = next((f" ('{m.string}' is finger '{f}')" for m, f in zip(matches, fingers, strict=True) if m), "")
    return fingers, f"Mates have {words}{example}."


def read_mates(path: Path, with_position: bool) -> set[tuple[str, str]]:
    """Bare names of probe and mate. Where candidates carry a finger position, it is the third column."""
    pairs = set()
    with open_table(path) as table:
        for row in table.after(-1):
            cells = [cell.strip() for cell in row if cell.strip()]
            if len(cells) == 2 + with_position:
                mate = finger_of_subject(bare_name(cells[1]), cells[2]) if with_position else cells[1]
                pairs.add((bare_name(cells[0]), bare_name(mate)))
        if not pairs:
            columns = (
                "probe, subject and finger position, since mates are per finger" if with_position else "probe and mate"
            )
            raise UnreadableFileError(f"Each row of this truth file should be: {columns}.")
    return pairs
