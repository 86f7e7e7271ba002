"""Truth files: which references are the mates of a log's probes."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path

from workstation.core.errors import UnreadableFileError
from workstation.core.questions import Answer, Answers, Question
from workstation.formats.match_logs.comparisons import finger_of_subject
from workstation.formats.match_logs.words import SPELLINGS, means_no_mate, yes_or_no
from workstation.formats.numbers import is_number
from workstation.formats.sample_names import bare_name, path_parts
from workstation.formats.tables import (
    blanks_repeat_the_row_above,
    column_choices,
    column_titles,
    open_table,
    plain_name,
)

_ROWS_TO_JUDGE = 5000
_PROBE_NAMES = (*SPELLINGS["probe"], "image", "file", "filename")
_MATE_NAMES = (re.compile(r"mate|true|truth"), re.compile(r"^(ref|gallery|source|target|enrol|exemplar|known|subject)"))
_POSITION_NAMES = re.compile(r"position|finger|fgp|frgp")
_REMARK = re.compile(r"\s*(\s#.*|\s\(.*\))$")


@dataclass
class Truth:
    """`pairs` has the bare names of probe and mate, as the log spells them."""

    pairs: set[tuple[str, str]] = field(default_factory=set)
    unused: Counter[str] = field(default_factory=Counter)
    notes: list[str] = field(default_factory=list)


def _shape(name: str) -> tuple[bool, bool, frozenset[str]]:
    stem = name.rpartition("/")[2]
    return any(map(str.isdigit, stem)), any(map(str.isalpha, stem)), frozenset(re.findall(r"[\W_]", stem))


class _LogNames:
    """Finds a truth file's names among a log's, where only one of the two gives folders."""

    def __init__(self, names: Collection[str]) -> None:
        self.names = names
        self.find = cache(self._find)

    @cached_property
    def _by_file_name(self) -> dict[str, list[str]]:
        names = defaultdict(list)
        for name in self.names:
            names[name.rpartition("/")[2]].append(name)
        return names

    @cached_property
    def _shapes(self) -> set[object]:
        return set(map(_shape, self.names))

    def _find(self, cell: str) -> str | None:
        for name in (bare_name(cell), bare_name(_REMARK.sub("", cell))):
            if name in self.names:
                return name
            backwards = path_parts(name)[::-1]
            namesakes = self._by_file_name.get(name.rpartition("/")[2], ())
            fitting = [own for own in namesakes if all(map(str.__eq__, path_parts(own)[::-1], backwards))]
            if len(fitting) == 1:
                return fitting[0]
        return None

    def could_be_one(self, cell: str) -> bool:
        return _shape(bare_name(_REMARK.sub("", cell))) in self._shapes

    def refuse_namesakes(self, cells: Collection[str]) -> None:
        """case41/mark2 and case42/mark2 cannot both be the log's mark2."""
        folders: dict[str, tuple[list[str], str]] = {}
        for cell in cells:
            name, folder = self.find(cell), path_parts(bare_name(cell))[-2:-1]
            if name and folder and (other := folders.setdefault(name, (folder, cell)))[0] != folder:
                raise UnreadableFileError(
                    f"'{other[1]}' and '{cell}' could both be the log's '{name}'. Export the log with its folders."
                )


def _header_and_start(rows: list[list[str]], probes: _LogNames) -> tuple[list[str], int]:
    """The header, which is blank if there is none, and the number of the first row of data."""
    start = next((number for number, row in enumerate(rows) if any(map(probes.find, row))), None)
    if start is None:
        raise UnreadableFileError(f"It names none of the log's probes, such as '{min(probes.names)}'.")
    for number in reversed(range(start)):
        if any(plain_name(cell) in _PROBE_NAMES for cell in rows[number]):
            return rows[number], number + 1
    while start and any(probes.could_be_one(cell) and re.search(r"\d", cell) for cell in rows[start - 1][:2]):
        start -= 1  # a probe that the log does not have
    return rows[start - 1] if start else [""] * len(rows[0]), start


class _Table:
    """A truth file's rows. Its columns are told by their names, or else by which of them name the log's samples."""

    def __init__(self, rows: list[list[str]], probes: _LogNames, references: _LogNames, answers: Answers) -> None:
        self._probes, self._references, self._answers = probes, references, answers
        width = max(map(len, rows))
        for row in rows:
            row += [""] * (width - len(row))
        self._header, start = _header_and_start(rows, probes)
        self.rows = [row for row in rows[start:] if row != self._header and "".join(row).strip("-+=")]
        self._names = list(map(plain_name, self._header))
        self._cells = [[cell for cell in cells if cell] for cells in zip(*self.rows[:_ROWS_TO_JUDGE], strict=True)]
        found = [sum(probes.find(row[column]) is not None for row in self.rows) for column in range(width)]
        named = [column for column in range(width) if found[column] and self._names[column] in _PROBE_NAMES]
        # Where probes and references are one set, both columns name probes, and the first is meant.
        filled_with_probes = [column for column in range(width) if 2 * found[column] >= max(found)]
        self.probe = (named or filled_with_probes)[0]
        self._others = [column for column in range(width) if column != self.probe and self._cells[column]]

    def _named_like_mates(self, columns: list[int]) -> list[int]:
        named = ([column for column in columns if pattern.search(self._names[column])] for pattern in _MATE_NAMES)
        return next(filter(None, named), [])

    def mate_columns(self) -> list[int]:
        find = self._references.find
        found = {column: sum(any(map(find, self.split(row[column]))) for row in self.rows) for column in self._others}
        columns = [column for column in self._others if found[column]]
        if not columns:
            raise UnreadableFileError(
                f"It names none of the log's references, such as '{min(self._references.names)}'."
                " Each row of this truth file should be: probe and mate."
            )
        if not self._answers.get("mate-columns"):
            if named := self._named_like_mates(columns):
                return named
            # A note may mention a reference now and then.
            columns = [c for c in columns if c == columns[0] or found[c] > len(self._cells[c]) / 2]
            if len(columns) == 1:
                return columns
        choices = column_choices(self._header, self.rows, columns)
        text = "Several columns name references of the log. Which of them name the probe's mates?"
        chosen = self._answers.settle(Question("mate-columns", text, choices, several=True))
        return list(map(column_titles(self._header).index, chosen))

    def subject_and_position(self) -> tuple[int, int]:
        named = [column for column in self._others if _POSITION_NAMES.search(self._names[column])]
        later = [column for column in self._others if column > self.probe and column not in named]
        subjects = self._named_like_mates([column for column in self._others if column not in named]) or later
        positions = named or [column for column in later if column not in subjects[:1]]
        if not subjects or not positions or not any(map(is_number, self._cells[positions[0]])):
            raise UnreadableFileError(
                "Each row of this truth file should be: probe, subject and finger position, since mates are per finger."
            )
        return subjects[0], positions[0]

    def verdict_column(self, taken: Sequence[int]) -> int | None:
        """Some truth files list other pairs too, with a column of yes and no."""
        for column in self._others:
            said = list(map(yes_or_no, self._cells[column]))
            if column in taken or said.count(None) > len(said) / 10:
                continue
            if self._names[column] in (*SPELLINGS["mated"], "match", "truth", "label"):
                return column
            if False in said:
                title = column_titles(self._header)[column]
                choices = {"yes": "Yes: only rows with a yes or a 1 are mates", "no": "No: every row names a mate"}
                if self._answers.choose("mated", f"Does '{title}' say whether a pair is mated?", choices) == "yes":
                    return column
        return None

    def split(self, cell: str) -> list[str]:
        """One cell may list several mates."""
        names = re.split(r"[\s,;|]+", cell)
        if len(names) > 1 and not self._references.find(cell) and all(map(self._references.could_be_one, names)):
            return names if any(map(self._references.find, names)) else [cell]
        return [cell]

    def fill_merged_probes(self) -> None:
        blank = sum(not row[self.probe] for row in self.rows)
        if blank and blanks_repeat_the_row_above("probe", blank, len(self.rows), self._answers):
            for above, row in zip(self.rows, self.rows[1:], strict=False):
                row[self.probe] = row[self.probe] or above[self.probe]


def _listed_mates(
    table: _Table, probes: _LogNames, references: _LogNames, with_position: bool, unused: Counter[str]
) -> list[tuple[str, str]]:
    """Each probe as the log spells it, with each of its mates as the truth file does."""
    columns = table.subject_and_position() if with_position else table.mate_columns()
    verdict, listed = table.verdict_column(columns), []
    for row in table.rows:
        cells = [row[column] for column in columns]
        if not with_position:
            names = [name for cell in cells for name in table.split(cell)]
            mates = [name for name in names if (name and references.find(name)) or not means_no_mate(name)]
        elif references.find(mate := finger_of_subject(bare_name(cells[0]), cells[1])) or not means_no_mate(cells[0]):
            mates = [mate] if is_number(cells[1]) else []
        else:
            mates = []
        if not (probe := probes.find(row[table.probe])):
            unused["its probe is not in the log"] += 1
        elif not mates:
            unused["it names no mate"] += 1
        elif verdict is not None and not yes_or_no(row[verdict]):
            unused["it does not mark its pair as mated"] += 1
        else:
            listed += [(probe, mate) for mate in mates]
    return listed


def _mean_no_mate(strange: list[str], answers: Answers) -> bool:
    examples = ", ".join(f"'{name}'" for name in strange[:5])
    text = f"Some mates are not in the log, and are not named like its references: {examples}. What do they mean?"
    choices = {"none": "The probe has no mate", "missed": "They are mates that the matcher did not find"}
    return answers.choose("unknown-mates", text, choices) == "none"


def read_truth(
    path: Path, probes: Collection[str], references: Collection[str], with_position: bool, answers: Sequence[Answer]
) -> Truth:
    """Takes the log's bare names. Where its candidates carry a finger position, so must the mates."""
    truth, known_probes, known_references = Truth(), _LogNames(probes), _LogNames(references)
    with open_table(path, answers) as source:
        rows = [cells for row in source.after(-1) if any(cells := [cell.strip() for cell in row])]
        table = _Table(rows, known_probes, known_references, source.answers)
        table.fill_merged_probes()
        known_probes.refuse_namesakes([row[table.probe] for row in table.rows])
        listed = _listed_mates(table, known_probes, known_references, with_position, truth.unused)
        known_references.refuse_namesakes([mate for _, mate in listed])
        absent = {mate for _, mate in listed if not known_references.find(mate)}
        strange = {mate for mate in absent if not known_references.could_be_one(mate)}
        if strange and _mean_no_mate(sorted(strange), source.answers):
            truth.unused["it names no mate"] += sum(mate in strange for _, mate in listed)
            listed = [(probe, mate) for probe, mate in listed if mate not in strange]
            absent -= strange
    truth.pairs = {(probe, known_references.find(mate) or bare_name(mate)) for probe, mate in listed}
    if absent:
        truth.notes.append(f"{len(absent):,} mates of {path.name}, such as '{min(absent)}', are nowhere in the log.")
    return truth
