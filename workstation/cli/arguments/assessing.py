"""`open` and `assess`."""

from pathlib import Path

from workstation import cli
from workstation.cli.arguments.shared import Commands, command


def add_commands(commands: Commands) -> None:
    command(
        commands, "open", lambda given: cli.window.open_window(given), "start the window, on images or a case"
    ).add_argument("paths", nargs="*", metavar="PATH")
    assess = command(
        commands,
        "assess",
        lambda given: cli.batches.assess(given),
        "assess files and folders",
        "--ppi",
        "--model",
        "--device",
        "--json",
        "--csv",
    )
    assess.add_argument("paths", nargs="+", metavar="PATH")
    assess.add_argument(
        "--maps", type=Path, metavar="DIR", help="write each image's level map, contribution map and overlay"
    )
