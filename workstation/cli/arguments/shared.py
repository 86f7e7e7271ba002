"""Options that several commands take, and how a command is declared."""

import argparse
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeAlias

from workstation.core.errors import UsageError
from workstation.core.questions import Answer
from workstation.core.scale import Scale

Parser = argparse.ArgumentParser
Commands: TypeAlias = "argparse._SubParsersAction[Parser]"
Run = Callable[[argparse.Namespace], int | None]  # returns the exit status, if it can be other than 0


def within(kind: type, low: float, high: float) -> Callable[[str], Any]:
    def number(text: str) -> Any:
        if not low <= kind(text) <= high:
            raise argparse.ArgumentTypeError(f"{text} is outside {low:g} to {high:g}")
        return kind(text)

    return number


def resolution(text: str) -> Scale:
    try:
        return Scale(float(text), "user")
    except UsageError as error:
        raise argparse.ArgumentTypeError(str(error)) from error


def answer(text: str) -> Answer:
    try:
        return Answer.parse(text)
    except UsageError as error:
        raise argparse.ArgumentTypeError(str(error)) from error


def assignments(text: str) -> dict[str, str]:
    pairs = dict(part.split("=", 1) for part in text.split(","))
    if (
        not {"probe", "reference", "score"}
        <= set(pairs)
        <= {"probe", "reference", "score", "mated", "matcher", "position"}
    ):
        raise argparse.ArgumentTypeError(
            "give probe=, reference= and score=, and perhaps mated=, matcher= or position="
        )
    return pairs


_SHARED: dict[str, dict[str, Any]] = {
    "--ppi": {
        "dest": "scale",
        "type": resolution,
        "metavar": "N",
        "help": "the resolution, in place of the file's tag or an estimate",
    },
    "--model": {"metavar": "M", "help": "a model's name or path (default: the active one)"},
    "--device": {"metavar": "D", "help": "auto, cpu, cuda or mps"},
    "--json": {"metavar": "FILE", "help": "write a JSON array; - is standard output"},
    "--csv": {"type": Path, "metavar": "FILE", "help": "write a table for a spreadsheet"},
    "--examiner": {
        "metavar": "NAME",
        "default": "",
        "help": "who is asking; in a blind case this decides what is shown",
    },
    "--mark": {"action": "append", "default": [], "help": "only this mark, by id or file name; may be repeated"},
    "--images": {"type": Path, "metavar": "DIR", "help": "where the images are (default: beside the table)"},
    "--labels": {
        "type": Path,
        "action": "append",
        "default": [],
        "metavar": "CSV",
        "help": "a table of examiners' scores",
    },
    "--out-of": {
        "type": int,
        "choices": (10, 100),
        "help": "the label tables' scale (default: worked out)",
    },
    "--mates": {"type": Path, "metavar": "FILE", "help": "a truth file: probe and mate on each row"},
    "--finger-rule": {"default": "", "metavar": "REGEX", "help": "names with the same match are one finger"},
    "--columns": {
        "type": assignments,
        "default": {},
        "metavar": "ROLE=NAME,...",
        "help": "a vendor's columns; remembered",
    },
    "--scores": {"choices": ("similarities", "distances"), "help": "what the log's scores are (default: worked out)"},
    "--answer": {
        "dest": "answers",
        "type": answer,
        "action": "append",
        "default": [],
        "metavar": "[TABLE:]TOPIC=CHOICE",
        "help": "how to read a table that can be read in two ways; the refusal lists the choices",
    },
    "--threshold": {"type": float, "help": "the matcher's decision threshold (default: at equal error)"},
    "--name": {"default": "", "help": "the name to store (default: the output file's)"},
    "--events": {"action": "store_true", "help": "write JSON lines, and obey 'stop' and 'cancel' on standard input"},
}
LOG_OPTIONS = ("--mates", "--finger-rule", "--columns", "--scores", "--answer")


def command(group: Commands, name: str, run: Run, summary: str, *shared: str, output: str = "") -> Parser:
    parser = group.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.")
    parser.set_defaults(run=run)
    for option in shared:
        parser.add_argument(option, **_SHARED[option])
    if output:
        parser.add_argument("-o", "--output", type=Path, required=True, metavar=output)
    return parser


def family(group: Commands, name: str, summary: str) -> Commands:
    return group.add_parser(name, help=summary).add_subparsers(required=True, metavar="ACTION")
