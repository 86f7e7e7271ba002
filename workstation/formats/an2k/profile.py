"""What a lab puts into every transaction: its agency codes, its Type-2 fields, and its examiners' names in ASCII."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from workstation.core.errors import UsageError, WorkstationError
from workstation.core.files import write_whole
from workstation.core.paths import user_folder
from workstation.formats.an2k.records import join_items

LONGEST_SOURCE = 36
_FORMAT, _VERSION = "fingermark-search-profile", 1
_CODES = {
    "origin": "The originating agency",
    "destination": "The destination agency",
    "source": "The source agency",
    "affiliation": "The affiliation",
    "case_prefix": "The case prefix",
}
_TYPE_2_LINE = re.compile(r"\s*2\.([0-9]{1,4})\s*[:=]\s*(\S.*?)\s*")
_NOT_THE_LABS = (0, 1, 2, 999)  # the length, the IDC and the binary field


def _require_ascii(subject: str, text: str) -> None:
    if found := re.search("[^ -~]", text):
        raise UsageError(f"{subject} must be plain ASCII, and has {found[0]!r}.")


@dataclass(frozen=True)
class Profile:
    """`type_2` has lines such as "2.011: {case}|1". `names` gives each examiner's surname and given name."""

    origin: str = ""
    destination: str = ""
    source: str = ""
    affiliation: str = ""
    case_prefix: str = ""
    type_2: tuple[str, ...] = ()
    names: Mapping[str, tuple[str, str]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for name, subject in _CODES.items():
            _require_ascii(subject, getattr(self, name))
        if len(self.source) > LONGEST_SOURCE:
            raise UsageError(f"The source agency can have at most {LONGEST_SOURCE} characters.")
        for examiner, (surname, given_name) in self.names.items():
            _require_ascii(f"The spelling of {examiner}", surname + given_name)
            if not surname.strip():
                raise UsageError(f"The spelling of {examiner} needs a surname.")
        self.type_2_fields("")

    def type_2_fields(self, case_number: str) -> dict[int, str]:
        """A bar parts items, and a field that is given again gets another subfield."""
        subfields: dict[int, list[list[str]]] = {}
        for line in self.type_2:
            found = _TYPE_2_LINE.fullmatch(line)
            if not found or int(found[1]) in _NOT_THE_LABS:
                raise UsageError(f"'{line}' is not a Type-2 field from 2.003 up, written as in '2.073: AB1234567'.")
            _require_ascii(f"Field 2.{found[1]}", found[2])
            items = [item.strip().replace("{case}", case_number) for item in found[2].split("|")]
            subfields.setdefault(int(found[1]), []).append(items)
        return {number: join_items(*items) for number, items in subfields.items()}

    def spelling(self, examiner: str) -> tuple[str, str] | None:
        return next((names for name, names in self.names.items() if name.casefold() == examiner.casefold()), None)


def own_profile_file() -> Path:
    return user_folder() / "search-profile.json"


def load_profile(path: Path | None = None) -> Profile:
    """The user's own, which may not exist yet, unless a `path` is given."""
    file = path or own_profile_file()
    if not path and not file.exists():
        return Profile()
    try:
        stored = json.loads(file.read_bytes())
        if stored.get("version", _VERSION) > _VERSION:
            raise UsageError("It was written by a newer release.")
        if unknown := set(stored) - {"format", "version", "type_2", "names", *_CODES}:
            raise UsageError(f"It has a key '{min(unknown)}', which a profile does not have.")
        return Profile(
            **{name: stored.get(name, "") for name in _CODES},
            type_2=tuple(stored.get("type_2", ())),
            names={name: (one["surname"], one.get("given_name", "")) for name, one in stored.get("names", {}).items()},
        )
    except UsageError as error:
        raise WorkstationError(f"The profile {file} cannot be used. {error}") from error
    except OSError as error:
        raise WorkstationError(f"The profile {file} cannot be read: {error.strerror}.") from error
    except (ValueError, TypeError, KeyError, AttributeError) as error:
        raise WorkstationError(f"The profile {file} is not JSON in a profile's form. Mend or delete it.") from error


def save_profile(profile: Profile) -> None:
    stored = {
        "format": _FORMAT,
        "version": _VERSION,
        **{name: getattr(profile, name) for name in _CODES},
        "type_2": profile.type_2,
        "names": {name: {"surname": one[0], "given_name": one[1]} for name, one in profile.names.items()},
    }
    write_whole(own_profile_file(), json.dumps(stored, indent=1, ensure_ascii=False).encode(), make_folder=True)
