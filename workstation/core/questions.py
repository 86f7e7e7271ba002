"""What to ask when a table can be read in two ways, and the answers that were given."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal, Self, get_args

from workstation.core.errors import UnreadableFileError, UsageError

Topic = Literal[
    "sheet",
    "decimal",
    "blanks",
    "image",
    "examiner",
    "score",
    "score-columns",
    "out-of",
    "finger-rule",
    "scores",
    "matcher",
    "mate-columns",
    "mated",
    "unknown-mates",
    "folders",
]
TOPICS: tuple[str, ...] = get_args(Topic)
_ALSO_OPTIONS = ("out-of", "finger-rule", "scores", "matcher")
_ANSWER = re.compile(f"(?:(.+?):)??({'|'.join(TOPICS)})=(.*)", re.DOTALL)


@dataclass(frozen=True)
class Answer:
    """`table` is a path or a file name. Without one, the answer holds for every table."""

    topic: str
    value: str
    table: str = ""

    @classmethod
    def parse(cls, text: str) -> Self:
        if not (parts := _ANSWER.fullmatch(text)):
            raise UsageError(f"An answer is [TABLE:]TOPIC=CHOICE, where the topic is one of {', '.join(TOPICS)}.")
        return cls(parts[2], parts[3], parts[1] or "")

    def __str__(self) -> str:
        if self.table:
            return f"{self.table}:{self.topic}={self.value}"
        return f"{self.topic}={self.value}"


@dataclass(frozen=True)
class Question:
    """`choices` has the words for each possible answer. With `several`, an answer joins some of them with commas."""

    topic: Topic
    text: str
    choices: Mapping[str, str]
    several: bool = False
    table: str = ""

    def answer(self, *chosen: str) -> Answer:
        return Answer(self.topic, ",".join(chosen), self.table)

    def for_the_terminal(self) -> str:
        if self.several:
            example = self.answer(*list(self.choices)[:-1] or self.choices)
            lines = [f'Name one or more of these, as in --answer "{example}":']
            lines += [f"  {words}" for words in self.choices.values()]
        else:
            lines = ["Add one of these:"]
            lines += [f'  --answer "{self.answer(value)}"    {words}' for value, words in self.choices.items()]
        if self.topic in _ALSO_OPTIONS:
            lines.append(f"The option --{self.topic} settles it for all tables at once.")
        return "\n".join([f"{self.table}: {self.text}", *lines])


class QuestionError(UnreadableFileError):
    """The command refuses with it, and the window asks it."""

    def __init__(self, question: Question) -> None:
        super().__init__(question)
        self.question = question

    def __str__(self) -> str:
        return self.question.for_the_terminal()


@dataclass(frozen=True)
class Answers:
    """Those that bear on one table."""

    table: Path
    given: Sequence[Answer] = ()

    def get(self, topic: Topic) -> str | None:
        """The last answer on the topic. One for this table goes before one for all."""
        for tables in ((self.table, Path(self.table.name)), (Path(),)):
            for answer in reversed(self.given):
                if answer.topic == topic and Path(answer.table) in tables:
                    return answer.value
        return None

    def settle(self, question: Question) -> list[str]:
        """What was chosen. Raises the question if it has no answer, or one that is not among its choices."""
        question = replace(question, table=str(self.table))
        given = self.get(question.topic)
        if given is None:
            raise QuestionError(question)
        known = {choice.casefold(): choice for choice in question.choices}
        chosen = [value.strip().casefold() for value in (given.split(",") if question.several else [given])]
        if not set(chosen) <= set(known):
            raise QuestionError(replace(question, text=f"'{given}' is not one of the choices. {question.text}"))
        return [known[value] for value in dict.fromkeys(chosen)]

    def choose(self, topic: Topic, text: str, choices: Mapping[str, str]) -> str:
        return self.settle(Question(topic, text, choices))[0]
