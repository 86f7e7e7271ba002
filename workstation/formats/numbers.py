"""Numbers as people and spreadsheets write them, with a decimal point or comma and with grouped thousands."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence

import numpy as np

from workstation.core.questions import Answers

_PLAIN = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d+)?")
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}(?P<group>[,.'’ ])(\d{2,3}(?P=group))*\d{3}((?!(?P=group))[,.]\d+)?")
_OTHER_MARK = {".": ",", ",": "."}
_THOUSAND = 1000


def _parse(cell: str) -> tuple[float, str]:
    """The number, and the decimal mark that its grouping implies. A single mark is taken for a decimal one."""
    text = unicodedata.normalize("NFKC", cell).replace("−", "-").removesuffix("%").strip().removeprefix("'")
    if _PLAIN.fullmatch(text):
        return float(text.replace(",", ".")), ""
    if grouped := _GROUPED.fullmatch(text):
        return float(text.replace(grouped["group"], "").replace(",", ".")), _OTHER_MARK.get(grouped["group"], "")
    return math.nan, ""


def to_number(cell: str) -> float:
    """NaN for what is no finite number. '1.460' is a decimal here: where it could be more, use `NumberColumn`."""
    number = _parse(cell.strip())[0]
    return number if math.isfinite(number) else math.nan


def is_number(cell: str) -> bool:
    return not math.isnan(to_number(cell))


def to_numbers(cells: Sequence[str]) -> np.ndarray:
    """For a column of codes, which has few different cells."""
    numbers = {cell: to_number(cell) for cell in set(cells)}
    return np.fromiter(map(numbers.__getitem__, cells), float, len(cells))


def _marks_before_three_digits(lines: str) -> np.ndarray:
    """For each line, the code of the character before its last three if those are digits, or else 0."""
    characters = np.frombuffer(f"   \n{lines}\n".encode(), np.uint8)
    ends = np.flatnonzero(characters == ord("\n"))[1:]
    last_three = characters[ends[:, None] - np.arange(1, 4)]
    return characters[ends - 4] * ((last_three >= ord("0")) & (last_three <= ord("9"))).all(1)


class NumberColumn:
    """Reads a long column in batches. Only the whole column can tell whether 1.460 is a decimal or 1460."""

    def __init__(self) -> None:
        self._doubtful_marks: list[np.ndarray] = []
        self._decimal_marks: Counter[str] = Counter()
        self._implied_marks: set[str] = set()
        self._whole = 0

    def read(self, cells: Sequence[str]) -> np.ndarray:
        """NaN for what is no finite number. Doubtful cells are read as decimals until `settle`."""
        if not cells:
            return np.zeros(0)
        lines = "\n".join(cells)
        try:
            numbers = self._read_plain(cells, lines)
        except ValueError:
            numbers, lines = self._read_each(cells)
        numbers[np.isinf(numbers)] = np.nan
        marks = _marks_before_three_digits(lines)
        size = np.abs(numbers)
        marks[((marks != ord(".")) & (marks != ord(","))) | (size < 1) | (size >= _THOUSAND)] = 0
        self._doubtful_marks.append(marks)
        for mark in _OTHER_MARK:
            self._decimal_marks[mark] += lines.count(mark) - int(np.count_nonzero(marks == ord(mark)))
        self._whole += int(np.count_nonzero((numbers > 0) & (numbers == np.floor(numbers)) & (marks == 0)))
        return numbers

    @staticmethod
    def _read_plain(cells: Sequence[str], lines: str) -> np.ndarray:
        if not lines.isascii() or any(odd in lines for odd in "_ \t") or lines.count("\n") >= len(cells):
            raise ValueError("float() would accept these cells, but their marks cannot be found by position")
        with_points = lines.replace(",", ".").split("\n") if "," in lines else cells
        return np.fromiter(map(float, with_points), float, len(cells))

    def _read_each(self, cells: Sequence[str]) -> tuple[np.ndarray, str]:
        """Also returns a line for each cell, which is empty where it has no mark that could be doubted."""
        numbers, lines = [], []
        for cell in map(str.strip, cells):
            if _PLAIN.fullmatch(cell):
                numbers.append(float(cell.replace(",", ".")))
                lines.append(cell)
                continue
            number, implied = _parse(cell)
            numbers.append(number)
            if implied:
                self._implied_marks.add(implied)
            lines.append("" if implied or math.isnan(number) else cell.rstrip("%").strip())
        return np.array(numbers), "\n".join(lines)

    def settle(self, numbers: np.ndarray, answers: Answers) -> list[str]:
        """Corrects all that `read` returned, in place, where a mark groups thousands. Returns notes."""
        marks, notes = np.concatenate(self._doubtful_marks), []
        for mark in _OTHER_MARK:
            rows = (marks == ord(mark)) & np.isfinite(numbers)
            if count := np.count_nonzero(rows):
                example = f"{abs(numbers[rows.argmax()]):.3f}".replace(".", mark)
                if self._decimal_mark(mark, int(count), example, answers) != mark:
                    numbers[rows] = np.rint(numbers[rows] * _THOUSAND)
                    notes.append(f"Scores such as {example} were read as {example.replace(mark, '')}.")
        return notes

    def _decimal_mark(self, mark: str, doubtful: int, example: str, answers: Answers) -> str:
        if not answers.get("decimal") and (shown := self._shown_by_other_cells(mark, doubtful)):
            return shown
        as_decimal = f"{example} is between {int(example[:-4])} and {int(example[:-4]) + 1}"
        as_thousands = f"{example} is {example.replace(mark, '')}"
        choices = {
            "point": f"Decimal point: {as_decimal if mark == '.' else as_thousands}",
            "comma": f"Decimal comma: {as_decimal if mark == ',' else as_thousands}",
        }
        text = f"The score '{example}' could be a decimal or a thousand, and the other scores do not tell which."
        return "." if answers.choose("decimal", text, choices) == "point" else ","

    def _shown_by_other_cells(self, mark: str, doubtful: int) -> str | None:
        other = _OTHER_MARK[mark]
        shown = self._implied_marks | {seen for seen, count in self._decimal_marks.items() if count}
        if shown == {other}:
            # Thousands are credible beside other grouped numbers, or beside small whole ones.
            return other if self._implied_marks or self._whole > self._decimal_marks[other] else None
        if shown == {mark}:
            # A few stray decimals among many whole numbers prove nothing.
            is_stray = not self._implied_marks and self._decimal_marks[mark] < min(self._whole, doubtful)
            return None if is_stray else mark
        return mark if mark == "." and not shown and not self._whole else None
