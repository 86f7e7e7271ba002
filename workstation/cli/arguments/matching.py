"""`match`."""

from pathlib import Path

from workstation import cli
from workstation.cli.arguments.shared import Commands, command


def add_commands(commands: Commands) -> None:
    match = command(
        commands,
        "match",
        lambda given: cli.learning.match(given),
        "write a match log with the bundled matcher",
        "--ppi",
        "--finger-rule",
        "--events",
        output="LOG.csv",
    )
    match.add_argument("folder", type=Path, metavar="DIR")
