"""Works out which column of a label table is which, and asks where its names and cells leave a doubt."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from workstation.core.errors import UnreadableFileError
from workstation.core.questions import Answers, Question, Topic
from workstation.formats.labels import names
from workstation.formats.labels.scales import read_score
from workstation.formats.sample_names import has_file_ending
from workstation.formats.tables import column_choices, column_titles, plain_name

_ROWS_TO_JUDGE = 5000
_ENOUGH_FOR_A_PATTERN = 6
_ENOUGH_TO_CORRELATE = 12
_AGREEING, _UNRELATED, _OPPOSED = 0.7, 0.3, -0.6  # correlations
_MOST_TO_SUM_UP = 20  # columns
_NONE = "none"


@dataclass(frozen=True)
class LabelColumns:
    """Without `examiner`, each of `scores` is one examiner's."""

    image: int
    examiner: int | None
    scores: list[int]
    sigma: int | None
    subject: int | None
    folder: int | None


def _correlation(first: np.ndarray, second: np.ndarray) -> float:
    """NaN where the columns have too little in common."""
    both = ~np.isnan(first + second)
    if both.sum() < _ENOUGH_TO_CORRELATE or not np.ptp(first[both]) or not np.ptp(second[both]):
        return np.nan
    return float(np.corrcoef(first[both], second[both])[0, 1])


def _counts_up(numbers: np.ndarray) -> bool:
    """As running numbers do, even with gaps or a new start for each case."""
    steps = np.diff(numbers[~np.isnan(numbers)])
    if len(steps) < _ENOUGH_FOR_A_PATTERN:
        return False
    return bool(np.isin(steps, (0, 1)).mean() >= 0.75)


def _is_unlike(numbers: np.ndarray, others: list[np.ndarray]) -> bool:
    """Whether a column is computed from the others, or follows something else than they do."""
    if 2 <= len(others) <= _MOST_TO_SUM_UP:
        table = np.ma.masked_invalid(others)
        for summary in (table.mean(0), table.max(0), table.min(0)):
            gaps = np.abs(summary - np.ma.masked_invalid(numbers)).compressed()
            if len(gaps) >= _ENOUGH_FOR_A_PATTERN and gaps.max() <= 0.5 < np.ptp(table, 0).mean():
                return True
    if any(_correlation(numbers, other) < _OPPOSED for other in others[:2]):
        return True
    if len(others) < 2 or not _correlation(others[0], others[1]) > _AGREEING:
        return False
    return all(_correlation(numbers, other) < _UNRELATED for other in others[:2])


class _Finder:
    def __init__(self, header: Sequence[str], rows: list[list[str]], answers: Answers) -> None:
        self._header, self._rows, self._answers = header, rows[:_ROWS_TO_JUDGE], answers
        self._all_rows = rows
        self._titles = column_titles(header)
        self._roles = list(map(names.role_of, header))

    def _cells(self, column: int) -> list[str]:
        return [row[column] for row in self._rows]

    @cached_property
    def _numbers(self) -> dict[int, np.ndarray]:
        """The columns that could hold scores. An examiner may have done only the last rows, or written 'n/a' a lot."""
        columns = {}
        for column in range(len(self._header)):
            cells = Counter(row[column] for row in self._all_rows)
            scores = {cell: read_score(cell)[0] for cell in cells}
            fitting = sum(times for cell, times in cells.items() if 0 <= scores[cell] <= 100)
            distinct_words = sum(np.isnan(score) for cell, score in scores.items() if cell)
            outside = sum(times for cell, times in cells.items() if scores[cell] < 0 or scores[cell] > 100)
            if fitting and fitting >= distinct_words + outside:
                columns[column] = np.array([scores[cell] for cell in self._cells(column)])
        return columns

    def _named(self, role: names.Role) -> list[int]:
        """A column with the role's own name goes before those with other words for it."""
        columns = [column for column, found in enumerate(self._roles) if found == role]
        return [column for column in columns if plain_name(self._header[column]) == role] or columns

    def _ask(self, topic: Topic, text: str, columns: Sequence[int], if_none: str = "") -> list[int]:
        choices = column_choices(self._header, self._rows, columns)
        if if_none:
            choices[_NONE] = if_none
        chosen = self._answers.settle(Question(topic, text, choices, several=topic == "score-columns"))
        return [self._titles.index(title) for title in chosen if title != _NONE]

    def _image(self) -> int:
        everything = range(len(self._header))
        named = [column for column in everything if self._roles[column] == "image"]
        with_endings = [column for column in everything if any(map(has_file_ending, self._cells(column)[:50]))]
        likely = [column for column in named if column in with_endings] or self._named("image")
        if with_endings and not any(plain_name(self._header[column]) == "image" for column in likely):
            likely = [column for column in likely if column in with_endings] or with_endings
        if len(likely) > 1:
            likely = [column for column in likely if plain_name(self._header[column]) == "image"] or likely
        if len(likely) == 1 and not self._answers.get("image"):
            return likely[0]
        return self._ask("image", "Which column names the images?", everything)[0]

    def _tells_repeats_apart(self, column: int, image: int) -> bool:
        """Whether images come several times, but seldom twice with the same value of this column."""
        images, cells = self._cells(image), self._cells(column)
        repeats = len(images) - len(set(images))
        if "" in images or repeats < max(2, len(images) / 10) or len(set(cells)) > len(images) / 2:
            return False
        if column in self._numbers and (self._roles[column] == "score" or len(self._numbers) == 1):
            return False
        return len(images) - len(set(zip(images, cells, strict=True))) < repeats / 4

    def _examiner(self, image: int, free: list[int]) -> int | None:
        named = [column for column in self._named("examiner") if any(self._cells(column))]
        if not self._named("score"):  # 'Expert' beside 'Trainee' holds scores, and 'Examiner' with 1 or 2 does not
            named = [c for c in named if c not in self._numbers or self._tells_repeats_apart(c, image)]
        if not self._answers.get("examiner"):
            # Beside several unnamed columns of scores, the column may only say who typed them in.
            scoring = [c for c in free if c in self._numbers and not names.is_bookkeeping(self._header[c])]
            if len(named) == 1 and (self._named("score") or len(set(scoring) - set(named)) <= 1):
                return named[0]
            free = named or [column for column in free if self._tells_repeats_apart(column, image)]
            if not free:
                return None
        text = "Which column says who gave each score?"
        return next(iter(self._ask("examiner", text, free, "None of them")), None)

    def _score_beside_examiner(self, numeric: list[int]) -> int:
        likely = self._named("score") or [c for c in numeric if not names.is_bookkeeping(self._header[c])]
        if len(likely) == 1 and (self._named("score") or not self._doubt(likely[0], likely)):
            return likely[0]
        if not likely:
            raise UnreadableFileError("No column of scores was found. Name it 'score'.")
        return self._ask("score", "Which column holds the scores?", sorted({*numeric, *likely}))[0]

    def _doubt(self, column: int, columns: list[int]) -> str:
        """Why this column may be no examiner's, if there is a reason."""
        name, numbers = self._header[column], self._numbers[column]
        others = [self._numbers[other] for other in columns if other != column]
        if self._roles[column] == "score":
            return "may be the only score, or stand beside the examiners' own" if others else ""
        if names.may_be_no_examiner(name):
            return "is not named like an examiner"
        is_sorted_score = any(_correlation(numbers, other) > _AGREEING for other in others[:2])
        if _counts_up(numbers) and not is_sorted_score and not all(map(_counts_up, others)):
            return "looks like a running number or a code"
        if _is_unlike(numbers, others):
            return "does not behave like the other columns"
        return ""

    def _may_be_initials(self, column: int, examiners: list[int]) -> bool:
        """'SD' and 'ID' may be, if their numbers agree with an examiner's."""
        name, numbers = self._header[column], self._numbers[column]
        agrees = any(_correlation(numbers, self._numbers[other]) > _AGREEING for other in examiners[:2])
        return len(plain_name(name)) == 2 and agrees and not _counts_up(numbers)

    def _score_columns(self, numeric: list[int]) -> list[int]:
        likely = [column for column in numeric if not names.is_bookkeeping(self._header[column])]
        likely += [column for column in numeric if column not in likely and self._may_be_initials(column, likely)]
        if not likely and not self._answers.get("score-columns"):
            if self._named("score"):
                return self._named("score")[:1]  # so that its rows are counted, with what is wrong with them
            raise UnreadableFileError("No column of scores was found. Name it 'score'.")
        doubts = [f"'{self._titles[column]}' {why}. " for column in likely if (why := self._doubt(column, likely))]
        if not doubts and not self._answers.get("score-columns"):
            return likely
        return self._ask("score-columns", f"{''.join(doubts[:3])}Which columns hold examiners' scores?", numeric)

    def _folder(self, image: int) -> int | None:
        """A case's number serves as a folder only if one file name comes under several cases."""
        if folders := self._named("folder"):
            return folders[0]
        images = self._cells(image)
        for column in self._named("case"):
            pairs = {pair for pair in zip(images, self._cells(column), strict=True) if all(pair)}
            if len(pairs) > len(dict(pairs)):
                return column
        return None

    def find(self) -> LabelColumns:
        image = self._image()
        sigma, subject = (next(iter(self._named(role)), None) for role in ("sigma", "subject"))
        folder = self._folder(image)
        free = [column for column in range(len(self._header)) if column not in (image, sigma, subject, folder)]
        # An image has one subject, so a 'person' who changes between its rows is the examiner.
        examiner = self._examiner(image, free if subject is None else [*free, subject])
        if subject == examiner:
            subject = None
        numeric = [column for column in free if column in self._numbers and column != examiner]
        if examiner is None:
            scores = self._score_columns(numeric)
        elif self._answers.get("score"):
            scores = self._ask("score", "Which column holds the scores?", numeric)
        else:
            scores = [self._score_beside_examiner(numeric)]
        return LabelColumns(image, examiner, scores, sigma, subject, folder)


def find_columns(header: Sequence[str], rows: list[list[str]], answers: Answers) -> LabelColumns:
    return _Finder(header, rows, answers).find()
