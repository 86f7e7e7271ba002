"""Which samples are of the same finger, by a rule on their names."""

import re
from collections.abc import Sequence

from workstation.core.errors import UsageError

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
